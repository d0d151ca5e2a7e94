"""Enrolled laptops."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import Field

from api.actions import hosts as actions
from api.actions import owners
from api.actions.hosts import Activity, HostOut
from api.actions.owners import OwnersImported
from api.as_sent import as_sent, or_as_sent
from api.auth import READ, SEND, SEND_AND_READ, MayRead
from api.deps import App, Now, Read, Write
from api.paging import Limit, Page, RowCursor
from api.parameters import HostId
from api.problems import refusals
from api.uploads import Sheet, file_body, format_of
from models.laptops import hosts
from rules.fields import KEEPS_THE_REST, Body, Name, UserId

router = APIRouter(tags=["Hosts"])

_EXAMPLES = {"text/csv": "serial,owner\nC02XK1ABJG5H,ada@example.org\n"}


class HostChange(Body):
    model_config = KEEPS_THE_REST

    owner: UserId | None = Field(None, description="The user whose toasts it shows.")
    scripts_enabled: bool = Field(True, description="Toasts are shown either way.")


@router.get("/v1/hosts", dependencies=[READ])
async def list_hosts(
    db: Read,
    owner: Name | None = None,
    cursor: RowCursor = None,
    limit: Limit = 100,
    hardware_uuid: Name | None = None,
    hardware_serial: Annotated[
        Name | None, Query(description="Only hosts with this serial, in any letter case.")
    ] = None,
    conflict: Annotated[
        bool | None, Query(description="Only hosts with a conflict, or only those with none.")
    ] = None,
) -> Page[HostOut]:
    """The laptops that enrolled or were read from Fleet, in the order of their ids."""
    return await actions.list_page(
        db,
        cursor,
        limit,
        owner=owner,
        hardware_uuid=hardware_uuid,
        hardware_serial=hardware_serial,
        conflict=conflict,
    )


@router.post(
    "/v1/hosts/owners",
    # Its answer tells which hosts and users exist.
    dependencies=[SEND_AND_READ],
    openapi_extra=file_body(_EXAMPLES),
    responses=refusals({415: "The body is neither CSV nor a workbook."}),
)
async def import_owners(request: Request, app: App, sheet: Sheet = None) -> OwnersImported:
    """Sets owners from a table of serials or host names, each with a user's id or address.

    An empty owner clears it. Rows that are bad or ambiguous are listed, and the others applied.
    """
    said, content = format_of(request, sheet), await request.body()
    async with app.transaction() as db:
        return await owners.import_owners(db, content, said)


@router.get("/v1/hosts/{host_id}", dependencies=[READ])
async def get_host(host_id: HostId, db: Read) -> HostOut:
    """One enrolled laptop."""
    return HostOut.of(await hosts.get(db, host_id))


@router.patch("/v1/hosts/{host_id}", dependencies=[SEND], response_model=or_as_sent(HostOut))
async def change_host(host_id: HostId, change: HostChange, db: Write, may_read: MayRead) -> Any:
    """Changes only the fields that it is given."""
    given = change.model_dump(exclude_unset=True)
    host = await hosts.change(db, host_id, given)
    return HostOut.of(host) if may_read else as_sent(HostOut, id=host_id, **given)


@router.delete("/v1/hosts/{host_id}", status_code=204, dependencies=[SEND])
async def delete_host(host_id: HostId, db: Write, now: Now) -> None:
    """Deletes its toasts too. One that can still enrol, or is in Fleet, comes back anew."""
    await hosts.delete(db, host_id, now)


@router.delete("/v1/hosts/{host_id}/conflict", status_code=204, dependencies=[SEND])
async def settle_host_conflict(host_id: HostId, db: Write) -> None:
    """Says that the machine which is this host now has the right owner. It may show toasts."""
    await actions.settle(db, host_id)


@router.get("/v1/hosts/{host_id}/activities", dependencies=[READ])
async def list_host_activities(
    host_id: HostId, db: Read, cursor: RowCursor = None, limit: Limit = 100
) -> Page[Activity]:
    """What its toasts did, in their kinds' words. Newest first."""
    return await actions.list_activities(db, host_id, cursor, limit)
