"""Email: what waits, what was written, how each attempt went, and the providers' health."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Uuid, text
from sqlmodel import Field, SQLModel

from models.tables.columns import array, default, document, index, tenant_index, user_key


class EmailItem(SQLModel, table=True):
    """One event in one delivery, on any channel. To plan it anew adds a row."""

    __tablename__ = "email_items"
    __table_args__ = (
        index("email_items_by_delivery", "delivery_id", where="delivery_id IS NOT NULL"),
        index("email_items_by_digest", "digest_id", where="digest_id IS NOT NULL"),
    )

    notification_id: UUID = Field(primary_key=True)
    user_id: str = user_key(primary_key=True)
    number: int = Field(primary_key=True)
    channel: str = default("'email'")
    # Of the event's route.
    step: int | None
    unless: str | None
    reminder: bool
    # They asked for it, by a snooze on this channel, so it waits for no digest.
    requested: bool = default("false")
    digest_id: UUID | None
    delivery_id: UUID | None
    # Why it was taken out of its email, or never put in one.
    dropped: str | None
    replanned: bool = default("false")
    # Its digest had no room to list it, and says only that there are more.
    counted: bool = default("false")


class Digest(SQLModel, table=True):
    __tablename__ = "digests"
    __table_args__ = (
        index("digests_by_user", "user_id"),
        index("digests_waiting", "due_at", where="claimed_at IS NULL"),
        tenant_index("digests"),
    )

    id: UUID = Field(primary_key=True)
    key: str = Field(unique=True)
    user_id: str = user_key()
    mode: str
    key_date: date
    due_at: datetime
    send_now: bool = default("false")
    claimed_at: datetime | None
    tenant: str | None = user_key()


class Delivery(SQLModel, table=True):
    __tablename__ = "deliveries"
    __table_args__ = (
        index("deliveries_by_user", "user_id", "id"),
        index("deliveries_by_status", "status", "id"),
        tenant_index("deliveries"),
        # An email that is simply sent never enters it.
        index(
            "deliveries_unsent_by_user",
            *("user_id", "status", "id"),
            where="status IN ('failed', 'skipped')",
        ),
        index("deliveries_resuming", "id", where="status = 'failed' AND runner IS NOT NULL"),
        index("deliveries_by_provider_id", "provider_id", where="provider_id IS NOT NULL"),
        index(
            "deliveries_due",
            *("runner_id", "channel", "next_attempt_at"),
            where="runner_id IS NOT NULL",
        ),
        index(
            "deliveries_in_lane",
            *("channel", "rank", "share", "next_attempt_at"),
            where="runner <> 'provider'",
        ),
        index("deliveries_amendable", "notification_id", "user_id", where="amendable"),
        index("deliveries_by_batch", "batch", where="batch IS NOT NULL"),
        index(
            "deliveries_holding_content",
            "notification_id",
            where="transactional AND runner IS NOT NULL",
        ),
        index(
            "deliveries_open_group",
            "user_id",
            "open_group",
            where="open_group IS NOT NULL",
            unique=True,
        ),
    )

    id: UUID = Field(primary_key=True)
    key: str = user_key(unique=True)
    user_id: str = user_key()
    # The event that opened an immediate email.
    notification_id: UUID | None
    channel: str = default("'email'")
    mode: str
    # Its place in the channel's lane: see `rules.runs.Share`.
    rank: int = default("1")
    share: str = user_key(sa_column_kwargs={"server_default": text("''")})
    status: str = default("'pending'")
    attempts: int = default("0")
    reason: str | None
    error: str | None
    # An operator asked for it, so it does not wait for quiet hours to end.
    by_hand: bool = default("false")
    # Later events of this group join the email until it is claimed.
    open_group: str | None
    # The workflow that owes the next attempt, by kind and argument. Null when none is owed.
    runner: str | None
    runner_id: UUID | None
    next_attempt_at: datetime | None
    claim: UUID | None
    leased_until: datetime | None
    provider: str = default("'primary'")
    provider_id: str | None
    # The request that it goes in with others, until that request's outcome is known.
    batch: UUID | None
    # An earlier attempt may have reached `provider`, so no other may be given the email.
    maybe_accepted: bool = default("false")
    # A failed email goes again by itself if the provider recovers before this.
    resume_until: datetime | None
    created_at: datetime
    sent_at: datetime | None
    bounced_at: datetime | None
    # Its message is shown to nobody, and is wiped when it ends.
    transactional: bool = default("false")
    # On a channel that takes subscriptions, the one that it goes to.
    subscription: UUID | None
    # Its channel can change or remove the message after it was sent.
    amendable: bool = default("false")
    tenant: str | None = user_key()


class StoredMessage(SQLModel, table=True):
    """An email as it was written before its first attempt. Never changed, but to be wiped."""

    __tablename__ = "messages"

    id: UUID = Field(primary_key=True)
    idempotency_key: str
    sender: str
    recipient: str
    subject: str
    html: str
    text: str
    headers: dict[str, str] = document()
    payload: dict[str, Any] | None = document()
    units: int = default("1")
    date: datetime


class ProviderHealth(SQLModel, table=True):
    """What all workers know of the primary or the fallback provider."""

    __tablename__ = "providers"

    name: str = Field(primary_key=True)
    # The different deliveries that it has failed since it last answered.
    failing: list[UUID] = array(Uuid)
    error: str | None
    held_since: datetime | None
    probe_at: datetime | None
    paused_until: datetime | None
    next_slot_at: datetime | None
    refusals: dict[str, Any] = document(sa_column_kwargs={"server_default": text("'{}'")})
    pace: dict[str, Any] = document(sa_column_kwargs={"server_default": text("'{}'")})


class Suppression(SQLModel, table=True):
    __tablename__ = "suppressions"
    # The audit log has an address only as this.
    __table_args__ = (index("suppressions_by_mark", text("md5(address)")),)

    # In lower case. Byte order lets a search for how it starts use the index.
    address: str = user_key(primary_key=True)
    channel: str = default("'email'", primary_key=True)
    reason: str
    delivery_id: UUID | None
    created_at: datetime
