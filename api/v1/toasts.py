"""Toasts that are sent straight to a host."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Path
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from activities.services import Services
from api.actions import toast_requests
from api.actions import toasts as actions
from api.actions.toasts import ToastAccepted, ToastOut, ToastStatus
from api.as_sent import as_sent, or_as_sent
from api.auth import READ, SEND, MayRead
from api.deps import App, Now, Read
from api.middleware import from_path
from api.paging import Limit, Page, RowCursor
from api.parameters import HostId, IdempotencyKey
from api.problems import refusals
from models.laptops import toasts
from models.laptops.toasts import Row
from models.operations import keys
from rules.fields import Body, Data, Instant, Key, Label, Name
from rules.runs import toast_workflow_id

router = APIRouter(tags=["Toasts"])

Sender = Annotated[keys.Key, SEND]
ItemName = Annotated[Label, BeforeValidator(from_path), Path()]
WantedStatus = Annotated[ToastStatus, AfterValidator(actions.known_status)]


class NewToast(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"kind": "message", "payload": {"title": "Restart tonight"}}]
        }
    )

    kind: Key
    payload: Data = Field(default_factory=dict)
    expires_at: Instant | None = Field(None, description="When to stop trying to deliver it.")


class Redispatch(Body):
    payload: Data | None = None
    expires_at: Instant | None = None


class ItemChange(Body):
    status: Label = Field(min_length=1, examples=["installing", "installed", "failed"])


def _changed(row: Row, app: Services, may_read: bool, **sent: Any) -> BaseModel:
    toast = ToastOut.of(row, app)
    if may_read:
        return toast
    return as_sent(ToastOut, uuid=toast.uuid, workflow_url=toast.workflow_url, **sent)


@router.post(
    "/v1/hosts/{host_id}/notifications",
    status_code=202,
    responses=refusals({409: "The Idempotency-Key was used for this host with another body."}),
)
async def post_toast(
    host_id: HostId,
    new: NewToast,
    key: Sender,
    app: App,
    now: Now,
    idempotency_key: IdempotencyKey = None,
) -> ToastAccepted:
    """Once this has answered, the toast is shown even if Temporal is down now."""
    by_admin = key.allows(keys.Scope.ADMIN)
    uuid = await toast_requests.create(
        app, host_id, new.kind, new.payload, new.expires_at, by_admin, now, idempotency_key
    )
    return ToastAccepted(uuid=uuid, workflow_url=app.runs.url_of(toast_workflow_id(uuid)))


@router.get("/v1/hosts/{host_id}/notifications", dependencies=[READ])
async def list_toasts(
    host_id: HostId, app: App, db: Read, cursor: RowCursor = None, limit: Limit = 100
) -> Page[ToastOut]:
    """Newest first."""
    return await actions.list_page(app, db, host_id, cursor, limit)


@router.get("/v1/end-user-notifications", dependencies=[READ])
async def list_all_toasts(
    app: App,
    db: Read,
    kind: Key | None = None,
    status: WantedStatus | None = None,
    owner: Name | None = None,
    cursor: RowCursor = None,
    limit: Limit = 100,
) -> Page[ToastOut]:
    """Those of every host, newest first."""
    return await actions.search(app, db, cursor, limit, kind=kind, status=status, owner=owner)


@router.delete(
    "/v1/end-user-notifications/{uuid}",
    status_code=204,
    dependencies=[SEND],
    responses=refusals({409: "It was answered, or its kind has finished it."}),
)
async def cancel_toast(uuid: UUID, app: App, now: Now) -> None:
    """It is not shown again, an open window says that it is gone, and its kind does no more."""
    await toast_requests.cancel(app, uuid, now)


@router.get("/v1/end-user-notifications/{uuid}", dependencies=[READ])
async def get_toast(uuid: UUID, app: App, db: Read) -> ToastOut:
    """Its status, and how its latest script ended."""
    return ToastOut.of(await toasts.get(db, uuid), app)


@router.post(
    "/v1/end-user-notifications/{uuid}/redispatch",
    status_code=202,
    response_model=or_as_sent(ToastOut),
    responses=refusals({409: "The user's answer is still being handled. Try again."}),
)
async def redispatch_toast(
    uuid: UUID, change: Redispatch, key: Sender, app: App, now: Now, may_read: MayRead
) -> BaseModel:
    """Shows it again under the same uuid. One that failed, expired or was acted on starts anew."""
    given, by_admin = change.model_dump(exclude_unset=True), key.allows(keys.Scope.ADMIN)
    row = await toast_requests.redispatch(app, uuid, given, by_admin, now)
    return _changed(row, app, may_read, payload=change.payload or {}, expires_at=change.expires_at)


@router.put(
    "/v1/end-user-notifications/{uuid}/items/{name}",
    dependencies=[SEND],
    response_model=or_as_sent(ToastOut),
)
async def set_item_status(
    uuid: UUID, name: ItemName, change: ItemChange, app: App, now: Now, may_read: MayRead
) -> BaseModel:
    """Sets the status beside an item. An open toast shows it within five seconds."""
    row = await toast_requests.set_item_status(app, uuid, name, change.status, now)
    return _changed(row, app, may_read, item_statuses={name: change.status})
