"""Events, and what became of each for each person.

Tables with a row for each recipient have no foreign keys: checking them would slow a fan-out
severalfold, and a timeline has to outlive its user.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Index, SmallInteger, text
from sqlmodel import Field, SQLModel

from models.tables.columns import array, default, document, index, serial, tenant_index, user_key


class Notification(SQLModel, table=True):
    __tablename__ = "notifications"
    __table_args__ = (
        index("notifications_by_version", "version_id"),
        index("notifications_by_type", "type", "id"),
        index("notifications_by_group", "group_key", "id", where="group_key IS NOT NULL"),
        index("notifications_by_actor", "actor", "id", where="actor IS NOT NULL"),
        index("notifications_withdrawn", "id", where="withdrawn_at IS NOT NULL"),
        index(
            "notifications_unrouted",
            text("coalesce(step_due_at, starts_at)"),
            where="step IS NOT NULL",
        ),
        index("notifications_in_lane", "type", "starts_at", where="step = 0 AND NOT alone"),
        Index(
            "notifications_by_topic",
            "topics",
            postgresql_using="gin",
            postgresql_where=text("topics <> '{}'"),
        ),
        index("notifications_by_layout", "layout_id", where="layout_id IS NOT NULL"),
        tenant_index("notifications"),
    )

    id: UUID = Field(primary_key=True)
    type: str = Field(foreign_key="types.key")
    version_id: UUID = Field(foreign_key="type_versions.id")
    data: dict[str, Any] = document()
    url: str | None
    actor: str | None
    topics: list[str] = array()
    group_key: str | None
    idempotency_key: str | None = Field(unique=True)
    fingerprint: bytes | None
    created_at: datetime
    starts_at: datetime
    deadline: datetime | None
    # Whoever was left at the deadline has been reported.
    deadline_handled: bool = default("false")
    withdrawn_at: datetime | None
    # How far the fan-out is: the step, null when all are done, and the last user it has reached.
    step: int | None = default("0")
    after_user: str = default("''")
    # When that step is due. Null stands for `starts_at`.
    step_due_at: datetime | None
    # Only its own workflow routes it: it is large, or its access check has failed.
    alone: bool = default("false")
    # By the database's clock, which also times the deletion of a user.
    stored_at: datetime = default("now()")
    # `rules.events.Event` says what these are.
    expires_at: datetime | None
    layout_id: UUID | None = Field(foreign_key="layout_versions.id")
    reply_to: str | None
    headers: dict[str, str] | None = document()
    attached_bytes: int | None
    personal: bool = default("false")
    tenant: str | None = user_key()


class AudiencePage(SQLModel, table=True):
    """A part of an event's `to`, kept until the fan-out has turned it into receipts."""

    __tablename__ = "audience_pages"

    notification_id: UUID = Field(
        primary_key=True, foreign_key="notifications.id", ondelete="CASCADE"
    )
    last_user: str = user_key(primary_key=True)
    user_ids: list[str] = array()


class Exclusion(SQLModel, table=True):
    """An id in an event's `exclude`, kept as long as its `to`."""

    __tablename__ = "exclusions"

    notification_id: UUID = Field(
        primary_key=True, foreign_key="notifications.id", ondelete="CASCADE"
    )
    user_id: str = user_key(primary_key=True)


# A filter by the last two passes over other items without reading their rows. An index that began
# with either would not even pass them, but every fan-out would have to write it.
_IN_INBOX = ("user_id", "inbox_at", "notification_id", "type", "tenant")


class Receipt(SQLModel, table=True):
    """One event for one user. Receipts that share an `item_id` are one inbox item."""

    __tablename__ = "receipts"
    __table_args__ = (
        index("receipts_by_user", *_IN_INBOX),
        index("receipts_by_item", "item_id", "inbox_at", where="item_id IS NOT NULL"),
        index("receipts_acted", "notification_id", "user_id", where="acted_at IS NOT NULL"),
        index(
            "receipts_only_seen",
            *("notification_id", "user_id"),
            where="seen_at IS NOT NULL AND acted_at IS NULL",
        ),
        index(
            "receipts_unread",
            *_IN_INBOX,
            where="inbox_at IS NOT NULL AND read_at IS NULL AND archived_at IS NULL",
        ),
        index("receipts_archived", *_IN_INBOX, where="archived_at IS NOT NULL"),
        index(
            "receipts_snoozed",
            *("notification_id", "snoozed_until"),
            where="snoozed_until IS NOT NULL AND left_out IS NULL",
        ),
    )

    notification_id: UUID = Field(primary_key=True)
    user_id: str = user_key(primary_key=True)
    # Its event's, for the inbox's indexes.
    type: str | None = user_key()
    tenant: str | None = user_key()
    # Why the person gets the event on no channel at all.
    left_out: str | None
    # How it came to them, as `rules.topics` numbers it. Null for an event with no topic.
    via: int | None = Field(sa_type=SmallInteger)
    # Set for a person who went through steps ahead of their time.
    next_step: int = default("0")
    item_id: UUID | None
    inbox_at: datetime | None
    # The access check's latest answer, where it was no.
    denied: bool = default("false")
    read_at: datetime | None
    archived_at: datetime | None
    seen_at: datetime | None
    acted_at: datetime | None
    action: str | None
    snoozes: int = default("0")
    # Set until they answer or have been asked again, even if that is late.
    snoozed_until: datetime | None


class TimelineEntry(SQLModel, table=True):
    """One decision. An entry with no user concerns everyone who gets the event."""

    __tablename__ = "timeline"
    __table_args__ = (
        index("timeline_by_event", "notification_id", "user_id", "id"),
        index("timeline_by_user", "user_id", "notification_id"),
    )

    id: int = serial()
    notification_id: UUID
    user_id: str | None = user_key()
    at: datetime
    channel: str | None
    event: str
    reason: str | None
    detail: str | None
