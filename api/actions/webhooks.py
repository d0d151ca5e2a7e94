"""Changes to the endpoints of webhooks out, and sending their messages by hand."""

import json
from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from activities.services import Services
from api.actions.audit import Auditor
from api.paging import Page, split_page
from models.db import Db
from models.hooks import webhook_endpoints, webhook_log, webhooks
from models.hooks.webhook_log import DueWebhook, WebhookAttempt
from models.tables.webhooks import WebhookEndpoint
from rules.errors import Invalid
from rules.fields import Body, Label, WebUrl
from rules.ids import new_id
from rules.vault import UNREADABLE, all_readable
from rules.webhooks import (
    MessageStatus,
    clean_headers,
    clean_secret,
    new_secret,
    origin_of,
    subscriptions_of,
)

Subscription = Annotated[str, StringConstraints(max_length=100)]
Events = Annotated[
    list[Subscription], Field(min_length=1, max_length=50, examples=[["acted", "email.*"]])
]
Secret = Annotated[str, StringConstraints(max_length=100), AfterValidator(clean_secret)]
Headers = Annotated[dict[str, str], AfterValidator(clean_headers)]


class NewEndpoint(Body):
    url: WebUrl = Field(examples=["https://example.org/hooks/tocsin"])
    events: Events = Field(["*"])
    description: Label = ""
    enabled: bool = True
    secret: Secret = Field(default_factory=new_secret, description="Made for you if left out.")
    headers: Headers = Field({}, description="Sent with each call, and never shown again.")


class EndpointChange(Body):
    url: WebUrl | None = None
    events: Events | None = None
    description: Label | None = None
    enabled: bool | None = None
    secret: Secret | None = None
    headers: Headers | None = Field(None, description="In place of all that it has. `{}` is none.")


class EndpointOut(BaseModel):
    id: UUID
    url: str | None = Field(description="Null if it cannot be decrypted.")
    header_names: list[str] = Field(description="Of its own headers.", examples=[["Authorization"]])
    events: list[str]
    description: str
    enabled: bool
    gone_at: datetime | None = Field(description="When an answer of 410 disabled it.")
    error: str | None = Field(description="Why nothing can be sent to it, and what to do.")
    created_at: datetime

    @property
    def origin(self) -> str | None:
        return self.url and origin_of(self.url)

    @classmethod
    def of(cls, row: WebhookEndpoint) -> Self:
        headers = row.headers if all_readable(row.headers) else None
        shown = {
            "header_names": list(json.loads(headers or "{}")),
            "url": row.url if all_readable(row.url) else None,
            "error": None if all_readable(row.url, row.secret, row.headers) else UNREADABLE,
        }
        return cls.model_validate(row.model_dump() | shown)


class CreatedEndpoint(EndpointOut):
    secret: str = Field(description="Shown this once.")


class MessageOut(BaseModel):
    id: UUID = Field(description="The `webhook-id` header of every attempt.")
    endpoint_id: UUID | None = Field(description="Null for a one-off URL.")
    origin: str | None = Field(
        examples=["https://example.org"],
        description="Where it goes. Null if the URL cannot be decrypted.",
    )
    type: str
    body: dict[str, Any]
    status: MessageStatus
    attempts: list[WebhookAttempt]
    next_attempt_at: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, row: DueWebhook) -> Self:
        stored = {name: getattr(row, name) for name in cls.model_fields if name != "origin"}
        origin = origin_of(row.url) if all_readable(row.url) else None
        shown = {"origin": origin, "body": json.loads(row.body)}
        return cls.model_validate(stored | shown)


async def list_endpoints(db: Db) -> list[EndpointOut]:
    return [EndpointOut.of(row) for row in await webhook_endpoints.list_all(db)]


async def get_endpoint(db: Db, endpoint_id: UUID) -> EndpointOut:
    return EndpointOut.of(await webhook_endpoints.get(db, endpoint_id))


async def list_messages(
    db: Db,
    cursor: UUID | None,
    limit: int,
    endpoint_id: UUID | None = None,
    status: MessageStatus | None = None,
    event_type: str | None = None,
) -> Page[MessageOut]:
    found = await webhook_log.list_page(
        db,
        endpoint_id=endpoint_id,
        status=status,
        event_type=event_type,
        before=cursor,
        limit=limit + 1,
    )
    rows, next_ = split_page(found, limit, lambda row: row.id)
    return Page(items=[MessageOut.of(row) for row in rows], next=next_)


async def get_message(db: Db, message_id: UUID) -> MessageOut:
    return MessageOut.of(await webhook_log.get(db, message_id))


def check_subscriptions(app: Services, names: list[str]) -> None:
    of_channels = subscriptions_of(app.channels)
    app.kinds.check_subscriptions(name for name in names if name not in of_channels)


def _stored(headers: dict[str, str] | None) -> str | None:
    if headers is None:
        return None
    return json.dumps(headers) if headers else ""


async def create(
    app: Services, db: Db, new: NewEndpoint, now: datetime, audit: Auditor
) -> CreatedEndpoint:
    check_subscriptions(app, new.events)
    fields: dict[str, Any] = new.model_dump() | {"headers": _stored(new.headers or None)}
    endpoint = WebhookEndpoint(id=new_id(), created_at=now, gone_at=None, **fields)
    await webhook_endpoints.create(db, endpoint)
    await audit(
        "webhook.created", f"Created the webhook {endpoint.id} to {origin_of(new.url)}", endpoint.id
    )
    return CreatedEndpoint.of(endpoint)


async def resend(db: Db, message_id: UUID, now: datetime, audit: Auditor) -> MessageOut:
    message = await webhook_log.resend(db, message_id, now)
    await audit("webhook.resent", f"Resent the webhook message {message_id}", message.endpoint_id)
    return MessageOut.of(message)


async def change(
    app: Services, db: Db, endpoint_id: UUID, given: EndpointChange, audit: Auditor
) -> EndpointOut:
    was = await webhook_endpoints.get(db, endpoint_id)
    # Otherwise whoever may change the URL could have the token sent to them.
    moves = given.url is not None and origin_of(given.url) != origin_of(was.url)
    if moves and was.headers and given.headers is None:
        raise Invalid("its headers are for the old URL's server: give them anew, or {}", "headers")
    # A name that it already has may stay, though nothing sends it now.
    check_subscriptions(app, [name for name in given.events or () if name not in was.events])
    fields = ", ".join(given.model_dump(exclude_none=True))
    await audit("webhook.changed", f"Changed the webhook {endpoint_id} ({fields})", endpoint_id)
    changes: dict[str, Any] = given.model_dump() | {"headers": _stored(given.headers)}
    return EndpointOut.of(await webhook_endpoints.change(db, endpoint_id, **changes))


async def delete(db: Db, endpoint_id: UUID, audit: Auditor) -> None:
    await webhook_endpoints.delete(db, endpoint_id)
    await audit("webhook.deleted", f"Deleted the webhook {endpoint_id}", endpoint_id)


async def send_test(db: Db, endpoint_id: UUID, now: datetime, audit: Auditor) -> MessageOut:
    await webhook_endpoints.require_enabled(db, endpoint_id)
    await audit("webhook.tested", f"Sent a test to the webhook {endpoint_id}", endpoint_id)
    return MessageOut.of(await webhook_log.get(db, await webhooks.send_test(db, endpoint_id, now)))
