"""The events of a type that something still waits on."""

from dataclasses import dataclass
from uuid import UUID

from models.db import Db

NAMED_EVENTS = 3

_ITEMS = "SELECT i.notification_id FROM email_items i"
# By what they wait for, a test of `notifications n`.
_WAITS = {
    "a step of the route": "n.step IS NOT NULL",
    "a deadline": "n.deadline IS NOT NULL AND NOT n.deadline_handled",
    "the end of a snooze": """n.id IN (
        SELECT notification_id FROM receipts WHERE snoozed_until IS NOT NULL AND left_out IS NULL
    )""",
    "a message to be sent": f"""n.id IN (
        {_ITEMS} JOIN deliveries d ON d.id = i.delivery_id
        WHERE d.runner_id IS NOT NULL AND i.dropped IS NULL
    )""",
    "a digest": f"""n.id IN (
        {_ITEMS} JOIN digests d ON d.id = i.digest_id
        WHERE d.claimed_at IS NULL AND i.dropped IS NULL
    )""",
    "a toast to be shown": """n.id IN (
        SELECT notification_id FROM end_user_notifications WHERE status IN ('pending', 'dispatched')
    )""",
}


@dataclass(frozen=True, slots=True)
class Wait:
    what: str
    events: int
    oldest: list[UUID]


async def of_type(db: Db, key: str) -> list[Wait]:
    """One statement, so that an event which passes from one wait to the next is in one of them."""
    counts = (
        f"""
        SELECT '{what}', count(*), (array_agg(id ORDER BY id))[:{NAMED_EVENTS}] FROM notifications n
        WHERE n.type = %(key)s AND n.withdrawn_at IS NULL AND {test} HAVING count(*) > 0
        """
        for what, test in _WAITS.items()
    )
    return [Wait(*row) for row in await db.tuples(" UNION ALL ".join(counts), key=key)]
