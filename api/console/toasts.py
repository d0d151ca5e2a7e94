"""The toasts of every laptop."""

from typing import Literal
from uuid import UUID

from fastapi import APIRouter, Request, Response

from activities.toasts.change import changing
from api.actions import toasts as actions
from api.actions.audit import Auditor
from api.actions.toasts import ToastOut
from api.console.forms import Fields
from api.console.listing import headings_by_id
from api.console.rendering import PAGE_SIZE, go_back, show
from api.console.session import LOOK, MANAGE
from api.console.words import label
from api.deps import App, Now
from api.paging import Page, RowCursor
from models.laptops import toasts
from models.people.lookup import user_called
from rules.fields import Label
from rules.toasts import ALIVE, Status

router = APIRouter(prefix="/toasts")


@router.get("", dependencies=[LOOK])
async def show_toasts(
    request: Request,
    app: App,
    kind: Label = "",
    status: Status | Literal[""] = "",
    owner: Label = "",
    cursor: RowCursor = None,
) -> Response:
    given = {"kind": kind.strip(), "status": str(status), "owner": owner.strip()}
    filters = {name: value for name, value in given.items() if value}
    fields, page = Fields(filters), Page[ToastOut](items=[])
    async with app.database.connect() as db:
        with fields.checking():
            whose = {"owner": await user_called(db, owner, "owner")} if "owner" in filters else {}
            page = await actions.search(app, db, cursor, PAGE_SIZE, **filters | whose)
        hostnames = await toasts.hostnames(db, [toast.host_id for toast in page.items])
    return show(
        request,
        "toasts",
        page=page,
        hostnames=hostnames,
        events=await headings_by_id(app, (toast.notification_id for toast in page.items)),
        filters=filters,
        fields=fields,
        # One whose plugin is gone still has its toasts.
        kinds=sorted({*app.kinds.names, given["kind"]} - {""}),
        statuses={each: label(each) for each in Status} | {Status.EXPIRED: "Expired or cancelled"},
        alive=ALIVE,
        cursor=cursor,
    )


@router.post("/{uuid}/cancel", dependencies=[MANAGE])
async def cancel(request: Request, uuid: UUID, app: App, now: Now) -> Response:
    async with app.database.connect() as db:
        host_id = (await toasts.get(db, uuid)).host_id
    async with changing(app, host_id, uuid, now) as change:
        await change.cancel()
        audit = Auditor(change.db, request.state.key, "console")
        await audit("toast.cancelled", f"Cancelled the toast {uuid}", uuid)
    return go_back(request, "Cancelled. It is not shown again, and nothing follows from it.")
