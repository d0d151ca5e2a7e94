"""How far a new installation has come."""

from dataclasses import dataclass
from uuid import UUID

from models.db import Db


@dataclass(frozen=True, slots=True)
class Progress:
    has_people: bool
    type: str | None
    last_test: UUID | None
    test_arrived: bool
    # Events that came through the API, counted up to two.
    posted: int


async def progress(db: Db) -> Progress:
    """The audit log tells the console's own events from an application's."""
    [found] = await db.all(
        Progress,
        """
        WITH tests AS (
            SELECT n.id, n.type FROM (
                SELECT subject::uuid AS id FROM audit_log
                WHERE action = 'type.tested' ORDER BY audit_log.id DESC LIMIT 25
            ) latest JOIN notifications n USING (id)
        )
        SELECT EXISTS (SELECT FROM users) AS has_people,
            coalesce(
                (SELECT type FROM tests ORDER BY id DESC LIMIT 1), (SELECT min(key) FROM types)
            ) AS type,
            (SELECT id FROM tests ORDER BY id DESC LIMIT 1) AS last_test,
            EXISTS (
                SELECT FROM tests WHERE coalesce(
                    (SELECT bool_or(d.sent_at IS NOT NULL AND d.bounced_at IS NULL)
                     FROM email_items i LEFT JOIN deliveries d ON d.id = i.delivery_id
                     WHERE i.notification_id = tests.id),
                    (SELECT bool_or(coalesce(inbox_at, seen_at) IS NOT NULL)
                     FROM receipts WHERE notification_id = tests.id)
                )
            ) AS test_arrived,
            (SELECT count(*) FROM (
                SELECT FROM notifications n
                WHERE (SELECT true FROM audit_log WHERE subject = n.id::text
                       AND action IN ('type.tested', 'event.sent') LIMIT 1) IS NULL
                ORDER BY id DESC LIMIT 2
            ) own) AS posted
        """,
    )
    return found
