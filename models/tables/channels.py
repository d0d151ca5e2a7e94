"""What only some channels need: lookups, subscriptions, amendments, a cap and kept secrets."""

from datetime import date, datetime
from uuid import UUID

from sqlalchemy import Index
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.columns import default, index, user_key


class AddressMiss(SQLModel, table=True):
    """The user's email found nobody. A trigger removes it when the email changes."""

    __tablename__ = "address_misses"

    user_id: str = user_key(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    channel: str = Field(primary_key=True)
    at: datetime


class ChannelSubscription(SQLModel, table=True):
    """A browser or a phone. Its id stands in for an address."""

    __tablename__ = "channel_subscriptions"
    __table_args__ = (
        index("channel_subscriptions_by_user", "user_id"),
        Index("channel_subscriptions_by_tenant", "tenants", postgresql_using="gin"),
    )

    id: UUID = Field(primary_key=True)
    user_id: str = user_key(foreign_key="users.id", ondelete="CASCADE")
    channel: str
    # Of the channel and of what makes it the same as another.
    digest: bytes = Field(unique=True)
    label: str
    # JSON, encrypted.
    details: str
    created_at: datetime
    renewed_at: datetime
    # It was turned on with no tenant, and so gets every event.
    general: bool = default("true")
    # Those for which it was turned on, each with when.
    tenants: dict[str, str] = default("'{}'", sa_type=JSONB)


class KeptSecret(SQLModel, table=True):
    __tablename__ = "kept_secrets"

    id: str = Field(primary_key=True)
    secret: str


class Amendment(SQLModel, table=True):
    """A message that has to be brought in line with what has become of its event."""

    __tablename__ = "amendments"
    __table_args__ = (index("amendments_due", "channel", "removes", "due_at"),)

    delivery_id: UUID = Field(primary_key=True, foreign_key="deliveries.id", ondelete="CASCADE")
    channel: str
    removes: bool
    # Rises with each request, so that one which comes during an attempt is not lost.
    revision: int = default("0")
    asked_at: datetime
    due_at: datetime


class ChannelUsage(SQLModel, table=True):
    """The latest day of a channel that has a cap."""

    __tablename__ = "channel_usage"

    channel: str = Field(primary_key=True)
    day: date
    # In the channel's unit.
    used: int
    # Messages.
    refused: int
