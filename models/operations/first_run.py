"""How far a new installation has come."""

from dataclasses import dataclass
from uuid import UUID

from models.db import Db
from rules.recipients import GUEST_PREFIX


@dataclass(frozen=True, slots=True)
class Progress:
    has_people: bool
    type: str | None
    # Events that came through the API, counted up to two.
    posted: int


@dataclass(frozen=True, slots=True)
class Trial:
    """A test of a type: an event if it was for a user, and else one delivery."""

    id: UUID
    is_event: bool
    went_out: bool


async def progress(db: Db) -> Progress:
    """The audit log tells the console's own events from an application's."""
    [found] = await db.all(
        Progress,
        """
        SELECT EXISTS (SELECT FROM users) AS has_people,
            (SELECT min(key) FROM types WHERE NOT deleted) AS type,
            (SELECT count(*) FROM (
                SELECT FROM notifications n
                WHERE (SELECT true FROM audit_log WHERE subject = n.id::text
                       AND action IN ('type.tested', 'event.sent') LIMIT 1) IS NULL
                ORDER BY id DESC LIMIT 2
            ) own) AS posted
        """,
    )
    return found


async def trials(db: Db, limit: int = 25) -> list[Trial]:
    """Newest first. One that has an email has gone out only once that has."""
    logged = "SELECT subject::uuid FROM audit_log WHERE action = '{}' ORDER BY id DESC LIMIT {}"
    return await db.all(
        Trial,
        f"""
        SELECT id, true AS is_event, coalesce(
            (SELECT bool_or(d.sent_at IS NOT NULL AND d.bounced_at IS NULL)
             FROM email_items i LEFT JOIN deliveries d ON d.id = i.delivery_id
             WHERE i.notification_id = n.id),
            (SELECT bool_or(coalesce(inbox_at, seen_at) IS NOT NULL)
             FROM receipts WHERE notification_id = n.id),
            false
        ) AS went_out
        FROM notifications n WHERE id = ANY(ARRAY({logged.format("type.tested", limit)}))
        UNION ALL
        SELECT id, false, sent_at IS NOT NULL AND bounced_at IS NULL FROM deliveries
        WHERE id = ANY(ARRAY({logged.format("delivery.tested", limit)}))
          AND starts_with(user_id, %(guest)s)
        ORDER BY id DESC
        """,
        guest=GUEST_PREFIX,
    )
