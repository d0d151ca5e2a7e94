"""A user's inbox. The list and the count come from the same rows, so they cannot drift apart."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from models.db import Db, as_json
from rules.errors import NotFound

CHANGES_CHANNEL = "tocsin_inbox"
# PostgreSQL refuses a notification of 8,000 bytes or more.
_ANNOUNCEMENT_BYTES = 7000

Mark = Literal["read", "unread", "archived"]

# The receipts that make up the same item as `r`.
_SIBLINGS = """
    FROM receipts s JOIN notifications sn ON sn.id = s.notification_id
    WHERE s.item_id = r.item_id AND sn.withdrawn_at IS NULL AND NOT s.denied
"""
# An item is shown as its newest event.
_ITEMS = f"""
    FROM receipts r JOIN notifications n ON n.id = r.notification_id
    WHERE r.inbox_at IS NOT NULL AND r.archived_at IS NULL AND n.withdrawn_at IS NULL
      AND (n.group_key IS NULL OR NOT EXISTS (
          SELECT {_SIBLINGS} AND (s.inbox_at, s.notification_id) > (r.inbox_at, r.notification_id)
      ))
"""
_UNREAD = f"SELECT count(*) {_ITEMS} AND r.read_at IS NULL AND NOT r.denied"


@dataclass(slots=True)
class Item:
    id: UUID
    notification_id: UUID
    created_at: datetime
    read_at: datetime | None
    acted_at: datetime | None
    action: str | None
    denied: bool
    count: int
    others: int


async def list_page(db: Db, user_id: str, before: UUID | None, limit: int) -> list[Item]:
    """Newest first, after the event `before`. Denied items come too, to be asked about again."""
    return await db.all(
        Item,
        f"""
        SELECT r.item_id AS id, r.notification_id, r.inbox_at AS created_at, r.read_at,
               r.acted_at, r.action, r.denied,
               greatest(folded.events, 1) AS count, greatest(folded.actors - 1, 0) AS others
        FROM (
            SELECT r.*, n.group_key {_ITEMS} AND r.user_id = %(user)s
              AND (%(before)s::uuid IS NULL OR (r.inbox_at, r.notification_id) < ((
                  SELECT inbox_at FROM receipts
                  WHERE notification_id = %(before)s AND user_id = %(user)s
              ), %(before)s))
            ORDER BY r.inbox_at DESC, r.notification_id DESC LIMIT %(limit)s
        ) r, LATERAL (
            SELECT count(*) AS events, count(DISTINCT coalesce(sn.actor, sn.id::text)) AS actors
            {_SIBLINGS} AND s.archived_at IS NULL AND r.group_key IS NOT NULL
        ) folded
        ORDER BY r.inbox_at DESC, r.notification_id DESC
        """,
        user=user_id,
        before=before,
        limit=limit,
    )


async def unread(db: Db, user_id: str) -> int:
    count: int = await db.value(f"{_UNREAD} AND r.user_id = %(user)s", user=user_id)
    return count


async def unread_by_handle(db: Db, user_ids: list[str]) -> dict[UUID, int]:
    """The same for many. A user who is gone is left out."""
    return dict(
        await db.tuples(
            f"SELECT u.handle, ({_UNREAD} AND r.user_id = u.id) FROM users u"
            " WHERE u.id = ANY(%(users)s)",
            users=user_ids,
        )
    )


async def newest_event(db: Db, user_id: str, item_id: UUID) -> UUID:
    """The event that an item shows."""
    found: UUID | None = await db.value(
        """
        SELECT r.notification_id FROM receipts r JOIN notifications n ON n.id = r.notification_id
        WHERE r.item_id = %(item)s AND r.user_id = %(user)s
          AND n.withdrawn_at IS NULL AND NOT r.denied
        ORDER BY r.inbox_at DESC, r.notification_id DESC LIMIT 1
        """,
        user=user_id,
        item=item_id,
    )
    if found is None:
        raise NotFound("this user's inbox has no such item", "item")
    return found


_SEEN = "seen_at = coalesce(seen_at, %(now)s)"
_MARKS: dict[Mark, tuple[str, str]] = {
    "read": (f"read_at = %(now)s, {_SEEN}", "read_at IS NULL"),
    "unread": ("read_at = NULL", "read_at IS NOT NULL"),
    "archived": (f"archived_at = %(now)s, {_SEEN}", "true"),
}


async def mark(db: Db, user_id: str, item_id: UUID | None, how: Mark, now: datetime) -> None:
    """Marks one item, or with no id the whole inbox. Marking again changes nothing."""
    if item_id:
        await newest_event(db, user_id, item_id)
    change, needed = _MARKS[how]
    changed = await db.run(
        f"""
        WITH changed AS (
            UPDATE receipts r SET {change} FROM notifications n
            WHERE r.user_id = %(user)s AND (%(item)s::uuid IS NULL OR r.item_id = %(item)s)
              AND r.inbox_at IS NOT NULL AND r.archived_at IS NULL AND NOT r.denied AND {needed}
              AND n.id = r.notification_id AND n.withdrawn_at IS NULL
            RETURNING r.notification_id
        )
        INSERT INTO timeline (notification_id, user_id, at, channel, event)
        SELECT notification_id, %(user)s, %(now)s, 'inbox', %(how)s FROM changed
        """,
        user=user_id,
        item=item_id,
        how=how,
        now=now,
    )
    if changed:
        await announce(db, [user_id])


async def set_denied(db: Db, user_id: str, denied: dict[UUID, bool], now: datetime) -> None:
    """Stores the access check's new answers, by event."""
    await db.run(
        """
        WITH changed AS (
            UPDATE receipts r SET denied = answer.value::bool
            FROM json_each_text(%(denied)s) answer
            WHERE r.notification_id = answer.key::uuid AND r.user_id = %(user)s
              AND r.denied <> answer.value::bool
            RETURNING r.notification_id, r.denied
        )
        INSERT INTO timeline (notification_id, user_id, at, channel, event, reason)
        SELECT notification_id, %(user)s, %(now)s, 'inbox',
               CASE WHEN denied THEN 'hidden' ELSE 'restored' END,
               CASE WHEN denied THEN 'access_denied' END
        FROM changed
        """,
        user=user_id,
        denied=as_json(denied),
        now=now,
    )
    await announce(db, [user_id])


async def announce(db: Db, user_ids: list[str]) -> None:
    """Tells every API process, at commit, that these inboxes have changed."""
    if not user_ids:
        return
    # At worst JSON doubles an id's bytes.
    each = _ANNOUNCEMENT_BYTES // (2 * max(len(user_id.encode()) for user_id in user_ids) + 3)
    parts = [{"users": user_ids[start : start + each]} for start in range(0, len(user_ids), each)]
    await _notify(db, parts)


async def announce_event(db: Db, notification_id: UUID) -> None:
    """The same for everyone who has this event."""
    await _notify(db, [{"notification": notification_id}])


async def _notify(db: Db, payloads: object) -> None:
    await db.run(
        "SELECT pg_notify(%(channel)s, part::text) FROM json_array_elements(%(parts)s) part",
        channel=CHANGES_CHANNEL,
        parts=as_json(payloads),
    )
