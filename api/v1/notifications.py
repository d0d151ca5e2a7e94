"""Events: post one, list them, follow one, withdraw it."""

from datetime import datetime
from typing import Any
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.actions import answering
from api.actions import notifications as actions
from api.auth import READ, SEND
from api.deps import App, Now, PathName, Read, Write
from api.paging import Limit, Page, split_page
from api.parameters import IdempotencyKey
from api.problems import refusals
from models.content import attachments
from models.content.attachments import AttachedFile
from models.events import listing, notifications
from models.events.listing import EventState, Filter
from models.tables.events import Notification
from models.tenants import tenants
from rules.events import NewEvent
from rules.fields import Instant, Key, Name
from rules.runs import notification_workflow_id

router = APIRouter(tags=["Notifications"])


class _Posted(BaseModel):
    id: UUID
    workflow_url: str


class Accepted(_Posted):
    warnings: list[str]


class EventSummary(_Posted):
    type: str
    tenant: str | None
    data: dict[str, Any]
    url: str | None
    actor: str | None
    topic: str | None = Field(description="The first of `topics`.")
    topics: list[str]
    group: str | None
    created_at: datetime
    send_at: datetime
    deadline: datetime | None
    expires_at: datetime | None
    transactional: bool = Field(description="If so, its data, URL, headers and files are blank.")
    withdrawn_at: datetime | None
    state: EventState


class NotificationOut(EventSummary):
    reply_to: str | None
    headers: dict[str, str] | None
    attachments: list[AttachedFile]
    routing: bool = Field(description="Whether any step of its route is still to be taken.")
    counts: dict[str, dict[str, int]] = Field(
        description="By channel and status.",
        examples=[{"inbox": {"unread": 2}, "email": {"sent": 1, "waiting": 1}}],
    )


@router.post(
    "/v1/notifications",
    status_code=202,
    dependencies=[SEND],
    responses=refusals({409: "The Idempotency-Key was used with another body."}),
)
async def post_notification(
    event: NewEvent, app: App, now: Now, idempotency_key: IdempotencyKey = None
) -> Accepted:
    """Accepts one event. Once this has answered, the event is sent even if Temporal is down."""
    warnings = await actions.warnings_for(app, event)
    id_ = await actions.post(app, event, idempotency_key, now)
    url = app.runs.url_of(notification_workflow_id(id_))
    return Accepted(id=id_, workflow_url=url, warnings=warnings)


@router.get("/v1/notifications", dependencies=[READ])
async def list_notifications(
    app: App,
    db: Read,
    now: Now,
    type: Key | None = None,
    tenant: Key | None = None,
    topic: Name | None = None,
    user: Name | None = None,
    actor: Name | None = None,
    group: Name | None = None,
    since: Instant | None = None,
    until: Instant | None = None,
    state: EventState | None = None,
    cursor: UUID | None = None,
    limit: Limit = 100,
) -> Page[EventSummary]:
    """Newest first. An event must match every filter that is given."""
    await tenants.named(db, tenant)
    only = Filter(type, topic, user, actor, group, since, until, state, tenant)
    found = await listing.page(db, only, cursor, limit + 1, now)
    rows, next_ = split_page(found, limit, lambda row: row.id)
    hidden = await notifications.transactional_among(db, rows)
    items = [EventSummary(**_fields(app, row, hidden, now)) for row in rows]
    return Page(items=items, next=next_)


@router.get("/v1/notifications/{notification_id}", dependencies=[READ])
async def get_notification(notification_id: UUID, app: App, db: Read, now: Now) -> NotificationOut:
    """The event as it was posted, with its counts by channel and status."""
    row = await notifications.get(db, notification_id)
    hidden = await notifications.transactional_among(db, [row])
    shows_files = row.attached_bytes and not hidden
    return NotificationOut(
        **_fields(app, row, hidden, now),
        attachments=await attachments.listed(db, row.id) if shows_files else [],
        routing=row.step is not None,
        counts=await notifications.counts(db, row.id),
    )


def _fields(app: App, row: Notification, hidden: set[UUID], now: datetime) -> dict[str, Any]:
    """A transactional event's row holds none of its content."""
    return row.model_dump() | {
        "transactional": row.id in hidden,
        "workflow_url": app.runs.url_of(notification_workflow_id(row.id)),
        "topic": next(iter(row.topics), None),
        "group": row.group_key,
        "send_at": row.starts_at,
        "state": EventState.of(row, now),
    }


@router.delete("/v1/notifications/{notification_id}", status_code=204, dependencies=[SEND])
async def withdraw_notification(notification_id: UUID, db: Write, now: Now) -> None:
    """Removes its inbox items, and stops whatever is still unsent."""
    await notifications.withdraw(db, notification_id, now)


@router.post(
    "/v1/notifications/{notification_id}/users/{user_id}/resolve",
    status_code=204,
    dependencies=[SEND],
    responses=refusals({409: "The event is still to go out, and has not come to this user."}),
)
async def resolve_user(notification_id: UUID, user_id: PathName, db: Write, now: Now) -> None:
    """Says that this person is done. It counts as their answer, unless they have given one."""
    await answering.resolve(db, notification_id, user_id, now)
