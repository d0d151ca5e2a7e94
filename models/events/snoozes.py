"""The snoozes of an event that are under way. Their index is all that a look reads."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db
from models.people import inbox_changes
from rules.events import Event

_SNOOZED = "snoozed_until IS NOT NULL AND left_out IS NULL"
# Of `notifications n`.
ANY_SNOOZE = f"EXISTS (SELECT FROM receipts WHERE notification_id = n.id AND {_SNOOZED} OFFSET 0)"
FIRST_END = f"(SELECT min(snoozed_until) FROM receipts WHERE notification_id = n.id AND {_SNOOZED})"


@dataclass(frozen=True, slots=True)
class Snooze:
    user_id: str
    # Where they pressed it, and the channels whose messages it has stopped since.
    channel: str | None
    missed: list[str]


async def due(db: Db, event_id: UUID, now: datetime, limit: int) -> list[Snooze]:
    return await db.all(
        Snooze,
        f"""
        SELECT r.user_id, pressed.channel, ARRAY(
            SELECT DISTINCT channel FROM timeline
            WHERE notification_id = %(id)s AND user_id = r.user_id AND id > pressed.id
              AND event = 'skipped' AND reason = 'snoozed'
        ) AS missed
        FROM (
            SELECT user_id FROM receipts
            WHERE notification_id = %(id)s AND {_SNOOZED} AND snoozed_until <= %(now)s
            ORDER BY snoozed_until LIMIT %(limit)s
        ) r LEFT JOIN LATERAL (
            SELECT id, channel FROM timeline
            WHERE notification_id = %(id)s AND user_id = r.user_id AND event = 'snoozed'
            ORDER BY id DESC LIMIT 1
        ) pressed ON true
        """,
        id=event_id,
        now=now,
        limit=limit,
    )


async def end(db: Db, event: Event, user_ids: list[str], asked: list[str], now: datetime) -> None:
    """The inbox item of each who is `asked` again comes back: unread, and at the top."""
    names = {"id": event.id, "users": user_ids, "asked": asked, "now": now}
    theirs = f"notification_id = %(id)s AND {_SNOOZED}"
    await db.run(
        f"""
        UPDATE receipts SET snoozed_until = NULL, read_at = NULL, archived_at = NULL,
            inbox_at = CASE WHEN inbox_at IS NOT NULL THEN %(now)s END
        WHERE {theirs} AND user_id = ANY(%(asked)s)
        """,
        **names,
    )
    query = f"UPDATE receipts SET snoozed_until = NULL WHERE {theirs} AND user_id = ANY(%(users)s)"
    await db.run(query, **names)
    await inbox_changes.announce(db, user_ids, event.tenant)


async def drop_all(db: Db, event_id: UUID) -> None:
    query = (
        f"UPDATE receipts SET snoozed_until = NULL WHERE notification_id = %(id)s AND {_SNOOZED}"
    )
    await db.run(query, id=event_id)


async def came_from(db: Db, delivery_id: UUID) -> bool:
    """Whether this message's snooze has been pressed before."""
    query = "SELECT true FROM delivery_reports WHERE delivery_id = %(id)s AND kind = 'snoozed'"
    return bool(await db.value(query, id=delivery_id))


async def note_source(db: Db, delivery_id: UUID) -> None:
    query = "INSERT INTO delivery_reports VALUES (%(id)s, 'snoozed') ON CONFLICT DO NOTHING"
    await db.run(query, id=delivery_id)
