"""Suppressions and keys."""

from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Request, Response

from activities.services import Services
from api.actions import channels, keys, suppressions
from api.actions.keys import CreatedKey, NewKey
from api.audit import Audit
from api.console.forms import Fields, Posted, checked
from api.console.rendering import PAGE_SIZE, go_back, show, with_query
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, Read, Write
from models.db import Db
from models.operations.keys import Scope, list_all
from rules.errors import Invalid
from rules.fields import Label, Name
from rules.people import AnyAddress
from rules.types import BuiltIn

router = APIRouter()


@router.get("/suppressions", dependencies=[LOOK])
async def show_suppressions(
    request: Request,
    app: App,
    db: Read,
    channel: Name = BuiltIn.EMAIL,
    prefix: Label = "",
    cursor: AnyAddress = "",
) -> Response:
    return await _suppressions(request, app, db, channel, Fields({}), prefix, cursor)


@router.post("/suppressions", dependencies=[MANAGE])
async def suppress(
    request: Request,
    fields: Posted,
    app: App,
    db: Write,
    now: Now,
    audit: Audit,
    channel: Annotated[Name, Form()] = BuiltIn.EMAIL,
) -> Response:
    with fields.checking():
        address = checked("address", AnyAddress, fields.get("address"))
        await suppressions.add(app, db, channel, address, now, audit)
        sent = "emailed" if channel == BuiltIn.EMAIL else "sent"
        return go_back(request, f"Nothing more is {sent} to this address.")
    return await _suppressions(request, app, db, channel, fields)


async def _suppressions(
    request: Request,
    app: Services,
    db: Db,
    channel: str,
    fields: Fields,
    prefix: str = "",
    cursor: str = "",
) -> Response:
    return show(
        request,
        "suppressions",
        status=422 if fields.errors else 200,
        here=with_query("/suppressions", channel=channel, prefix=prefix, cursor=cursor),
        page=await suppressions.list_page(app, db, channel, prefix, cursor, PAGE_SIZE),
        channel=channel,
        tabs=[name for name in channels.in_use(app) if name in channels.addressed(app)],
        fields=fields,
        prefix=prefix,
        cursor=cursor,
    )


@router.post("/suppressions/lift", dependencies=[MANAGE])
async def lift(
    request: Request,
    address: Annotated[AnyAddress, Form()],
    app: App,
    db: Write,
    audit: Audit,
    channel: Annotated[Name, Form()] = BuiltIn.EMAIL,
) -> Response:
    await suppressions.lift(app, db, channel, address, audit)
    later = "email goes" if channel == BuiltIn.EMAIL else "messages go"
    return go_back(request, f"Lifted. Later {later} again. What was skipped stays skipped.")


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
