"""All that is stored about one user."""

from models.db import Db
from models.delivery.messages import SHOWN
from models.tables.columns import same_folded
from rules.errors import NotFound

# By channel: those that they have, those that they were sent to, and their id where it served.
ADDRESSES = """
    SELECT 'email', lower(email) FROM users WHERE id = %(id)s
    UNION SELECT 'email', lower(email) FROM guests WHERE id = %(id)s
    UNION SELECT channel, lower(address) FROM addresses WHERE user_id = %(id)s
    UNION SELECT channel, lower(recipient) FROM deliveries JOIN messages USING (id)
        WHERE user_id = %(id)s
    UNION SELECT channel, address FROM suppressions
        WHERE address = lower(%(id)s) AND channel <> 'email'
"""
_DELIVERY = """id, key, mode, status, attempts, reason, error, created_at, sent_at, bounced_at,
    tenant, recipient, subject, text"""
_THEIR_DELIVERIES = f"""deliveries LEFT JOIN LATERAL (
    SELECT recipient, subject, text, payload FROM {SHOWN} shown WHERE id = deliveries.id LIMIT 1
) m ON true WHERE user_id = %(id)s"""
_THEIR_EVENTS = "notification_id IN (SELECT notification_id FROM receipts WHERE user_id = %(id)s)"

_SECTIONS = {
    "profile": """
        SELECT id, email, name, avatar_url, language, time_zone, quiet_start, quiet_end, data,
               created_at
        FROM users WHERE id = %(id)s
    """,
    "as_guest": f"""
        SELECT id, notification_id, email, name, language, time_zone FROM guests
        WHERE id = %(id)s OR {same_folded("email", "(SELECT email FROM users WHERE id = %(id)s)")}
        ORDER BY id
    """,
    "addresses": """
        SELECT channel, address, created_at FROM addresses WHERE user_id = %(id)s
        ORDER BY channel, created_at
    """,
    "subscriptions": """
        SELECT channel, id, label, created_at, general, tenants FROM channel_subscriptions
        WHERE user_id = %(id)s ORDER BY id
    """,
    "preferences": """
        SELECT type, nullif(tenant, '') AS tenant, email_mode, inbox, toast, switches, origins
        FROM preferences WHERE user_id = %(id)s ORDER BY type, 2 NULLS FIRST
    """,
    "general_preferences": """
        SELECT nullif(tenant, '') AS tenant, optional_email, origin FROM general_preferences
        WHERE user_id = %(id)s ORDER BY 1 NULLS FIRST
    """,
    "mutes": """
        SELECT topic, nullif(tenant, '') AS tenant, NOT lifted AS muted, origin FROM mutes
        WHERE user_id = %(id)s ORDER BY topic, 2 NULLS FIRST
    """,
    "topics": "SELECT topic FROM subscriptions WHERE user_id = %(id)s ORDER BY topic",
    "notifications": """
        SELECT n.id, n.type, n.data, n.url, n.created_at, n.withdrawn_at, r.left_out, r.inbox_at,
               r.seen_at, r.read_at, r.archived_at, r.acted_at, r.action,
               r.snoozes, r.snoozed_until, n.tenant
        FROM receipts r JOIN notifications n ON n.id = r.notification_id
        WHERE r.user_id = %(id)s ORDER BY n.id
    """,
    "own_data": """
        SELECT notification_id, data FROM recipient_data own WHERE user_id = %(id)s
          AND NOT EXISTS (SELECT FROM hidden_contents WHERE notification_id = own.notification_id)
        ORDER BY notification_id
    """,
    "notifications_caused": """
        SELECT id, type, created_at FROM notifications WHERE actor = %(id)s ORDER BY id
    """,
    "timeline": """
        SELECT notification_id, at, channel, event, reason, detail
        FROM timeline WHERE user_id = %(id)s ORDER BY id
    """,
    "digests": """
        SELECT key, tenant, mode, due_at, claimed_at FROM digests WHERE user_id = %(id)s ORDER BY id
    """,
    "emails": f"SELECT {_DELIVERY} FROM {_THEIR_DELIVERIES} AND channel = 'email' ORDER BY id",
    "messages": f"""
        SELECT channel, {_DELIVERY}, payload FROM {_THEIR_DELIVERIES} AND channel <> 'email'
        ORDER BY id
    """,
    "suppressions": f"""
        SELECT channel, address, reason, created_at FROM suppressions
        WHERE (channel, address) IN ({ADDRESSES})
    """,
    "hosts": """
        SELECT id, hardware_uuid, hardware_serial, hostname, platform, seen_at FROM hosts
        WHERE owner = %(id)s ORDER BY id
    """,
    "toasts": f"""
        SELECT uuid, host_id, notification_id, status, created_at, displayed_at, acted_at, action
        FROM end_user_notifications WHERE user_id = %(id)s AND {_THEIR_EVENTS} ORDER BY id
    """,
}


async def of_user(db: Db, user_id: str) -> str:
    """A JSON object with a list for each section. One statement, so all are of one moment."""
    lists = (f'ARRAY(SELECT to_json(r) FROM ({rows}) r) AS "{n}"' for n, rows in _SECTIONS.items())
    found = " + ".join(f'cardinality("{name}")' for name in _SECTIONS)
    document: str | None = await db.value(
        f"SELECT to_json(sections)::text FROM (SELECT {', '.join(lists)} OFFSET 0) sections"
        f" WHERE {found} > 0",
        id=user_id,
    )
    if document is None:
        raise NotFound("nothing is stored about a user with this id", "user")
    return document
