"""For a load balancer or a supervisor."""

from fastapi import APIRouter
from pydantic import BaseModel

from api.deps import Read

router = APIRouter(tags=["Operations"])


class Health(BaseModel):
    status: str = "ok"


@router.get("/healthz")
async def get_liveness() -> Health:
    """The process is up."""
    return Health()


@router.get("/readyz")
async def get_readiness(db: Read) -> Health:
    """It can accept events, for which it needs PostgreSQL and not Temporal."""
    await db.ping()
    return Health()
