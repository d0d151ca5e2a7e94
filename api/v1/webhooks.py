"""Webhooks out: endpoints, and the log of what was sent."""

from uuid import UUID

from fastapi import APIRouter

from api.actions import webhooks
from api.actions.webhooks import (
    CreatedEndpoint,
    EndpointChange,
    EndpointOut,
    MessageOut,
    NewEndpoint,
)
from api.audit import Audit
from api.auth import ADMIN
from api.deps import App, Now, Read, Write
from api.paging import Limit, Page
from api.problems import refusals
from rules.fields import Key
from rules.webhooks import MessageStatus

router = APIRouter(prefix="/v1/webhooks", tags=["Webhooks"], dependencies=[ADMIN])


@router.post("", status_code=201, responses=refusals({409: "There are too many endpoints."}))
async def create_webhook(
    new: NewEndpoint, app: App, db: Write, now: Now, audit: Audit
) -> CreatedEndpoint:
    """The answer holds the endpoint's secret, which is not shown again."""
    return await webhooks.create(app, db, new, now, audit)


@router.get("")
async def list_webhooks(db: Read) -> Page[EndpointOut]:
    """Every endpoint, without its secret."""
    return Page(items=await webhooks.list_endpoints(db))


@router.get("/messages")
async def list_webhook_messages(
    db: Read,
    endpoint_id: UUID | None = None,
    status: MessageStatus | None = None,
    type: Key | None = None,
    cursor: UUID | None = None,
    limit: Limit = 100,
) -> Page[MessageOut]:
    """The log, newest first, with each attempt."""
    return await webhooks.list_messages(db, cursor, limit, endpoint_id, status, type)


@router.get("/messages/{message_id}")
async def get_webhook_message(message_id: UUID, db: Read) -> MessageOut:
    """One message, with each attempt."""
    return await webhooks.get_message(db, message_id)


@router.post(
    "/messages/{message_id}/resend",
    status_code=202,
    responses=refusals({409: "The endpoint is disabled."}),
)
async def resend_webhook_message(message_id: UUID, db: Write, now: Now, audit: Audit) -> MessageOut:
    """Sends it again now, with the same id and body, whatever its status."""
    return await webhooks.resend(db, message_id, now, audit)


@router.get("/{endpoint_id}")
async def get_webhook(endpoint_id: UUID, db: Read) -> EndpointOut:
    """One endpoint, without its secret."""
    return await webhooks.get_endpoint(db, endpoint_id)


@router.patch("/{endpoint_id}")
async def change_webhook(
    endpoint_id: UUID, change: EndpointChange, app: App, db: Write, audit: Audit
) -> EndpointOut:
    """Messages that still wait go to the new URL, signed with the new secret."""
    return await webhooks.change(app, db, endpoint_id, change, audit)


@router.delete("/{endpoint_id}", status_code=204)
async def delete_webhook(endpoint_id: UUID, db: Write, audit: Audit) -> None:
    """Its log goes with it, and nothing more is sent."""
    await webhooks.delete(db, endpoint_id, audit)


@router.post(
    "/{endpoint_id}/test", status_code=202, responses=refusals({409: "The endpoint is disabled."})
)
async def send_test_webhook(endpoint_id: UUID, db: Write, now: Now, audit: Audit) -> MessageOut:
    """Sends a `webhook.test` event to this endpoint alone."""
    return await webhooks.send_test(db, endpoint_id, now, audit)
