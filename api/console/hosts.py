"""Laptops, with their toasts and activity."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from api.actions import fleet, owners, toasts
from api.actions import hosts as actions
from api.actions.hosts import HostOut
from api.audit import Audit, auditor
from api.console.rendering import PAGE_SIZE, go_back, show
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, Read, Write
from api.paging import RowCursor
from api.parameters import HostId
from models.fleet import connection
from models.laptops import enrolment, hosts
from models.laptops.hosts import ONLINE_WITHIN
from rules.fields import Name
from rules.imports.files import Format

router = APIRouter(prefix="/hosts")


def online_since(now: datetime) -> datetime:
    return now - ONLINE_WITHIN


@router.get("", dependencies=[LOOK])
async def show_hosts(
    request: Request, app: App, db: Read, now: Now, cursor: RowCursor = None
) -> Response:
    return show(
        request,
        "hosts",
        page=await actions.list_page(db, cursor, PAGE_SIZE),
        in_conflict=await actions.list_page(db, None, PAGE_SIZE, conflict=True),
        cursor=cursor,
        fleet=await connection.standing(db),
        has_fleet=app.fleet is not None,
        online_since=online_since(now),
    )


@router.post("/owners", dependencies=[MANAGE])
async def import_owners(
    request: Request,
    db: Write,
    audit: Audit,
    file: UploadFile,
    sheet: Annotated[Name | None, Form()] = None,
) -> Response:
    result = await owners.import_owners(db, await file.read(), Format(sheet=sheet))
    await audit("host.changed", f"Imported owners, and changed those of {result.changed:,} hosts")
    return show(request, "owners_imported", result=result, here="/hosts")


@router.post("/sync", dependencies=[MANAGE])
async def sync_fleet(request: Request, app: App, now: Now) -> Response:
    done = f"Read Fleet's hosts: {await fleet.sync(app, now)}"
    async with app.transaction() as db:
        audit = await auditor(request, db)
        await audit("fleet.synced", done)
    return go_back(request, f"{done}.")


@router.get("/{host_id}", dependencies=[LOOK])
async def show_host(
    request: Request,
    host_id: HostId,
    app: App,
    db: Read,
    now: Now,
    cursor: RowCursor = None,
    activity: RowCursor = None,
) -> Response:
    host = await hosts.get(db, host_id)
    return show(
        request,
        "host",
        host=HostOut.of(host),
        namesakes=await enrolment.others_enrolled_as(db, host) if host.conflict else [],
        toasts=await toasts.list_page(app, db, host_id, cursor, PAGE_SIZE),
        feed=await actions.list_activities(db, host_id, activity, PAGE_SIZE),
        cursor=cursor,
        activity=activity,
        fleet=None if host.fleet_id is None else await connection.standing(db),
        online_since=online_since(now),
    )


@router.post("/{host_id}/owner", dependencies=[MANAGE])
async def set_owner(
    request: Request,
    host_id: HostId,
    db: Write,
    audit: Audit,
    owner: Annotated[Name | None, Form()] = None,
) -> Response:
    host = await actions.set_owner(db, host_id, owner, audit)
    return go_back(request, f"{host.hostname} now belongs to {owner or 'nobody'}.")


@router.post("/{host_id}/settle", dependencies=[MANAGE])
async def settle(request: Request, host_id: HostId, db: Write, audit: Audit) -> Response:
    host = await actions.settle(db, host_id)
    await audit("host.changed", f"Settled the conflict of {host.hostname}", host.id)
    return go_back(request, f"The conflict of {host.hostname} is settled.")
