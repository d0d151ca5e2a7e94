"""Laptops, with their toasts and activity."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Form, Request, Response, UploadFile

from activities.services import Services
from api.actions import fleet, owners, toasts
from api.actions import hosts as actions
from api.actions.hosts import HostOut
from api.audit import Audit, auditor
from api.console.editing import Document, Editing
from api.console.forms import Posted
from api.console.listing import headings_by_id
from api.console.rendering import PAGE_SIZE, go_back, show, with_query
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, Read, Write
from api.paging import RowCursor
from api.parameters import HostId
from models.db import Db
from models.fleet import connection
from models.laptops import enrolment, hosts
from models.laptops.hosts import ONLINE_WITHIN
from models.people.lookup import user_called
from models.tables.hosts import Host
from rules.fields import Name
from rules.imports.files import Format

router = APIRouter(prefix="/hosts")


@dataclass(frozen=True, slots=True)
class Presence:
    """Whether hosts are online. Of Fleet's, Tocsin knows only while it can read Fleet."""

    since: datetime
    fleet: connection.Standing

    @classmethod
    async def read(cls, db: Db, now: datetime) -> Self:
        return cls(now - ONLINE_WITHIN, await connection.standing(db))

    @property
    def is_fleet_unread(self) -> bool:
        read_at = self.fleet.synced_at
        return bool(self.fleet.sync_failing_since or (read_at and read_at <= self.since))

    def of(self, host: HostOut) -> str:
        if host.seen_at > self.since:
            return "online"
        return "unknown" if host.fleet_id is not None and self.is_fleet_unread else "offline"


@router.get("", dependencies=[LOOK])
async def show_hosts(
    request: Request, app: App, db: Read, now: Now, cursor: RowCursor = None
) -> Response:
    presence = await Presence.read(db, now)
    return show(
        request,
        "hosts",
        page=await actions.list_page(db, cursor, PAGE_SIZE),
        in_conflict=await actions.list_page(db, None, PAGE_SIZE, conflict=True),
        cursor=cursor,
        fleet=presence.fleet,
        has_fleet=app.fleet is not None,
        can_enrol=bool(app.settings.enroll_secret),
        presence=presence,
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
    now: Now,
    cursor: RowCursor = None,
    activity: RowCursor = None,
) -> Response:
    return await _host(request, app, host_id, now, None, cursor, activity)


@router.post("/{host_id}/owner", dependencies=[MANAGE])
async def set_owner(
    request: Request, host_id: HostId, fields: Posted, app: App, now: Now
) -> Response:
    async with app.transaction() as db:
        await hosts.facts(db, host_id, lock=True)
        stored = _document(await hosts.get(db, host_id))
        editing = Editing.posted(request, fields, stored)
        if editing.edited(stored) is not None:
            with fields.checking():
                typed = fields.get("owner")
                owner = await user_called(db, typed, "owner") if typed.strip() else None
                host = await actions.set_owner(db, host_id, owner, await auditor(request, db))
                return go_back(request, f"{host.hostname} now belongs to {owner or 'nobody'}.")
    return await _host(request, app, host_id, now, editing)


def _document(host: Host) -> Document:
    return {"owner": host.owner or ""}


async def _host(
    request: Request,
    app: Services,
    host_id: int,
    now: datetime,
    posted: Editing | None,
    cursor: int | None = None,
    activity: int | None = None,
) -> Response:
    async with app.database.connect() as db:
        host, presence = await hosts.get(db, host_id), await Presence.read(db, now)
        namesakes = await enrolment.others_enrolled_as(db, host) if host.conflict else []
        page = await toasts.list_page(app, db, host_id, cursor, PAGE_SIZE)
        feed = await actions.list_activities(db, host_id, activity, PAGE_SIZE)
    return (posted or Editing.begun(_document(host))).page(
        request,
        "host",
        here=with_query(f"/hosts/{host_id}", cursor=cursor, activity=activity),
        host=HostOut.of(host),
        namesakes=namesakes,
        toasts=page,
        events=await headings_by_id(app, (toast.notification_id for toast in page.items)),
        feed=feed,
        cursor=cursor,
        activity=activity,
        fleet=None if host.fleet_id is None else presence.fleet,
        presence=presence,
    )


@router.post("/{host_id}/settle", dependencies=[MANAGE])
async def settle(request: Request, host_id: HostId, db: Write, audit: Audit) -> Response:
    host = await actions.settle(db, host_id)
    await audit("host.changed", f"Settled the conflict of {host.hostname}", host.id)
    return go_back(request, f"The conflict of {host.hostname} is settled.")
