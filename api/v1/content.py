"""A brand, layouts and types in one request, for those who keep them in files."""

from fastapi import APIRouter

from api.actions import content as actions
from api.actions.content import ContentIn, SavedContent
from api.audit import Audit
from api.auth import ADMIN
from api.deps import App, Write
from api.problems import refusals

router = APIRouter(tags=["Types"])


@router.put(
    "/v1/content",
    dependencies=[ADMIN],
    responses=refusals({409: "A type would stop being transactional while events of it wait."}),
)
async def put_content(given: ContentIn, app: App, db: Write, audit: Audit) -> SavedContent:
    """Creates or replaces all that it is given, or nothing if any is refused. Others are kept."""
    return await actions.save(app, db, given, audit)
