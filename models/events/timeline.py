"""Each decision about an event and a user, with its reason."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db


@dataclass(slots=True)
class Entry:
    notification_id: UUID
    user_id: str | None
    at: datetime
    channel: str | None
    event: str
    reason: str | None = None
    detail: str | None = None
    id: int = 0


async def add(db: Db, entries: Iterable[Entry]) -> None:
    await db.insert(
        "timeline", "notification_id, user_id, at, channel, event, reason, detail", entries
    )


async def add_once(db: Db, entry: Entry) -> None:
    """For a wait that the whole event repeats: it is noted the first time only."""
    noted = await db.value(
        """
        SELECT true FROM timeline
        WHERE notification_id = %(id)s AND user_id IS NULL AND reason = %(reason)s LIMIT 1
        """,
        id=entry.notification_id,
        reason=entry.reason,
    )
    if not noted:
        await add(db, [entry])


async def add_for_deliveries(
    db: Db, ids: list[UUID], at: datetime, event: str, reason: str, detail: str | None = None
) -> None:
    """One entry for each event that these emails carry."""
    if ids:
        await db.run(
            """
            INSERT INTO timeline (notification_id, user_id, at, channel, event, reason, detail)
            SELECT notification_id, user_id, %(at)s, channel, %(event)s, %(reason)s, %(detail)s
            FROM email_items WHERE delivery_id = ANY(%(ids)s) AND dropped IS NULL
            """,
            ids=ids,
            at=at,
            event=event,
            reason=reason,
            detail=detail,
        )


async def of_user(
    db: Db, notification_id: UUID, user_id: str, after: int = 0, limit: int = 1000
) -> list[Entry]:
    """Their own entries, and those that concern everyone."""
    return await db.all(
        Entry,
        """
        SELECT * FROM (
            SELECT * FROM timeline WHERE notification_id = %(id)s AND user_id = %(user)s
            UNION ALL
            SELECT * FROM timeline WHERE notification_id = %(id)s AND user_id IS NULL
        ) entries WHERE id > %(after)s ORDER BY id LIMIT %(limit)s
        """,
        id=notification_id,
        user=user_id,
        after=after,
        limit=limit,
    )


async def of_everyone(db: Db, notification_id: UUID, after: int, limit: int) -> list[Entry]:
    """The event's own entries, then user by user. `after` is the id of the last entry seen."""
    return await db.all(
        Entry,
        """
        WITH last AS (SELECT coalesce((SELECT user_id FROM timeline WHERE id = %(after)s), '') name)
        SELECT * FROM (
            (SELECT * FROM timeline
             WHERE notification_id = %(id)s AND user_id IS NULL AND id > %(after)s
               AND (SELECT name FROM last) = '')
            UNION ALL
            (SELECT * FROM timeline
             WHERE notification_id = %(id)s
               AND (user_id, id) > ((SELECT name FROM last), %(after)s)
             ORDER BY user_id, id LIMIT %(limit)s)
        ) entries ORDER BY user_id NULLS FIRST, id LIMIT %(limit)s
        """,
        id=notification_id,
        after=after,
        limit=limit,
    )


async def events_of_user(
    db: Db, user_id: str, before: UUID | None, limit: int, tenant: str | None = None
) -> list[UUID]:
    """The newest events that anything was decided about for this user."""
    of_tenant = "AND notification_id IN (SELECT id FROM notifications WHERE tenant = %(tenant)s)"
    return await db.values(
        f"""
        SELECT DISTINCT notification_id FROM timeline
        WHERE user_id = %(user)s AND (%(before)s::uuid IS NULL OR notification_id < %(before)s)
        {of_tenant if tenant else ""} ORDER BY notification_id DESC LIMIT %(limit)s
        """,
        tenant=tenant,
        user=user_id,
        before=before,
        limit=limit,
    )
