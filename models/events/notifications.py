"""Events that are stored: reading, withdrawing and expiring them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from models.content import hidden, recipient_data
from models.db import Db
from models.delivery import amendments, stopping
from models.events import audience, timeline
from models.events.rows import EVENT_COLUMNS, event_of
from models.laptops import event_toasts
from models.people import inbox_changes
from models.runs.wakeups import wake
from models.tables.events import Notification
from rules.errors import NotFound
from rules.events import Event
from rules.reasons import Reason
from rules.runs import notification_run


async def find(db: Db, notification_id: UUID) -> Notification | None:
    return await db.one(
        Notification, "SELECT * FROM notifications WHERE id = %(id)s", id=notification_id
    )


async def get(db: Db, notification_id: UUID) -> Notification:
    if row := await find(db, notification_id):
        return row
    raise NotFound("there is no notification with this id")


async def events(db: Db, ids: Iterable[UUID], reader: str | None = None) -> dict[UUID, Event]:
    """With a `reader`, each has their own data and `via`. None has transactional content."""
    if not (wanted := list(set(ids))):
        return {}
    query = f"SELECT {EVENT_COLUMNS} FROM notifications n WHERE n.id = ANY(%(ids)s)"
    found = {event.id: event for event in map(event_of, await db.tuples(query, ids=wanted))}
    pairs = [(e.id, reader) for e in found.values() if reader and e.personal and not e.hidden]
    for (id_, _), own in (await recipient_data.load(db, pairs)).items():
        found[id_] = found[id_].with_data(own)
    if with_topics := [event.id for event in found.values() if reader and event.topics]:
        for id_, via in await db.tuples(
            """
            SELECT id, r.via FROM unnest(%(ids)s::uuid[]) AS id, LATERAL (
                SELECT via FROM receipts WHERE notification_id = id AND user_id = %(user)s LIMIT 1
            ) r
            """,
            ids=with_topics,
            user=reader,
        ):
            found[id_] = found[id_].through(via)
    return found


async def event(db: Db, notification_id: UUID, reader: str | None = None) -> Event:
    if found := (await events(db, [notification_id], reader)).get(notification_id):
        return found
    raise NotFound("there is no notification with this id")


async def transactional_among(db: Db, rows: Sequence[Notification]) -> set[UUID]:
    """By each one's type as it was when it was posted."""
    versions = await db.values(
        "SELECT id FROM type_versions WHERE id = ANY(%(ids)s) AND spec->>'transactional' = 'true'",
        ids=list({row.version_id for row in rows}),
    )
    return {row.id for row in rows if row.version_id in versions}


async def tenant_of(db: Db, notification_id: UUID | None) -> str | None:
    query = "SELECT tenant FROM notifications WHERE id = %(id)s"
    tenant: str | None = await db.value(query, id=notification_id) if notification_id else None
    return tenant


async def withdraw(db: Db, notification_id: UUID, now: datetime) -> None:
    """The inbox and every recheck read the event's own row."""
    row = await get(db, notification_id)
    if not await db.run(
        """
        UPDATE notifications SET withdrawn_at = %(now)s, step = NULL
        WHERE id = %(id)s AND withdrawn_at IS NULL
        """,
        id=notification_id,
        now=now,
    ):
        return
    await audience.discard(db, [notification_id])
    await timeline.add(db, [timeline.Entry(row.id, None, now, None, "withdrawn", Reason.WITHDRAWN)])
    await stopping.withdraw(db, notification_id, now)
    await amendments.ask(db, notification_id, None, now)
    await inbox_changes.announce_event(db, notification_id)
    await event_toasts.recheck_event(db, notification_id)
    await wake(db, [notification_run(row.id, row.type)])
    await hidden.wipe_events(db, [notification_id], now)


async def expire(db: Db, notification_id: UUID, now: datetime) -> None:
    """Skips what waits, now and not at its next attempt, which a hold can put off for hours."""
    await stopping.expire(db, notification_id, now)
    await hidden.wipe_events(db, [notification_id], now)


async def counts(db: Db, notification_id: UUID) -> dict[str, dict[str, int]]:
    """How many people are at each status, by channel."""
    rows: list[tuple[str, str, Any]] = await db.tuples(
        """
        SELECT 'inbox', CASE
                WHEN r.inbox_at IS NULL THEN 'skipped'
                WHEN n.withdrawn_at IS NOT NULL OR r.denied THEN 'removed'
                WHEN r.archived_at IS NOT NULL THEN 'archived'
                WHEN r.read_at IS NOT NULL THEN 'read'
                ELSE 'unread' END, count(*)
        FROM receipts r JOIN notifications n ON n.id = r.notification_id
        WHERE n.id = %(id)s GROUP BY 2
        UNION ALL
        SELECT i.channel, CASE
                WHEN i.dropped IS NOT NULL THEN 'skipped'
                WHEN n.withdrawn_at IS NOT NULL AND coalesce(d.status, 'pending') = 'pending'
                    THEN 'skipped'
                WHEN i.counted AND d.status = 'sent' THEN 'counted'
                ELSE coalesce(d.status, 'waiting') END, count(*)
        FROM email_items i JOIN notifications n ON n.id = i.notification_id
        LEFT JOIN deliveries d ON d.id = i.delivery_id
        WHERE n.id = %(id)s AND NOT i.replanned GROUP BY 1, 2
        """,
        id=notification_id,
    )
    by_channel: dict[str, dict[str, int]] = {"inbox": {}, "email": {}}
    for channel, status, count in rows:
        by_channel.setdefault(channel, {})[status] = count
    if toasts := await event_toasts.counts(db, notification_id):
        by_channel["toast"] = toasts
    return by_channel
