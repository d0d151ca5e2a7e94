"""Events that are addressed to someone, and whose fan-out has not come to them."""

from uuid import UUID

from models.db import Db
from models.tables.events import Notification

# Nothing says who is waiting but the events themselves, so only the soonest are looked at.
MOST_EVENTS = 10_000

_UNBEGUN = "notifications WHERE step = 0 ORDER BY coalesce(step_due_at, starts_at)"
_IS_FOR_USER = """
    n.actor IS DISTINCT FROM %(user)s
    AND (SELECT true FROM receipts WHERE notification_id = n.id AND user_id = %(user)s) IS NULL
    AND (SELECT true FROM exclusions WHERE notification_id = n.id AND user_id = %(user)s) IS NULL
    AND %(user)s COLLATE "C" > n.after_user AND (
        n.topics && ARRAY(SELECT topic::text FROM subscriptions WHERE user_id = %(user)s)
        OR (SELECT %(user)s = ANY(user_ids) FROM audience_pages
            WHERE notification_id = n.id AND last_user >= %(user)s ORDER BY last_user LIMIT 1)
    )
"""


async def for_user(
    db: Db, user_id: str, limit: int, tenant: str | None = None
) -> list[Notification]:
    """Soonest first."""
    query = f"""
        SELECT * FROM (SELECT * FROM {_UNBEGUN} LIMIT {MOST_EVENTS}) n WHERE {_IS_FOR_USER}
          AND (%(tenant)s::text IS NULL OR n.tenant = %(tenant)s) LIMIT %(limit)s
    """
    return await db.all(Notification, query, user=user_id, tenant=tenant, limit=limit)


async def are_too_many(db: Db) -> bool:
    return bool(await db.value(f"SELECT true FROM {_UNBEGUN} OFFSET {MOST_EVENTS} LIMIT 1"))


async def is_for_user(db: Db, event_id: UUID, user_id: str) -> bool:
    query = f"SELECT true FROM notifications n WHERE id = %(id)s AND step = 0 AND {_IS_FOR_USER}"
    return bool(await db.value(query, id=event_id, user=user_id))
