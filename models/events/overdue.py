"""Tells the owner's system who had not answered an event by its deadline."""

from datetime import datetime

from models.db import Db
from models.events import fence
from models.hooks import webhooks
from rules.events import Event
from rules.tenants import naming

MOST_LISTED = 10_000
# Of `notifications n`.
OWED = "(n.deadline IS NOT NULL AND NOT n.deadline_handled AND n.withdrawn_at IS NULL)"


async def report(db: Db, event: Event, now: datetime) -> None:
    """Once, in a transaction. Nothing is sent if nobody is left."""
    # An erasure must find this webhook, or come before it.
    await fence.hold(db, [])
    query = f"UPDATE notifications n SET deadline_handled = true WHERE id = %(id)s AND {OWED}"
    if not await db.run(query, id=event.id):
        return
    left = await db.tuples(
        """
        SELECT user_id, count(*) OVER () FROM receipts
        WHERE notification_id = %(id)s AND left_out IS NULL AND acted_at IS NULL
        ORDER BY user_id LIMIT %(most)s
        """,
        id=event.id,
        most=MOST_LISTED,
    )
    if left:
        data = {
            "notification_id": event.id,
            "notification_type": event.type,
            "deadline": event.deadline,
            "count": left[0][1],
            "users": [user_id for user_id, _ in left],
            **naming(event.tenant),
        }
        await webhooks.emit(db, "notification.overdue", data, now)
