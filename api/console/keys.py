"""API keys: the list, a new one, and revoking one."""

from collections.abc import Sequence
from uuid import UUID

from fastapi import APIRouter, Request, Response

from api.actions import keys
from api.actions.keys import CreatedKey, NewKey
from api.audit import Audit
from api.console.forms import Fields, Posted
from api.console.rendering import go_back, show
from api.console.session import MANAGE
from api.deps import Read, Write
from models.db import Db
from models.operations.keys import Scope, list_all
from rules.errors import Invalid

router = APIRouter()


@router.get("/keys", dependencies=[MANAGE])
async def show_keys(request: Request, db: Read) -> Response:
    return await _keys(request, db)


@router.post("/keys", dependencies=[MANAGE])
async def create(request: Request, fields: Posted, db: Write, audit: Audit) -> Response:
    """Answers with the page itself: a redirect would have to store the key to show it."""
    scopes = [str(scope) for scope in (await request.form()).getlist("scopes")]
    with fields.checking({"name": "name", "scopes": "scopes"}):
        if not scopes:
            raise Invalid("choose at least one scope for the key", "scopes")
        new = NewKey.model_validate({"name": fields.get("name"), "scopes": scopes})
        return await _keys(request, db, created=await keys.create(db, new, audit))
    return await _keys(request, db, fields, scopes)


async def _keys(
    request: Request,
    db: Db,
    refused: Fields | None = None,
    scopes: Sequence[str] = (Scope.SEND, Scope.READ),
    created: CreatedKey | None = None,
) -> Response:
    return show(
        request,
        "keys",
        status=422 if refused else 200,
        keys=await list_all(db),
        fields=refused or Fields({}),
        scopes=scopes,
        created=created,
    )


@router.post("/keys/{key_id}/revoke", dependencies=[MANAGE])
async def revoke(request: Request, key_id: UUID, db: Write, audit: Audit) -> Response:
    await keys.revoke(db, key_id, audit)
    return go_back(request, "The key is revoked, and whoever logged in with it is logged out.")
