"""The addresses that get nothing."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from activities.services import Services
from api.actions import channels, suppressions
from api.audit import Audit
from api.console.forms import Fields, Posted, checked
from api.console.rendering import PAGE_SIZE, go_back, show, with_query
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, Read, Write
from models.db import Db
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
