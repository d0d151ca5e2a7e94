"""The events that a delivery carries, with what a recheck needs to know of each."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db, as_json
from models.people.choices import MUTED, chosen_by
from rules.preferences import Chosen
from rules.reasons import Reason

# Of two that are both owed, as after a retry by hand, the first goes and a reminder gives way.
_CARRIED = """EXISTS (
    SELECT FROM email_items other,
    LATERAL (SELECT * FROM deliveries WHERE id = other.delivery_id LIMIT 1) theirs
    WHERE (other.notification_id, other.user_id) = (i.notification_id, i.user_id)
      AND other.number <> i.number AND other.channel = i.channel AND other.dropped IS NULL
      AND theirs.subscription IS NOT DISTINCT FROM
          (SELECT subscription FROM deliveries WHERE id = i.delivery_id)
      AND CASE
          WHEN theirs.runner IS NOT NULL
              THEN (other.reminder, other.number) < (i.reminder, i.number)
          ELSE theirs.bounced_at IS NULL
              AND theirs.sent_at > (SELECT created_at FROM deliveries WHERE id = i.delivery_id) END
    OFFSET 0
)"""


@dataclass(slots=True)
class DeliveryItem:
    notification_id: UUID
    user_id: str
    number: int
    channel: str
    # Of its step in the route.
    index: int | None
    delivery_id: UUID | None
    unless: str | None
    reminder: bool
    requested: bool
    type: str
    tenant: str | None
    actor: str | None
    group_key: str | None
    deadline: datetime | None
    expires_at: datetime | None
    attached_bytes: int | None
    withdrawn: bool
    has_receipt: bool
    read: bool
    seen: bool
    acted: bool
    snoozes: int
    snoozed_until: datetime | None
    # Another email has taken this event to them since, or is about to.
    carried: bool
    via: int | None
    chosen: Chosen | None


async def _load(db: Db, column: str, ids: list[UUID]) -> list[DeliveryItem]:
    """Newest first."""
    return await db.all(
        DeliveryItem,
        f"""
        SELECT i.notification_id, i.user_id, i.number, i.channel, i.step AS index, i.delivery_id,
               i.unless, i.reminder, i.requested,
               n.type, n.tenant, n.actor, n.group_key, n.deadline, n.expires_at, n.attached_bytes,
               n.withdrawn_at IS NOT NULL AS withdrawn,
               r.left_out IS NULL AS has_receipt,
               coalesce(r.read_at, r.archived_at) IS NOT NULL AS read,
               r.seen_at IS NOT NULL AS seen, r.acted_at IS NOT NULL AS acted,
               r.snoozes, r.snoozed_until, {_CARRIED} AS carried,
               r.via, {chosen_by("i.user_id", "n.type", "n.tenant", MUTED)} AS chosen
        FROM unnest(%(ids)s::uuid[]) AS wanted(id),
        LATERAL (
            SELECT * FROM email_items WHERE {column} = wanted.id AND dropped IS NULL OFFSET 0
        ) i,
        LATERAL (SELECT * FROM notifications WHERE id = i.notification_id LIMIT 1) n,
        LATERAL (
            SELECT * FROM receipts
            WHERE notification_id = i.notification_id AND user_id = i.user_id LIMIT 1
        ) r
        ORDER BY n.starts_at DESC, n.id DESC
        """,
        ids=ids,
    )


async def of_deliveries(db: Db, delivery_ids: list[UUID]) -> list[DeliveryItem]:
    return await _load(db, "delivery_id", delivery_ids)


async def of_digest(db: Db, digest_id: UUID) -> list[DeliveryItem]:
    return await _load(db, "digest_id", [digest_id])


async def events_in(db: Db, delivery_id: UUID, limit: int) -> list[UUID]:
    """The events that an email carries, or was meant to."""
    query = "SELECT notification_id FROM email_items WHERE delivery_id = %(id)s LIMIT %(limit)s"
    return await db.values(query, id=delivery_id, limit=limit)


async def deliveries_of(db: Db, notification_id: UUID, user_id: str) -> list[UUID]:
    return await db.values(
        """
        SELECT delivery_id FROM email_items
        WHERE notification_id = %(id)s AND user_id = %(user)s AND delivery_id IS NOT NULL
        ORDER BY number
        """,
        id=notification_id,
        user=user_id,
    )


async def mark_counted(db: Db, items: list[DeliveryItem]) -> None:
    if items:
        await db.run(
            """
            UPDATE email_items i SET counted = true FROM json_array_elements(%(items)s) item
            WHERE i.notification_id = (item->>0)::uuid AND i.user_id = item->>1
              AND i.number = (item->>2)::int
            """,
            items=as_json([(i.notification_id, i.user_id, i.number) for i in items]),
        )


async def take_out(
    db: Db, items: list[tuple[DeliveryItem, Reason]], now: datetime, *, replanned: bool
) -> None:
    if items:
        await db.run(
            """
            WITH taken AS (
                UPDATE email_items i SET dropped = item->>3, replanned = %(replanned)s
                FROM json_array_elements(%(items)s) item
                WHERE i.notification_id = (item->>0)::uuid AND i.user_id = item->>1
                  AND i.number = (item->>2)::int AND i.dropped IS NULL
                RETURNING i.notification_id, i.user_id, i.channel, i.dropped
            )
            INSERT INTO timeline (notification_id, user_id, at, channel, event, reason)
            SELECT notification_id, user_id, %(now)s, channel, %(event)s, dropped FROM taken
            """,
            items=as_json([(i.notification_id, i.user_id, i.number, why) for i, why in items]),
            replanned=replanned,
            event="replanned" if replanned else "skipped",
            now=now,
        )
