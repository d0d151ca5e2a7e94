"""Deliveries: their records, retries, and each message as it was sent."""

from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, field_validator

from api.actions import deliveries as actions
from api.actions.deliveries import DeliveryOut, RetryFilter
from api.audit import Audit
from api.console.forms import Fields
from api.console.framing import FRAMING_POLICY, MESSAGE_POLICY, inert
from api.console.listing import headings, recipient_called, with_subjects
from api.console.rendering import PAGE_SIZE, go_back, show
from api.console.session import LOOK, MANAGE
from api.console.tenant_filter import tenant_called
from api.console.times import viewer_zone
from api.console.words import pretty
from api.deps import App, Now, Read, Write
from api.pages import page_headers
from api.paging import split_page
from channels.links import without_tokens
from channels.sending import Message, as_message
from models.db import Db
from models.delivery import deliveries, delivery_items, messages
from models.events import notifications
from models.operations import delivery_facts
from models.tables.email import Delivery
from rules.errors import NotFound
from rules.fields import Key, Label, Name
from rules.ids import first_id_at
from rules.retries import Runner, Status

router = APIRouter(prefix="/deliveries")

_FIRST_RUNNER = {"immediate": Runner.EVENT, "test": Runner.DELIVERY}
# The chart's states, each as the statuses that it stands for and whether those have ended.
_STATES: dict[str, list[tuple[Status, bool | None]]] = {
    "sent": [(Status.SENT, None)],
    "waiting": [(Status.PENDING, None), (Status.SENDING, None), (Status.FAILED, False)],
    "failed": [(Status.FAILED, True)],
    "skipped": [(Status.SKIPPED, None)],
}


class Filters(BaseModel):
    status: Literal["sent", "waiting", "failed", "skipped"] | None = None
    user: Label | None = None
    tenant: Label | None = None
    channel: Name | None = None
    until: date | None = Field(default=None, le=date(9000, 1, 1))
    cursor: UUID | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: object) -> object:
        return value or None

    def before(self, zone: ZoneInfo) -> UUID | None:
        if self.cursor or not self.until:
            return self.cursor
        return first_id_at(datetime.combine(self.until + timedelta(days=1), time(), zone))


@router.get("", dependencies=[LOOK])
async def show_deliveries(
    request: Request, filters: Annotated[Filters, Query()], db: Read
) -> Response:
    fields = Fields({"user": filters.user or "", "tenant": filters.tenant or ""})
    user = tenant = None
    found: list[Delivery] = []
    with fields.checking():
        if fields.get("user").strip():
            user = await recipient_called(db, fields.get("user"))
        tenant = await tenant_called(db, fields)
        for status, ended in _STATES[filters.status] if filters.status else [(None, None)]:
            found += await deliveries.list_page(
                db,
                user_id=user,
                status=status,
                ended=ended,
                channel=filters.channel,
                tenant=tenant,
                before=filters.before(viewer_zone(request)),
                limit=PAGE_SIZE + 1,
            )
    # One may have changed its status between two of those looks.
    found = sorted({row.id: row for row in found}.values(), key=lambda row: row.id, reverse=True)
    rows, next_ = split_page(found, PAGE_SIZE, lambda row: row.id)
    return show(
        request,
        "deliveries",
        filters=filters,
        fields=fields,
        user=user,
        tenant=tenant,
        statuses=list(_STATES),
        deliveries=await with_subjects(db, [DeliveryOut.of(row) for row in rows]),
        next=next_,
        retriable=(0, False)
        if fields.errors
        else await delivery_facts.count_retriable(db, user, tenant),
    )


@router.post("/retry", dependencies=[MANAGE])
async def retry_all(
    request: Request,
    db: Write,
    now: Now,
    audit: Audit,
    user: Annotated[Name | None, Form()] = None,
    tenant: Annotated[Key | None, Form()] = None,
) -> Response:
    given = {"user": user, "tenant": tenant}
    which = RetryFilter.model_validate({name: given[name] for name in given if given[name]})
    if count := (await actions.retry_many(db, which, now, audit)).retried:
        return go_back(request, f"Another try was queued for {count:,}.")
    stays = "What is wiped, or is for a missing or suppressed address, stays failed."
    return go_back(request, f"Nothing was left to retry. {stays}", "warn")


@router.get("/{delivery_id}", dependencies=[LOOK])
async def show_delivery(request: Request, delivery_id: UUID, app: App) -> Response:
    async with app.database.connect() as db:
        row = await deliveries.get(db, delivery_id)
        message = await _message(db, delivery_id)
        facts = (await delivery_facts.of(db, [delivery_id]))[delivery_id]
        wiped = row.transactional and await delivery_facts.is_wiped(db, delivery_id)
        ids = await delivery_items.events_in(db, delivery_id, PAGE_SIZE)
        events = [event for id_ in ids if (event := await notifications.find(db, id_))]
    return show(
        request,
        "delivery",
        policy=FRAMING_POLICY,
        delivery=DeliveryOut.of(row),
        facts=facts,
        wiped=wiped,
        message=message and _shown(message),
        events=await headings(app, events, row.user_id),
        workflow_url=app.runs.url_of(_workflow_id(row)),
    )


@router.get("/{delivery_id}/message", dependencies=[LOOK])
async def show_message(delivery_id: UUID, db: Read) -> Response:
    email = await _message(db, delivery_id)
    if email is None or not email.content.html:
        raise NotFound("no HTML was written for this delivery")
    return HTMLResponse(inert(email.content.html), headers=page_headers(MESSAGE_POLICY))


@router.post("/{delivery_id}/retry", dependencies=[MANAGE])
async def retry(request: Request, delivery_id: UUID, db: Write, now: Now, audit: Audit) -> Response:
    if (await deliveries.get(db, delivery_id)).status != Status.FAILED:
        return go_back(request, "It is no longer failed, so it needed no retry.", "warn")
    facts = (await delivery_facts.of(db, [delivery_id]))[delivery_id]
    await actions.retry(db, delivery_id, now, audit)
    lifted = " The suppression of its address was lifted." if facts.lifts else ""
    return go_back(request, f"Another try was queued, with the same content.{lifted}")


async def _message(db: Db, delivery_id: UUID) -> Message | None:
    row = await messages.shown(db, delivery_id)
    return as_message(row) if row else None


def _shown(message: Message) -> dict[str, object]:
    content = message.content
    return {
        "to": message.to,
        "sender": content.sender,
        "subject": without_tokens(content.subject),
        "has_html": bool(content.html),
        "text": without_tokens(content.text),
        "headers": {name: without_tokens(value) for name, value in content.headers.items()},
        "payload": content.payload and without_tokens(pretty(content.payload)),
    }


def _workflow_id(row: Delivery) -> str:
    """Of the run that owes the next attempt, or else the one that made the first."""
    runner = row.runner or _FIRST_RUNNER.get(row.mode, Runner.DIGEST)
    runner_id = row.runner_id or row.notification_id or row.id
    return deliveries.run_of(
        runner, runner_id, row.channel, row.key, row.user_id, None, ""
    ).workflow_id
