"""Changes to a user's inbox: read, archived, and hidden by the access check."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from models.db import Db, as_json
from models.events import receipts
from models.people import inbox_changes
from models.people.inbox import EVERY_EVENT, IN_TENANT, UNFILTERED, Among, Filter, newest_event
from rules.errors import Invalid
from rules.types import BuiltIn

Mark = Literal["read", "unread", "archived", "unarchived"]

_SEEN = "seen_at = coalesce(seen_at, %(now)s)"
_MARKS: dict[Mark, tuple[str, str]] = {
    "read": (f"read_at = %(now)s, {_SEEN}", Filter(unread=True).sql),
    "unread": ("read_at = NULL", Filter(unread=False).sql),
    "archived": (f"archived_at = %(now)s, {_SEEN}", UNFILTERED.sql),
    # Only the events that were archived together, so that it undoes exactly that.
    "unarchived": (
        "archived_at = NULL",
        """r.archived_at = (
            SELECT archived_at FROM receipts
            WHERE notification_id = %(shown)s AND user_id = %(user)s
        )""",
    ),
}


async def mark(
    db: Db,
    user_id: str,
    item_id: UUID | None,
    how: Mark,
    now: datetime,
    up_to: UUID | None = None,
    among: Among = EVERY_EVENT,
) -> None:
    """Marks one item, or with no id the whole inbox, but no event that is newer than `up_to`.

    Marking again changes nothing.
    """
    shown = item_id and await newest_event(db, user_id, item_id, among.tenant)
    change, needed = _MARKS[how]
    changed = await db.tuples(
        f"""
        WITH changed AS (
            UPDATE receipts r SET {change} FROM notifications n
            WHERE r.user_id = %(user)s AND (%(item)s::uuid IS NULL OR r.item_id = %(item)s)
              AND r.inbox_at IS NOT NULL AND NOT r.denied AND {needed} AND {among.sql}
              AND n.id = r.notification_id AND n.withdrawn_at IS NULL
              AND (%(up_to)s::uuid IS NULL
                   OR (r.inbox_at, r.notification_id) <= (%(up_to_at)s, %(up_to)s))
            RETURNING r.notification_id, n.type, n.tenant
        ), noted AS (
            INSERT INTO timeline (notification_id, user_id, at, channel, event)
            SELECT notification_id, %(user)s, %(now)s, 'inbox', %(how)s FROM changed
        )
        SELECT notification_id::text, type, tenant FROM changed
        """,
        user=user_id,
        item=item_id,
        shown=shown,
        how=how,
        now=now,
        up_to=up_to,
        up_to_at=up_to and await _added_at(db, user_id, item_id, up_to, among.tenant),
        **among.params,
    )
    if how == "read":
        await receipts.report_read(db, user_id, changed, BuiltIn.INBOX, now)
    for tenant in {row[2] for row in changed}:
        await inbox_changes.announce(db, [user_id], tenant)


async def _added_at(
    db: Db, user_id: str, item_id: UUID | None, event_id: UUID, tenant: str | None
) -> datetime:
    added_at: datetime | None = await db.value(
        f"""
        SELECT inbox_at FROM receipts r WHERE notification_id = %(id)s AND user_id = %(user)s
          AND (%(item)s::uuid IS NULL OR item_id = %(item)s) AND {IN_TENANT}
        """,
        tenant=tenant,
        id=event_id,
        user=user_id,
        item=item_id,
    )
    if added_at is None:
        raise Invalid(f"this {'item' if item_id else 'inbox'} has no such notification", "up_to")
    return added_at


async def set_denied(db: Db, user_id: str, denied: dict[UUID, bool], now: datetime) -> None:
    """Stores the access check's new answers, by event."""
    tenants = await db.values(
        """
        WITH changed AS (
            UPDATE receipts r SET denied = answer.value::bool
            FROM json_each_text(%(denied)s) answer
            WHERE r.notification_id = answer.key::uuid AND r.user_id = %(user)s
              AND r.denied <> answer.value::bool
            RETURNING r.notification_id, r.denied, r.tenant
        ), noted AS (
            INSERT INTO timeline (notification_id, user_id, at, channel, event, reason)
            SELECT notification_id, %(user)s, %(now)s, 'inbox',
                   CASE WHEN denied THEN 'hidden' ELSE 'restored' END,
                   CASE WHEN denied THEN 'access_denied' END
            FROM changed
        )
        SELECT DISTINCT tenant FROM changed
        """,
        user=user_id,
        denied=as_json(denied),
        now=now,
    )
    for tenant in tenants:
        await inbox_changes.announce(db, [user_id], tenant)
