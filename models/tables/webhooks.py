"""Webhooks: where they go, what was sent there, and what a provider has told us by one."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.columns import array, default, document, index, tenant_index, user_key


class WebhookEndpoint(SQLModel, table=True):
    __tablename__ = "webhook_endpoints"

    id: UUID = Field(primary_key=True)
    # These three are encrypted, as a message's `url` is.
    url: str
    secret: str
    # A JSON object.
    headers: str | None
    events: list[str] = array()
    description: str
    enabled: bool
    # When it answered 410, if that is why it is disabled.
    gone_at: datetime | None
    created_at: datetime


class WebhookMessage(SQLModel, table=True):
    """One event for one registered endpoint, or for a one-off `url`."""

    __tablename__ = "webhook_messages"
    __table_args__ = (
        index("webhook_messages_by_endpoint", "endpoint_id", "id"),
        index("webhook_messages_due", "runner_id", "next_attempt_at", where="status = 'pending'"),
        tenant_index("webhook_messages"),
    )

    id: UUID = Field(primary_key=True)
    endpoint_id: UUID | None = Field(foreign_key="webhook_endpoints.id", ondelete="CASCADE")
    url: str | None
    # The argument of the workflow that sends it.
    runner_id: UUID
    type: str
    body: str
    status: str = default("'pending'")
    # Since it was last asked for. `attempts` keeps them all.
    failures: int = default("0")
    attempts: list[dict[str, Any]] = document()
    next_attempt_at: datetime | None
    created_at: datetime
    tenant: str | None = user_key()


class DeliveryReport(SQLModel, table=True):
    """What a provider has said of an email, so that saying it again changes nothing."""

    __tablename__ = "delivery_reports"

    delivery_id: UUID = Field(primary_key=True, foreign_key="deliveries.id", ondelete="CASCADE")
    kind: str = Field(primary_key=True)
