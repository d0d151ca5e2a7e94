"""The content of transactional events: kept apart while it is needed, and then wiped."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from models.db import Db, in_batches
from rules.events import Event

_FIELDS = ("data", "url", "reply_to", "headers")


async def store(db: Db, event: Event) -> None:
    row = {"notification_id": event.id} | {name: getattr(event, name) for name in _FIELDS}
    await db.insert("hidden_contents", ", ".join(row), [row])


async def pin_addresses(db: Db, event_id: UUID, profiles: Mapping[str, dict[str, Any]]) -> None:
    """A code for one address must not follow its user to the next."""
    for ids in in_batches(sorted(id_ for id_ in profiles if profiles[id_].get("email"))):
        shared = {"notification_id": event_id, "data": {}}
        await db.insert(
            "recipient_data",
            "notification_id, user_id, data, email",
            (shared | {"user_id": id_, "email": profiles[id_]["email"]} for id_ in ids),
            "ON CONFLICT (notification_id, user_id) DO UPDATE SET email = excluded.email",
        )


async def revealed(db: Db, events: Mapping[UUID, Event]) -> dict[UUID, Event]:
    """Only for the writer of a transactional delivery. One that is wiped stays as it is."""
    found = dict(events)
    if ids := [event.id for event in events.values() if event.hidden]:
        for event_id, *content in await db.tuples(
            f"SELECT notification_id, {', '.join(_FIELDS)} FROM hidden_contents"
            " WHERE notification_id = ANY(%(ids)s)",
            ids=ids,
        ):
            fields = dict(zip(_FIELDS, content, strict=True))
            found[event_id] = replace(found[event_id], **fields, hidden=False)
    return found


async def unwiped_of_type(db: Db, type_key: str) -> int:
    count: int = await db.value(
        """
        SELECT count(*) FROM hidden_contents h
        WHERE (SELECT type FROM notifications WHERE id = h.notification_id) = %(type)s
        """,
        type=type_key,
    )
    return count


async def is_kept(db: Db, event_id: UUID) -> bool:
    query = "SELECT true FROM hidden_contents WHERE notification_id = %(id)s"
    return bool(await db.value(query, id=event_id))


async def wipe_messages(db: Db, delivery_ids: list[UUID]) -> None:
    """Of those that are transactional and have ended. The address stays, for a later bounce."""
    if delivery_ids:
        await db.run(
            """
            UPDATE messages SET subject = '', text = '', html = '', headers = '{}', payload = NULL
            WHERE id = ANY(ARRAY(
                SELECT wanted.id FROM unnest(%(ids)s::uuid[]) AS wanted(id) WHERE (
                    SELECT transactional AND runner IS NULL FROM deliveries WHERE id = wanted.id
                )
            ))
            """,
            ids=delivery_ids,
        )


async def wipe_events(db: Db, event_ids: Iterable[UUID | None], now: datetime) -> None:
    """Those that nothing more can be sent for. Call it last in a transaction that may end one."""
    if not (ids := list(set(filter(None, event_ids)))):
        return
    # Of two transactions that each end one of the last deliveries, the second then sees both.
    kept = await db.values(
        """
        SELECT notification_id FROM hidden_contents WHERE notification_id = ANY(%(ids)s)
        ORDER BY notification_id FOR UPDATE
        """,
        ids=ids,
    )
    ended = kept and await db.values(
        """
        DELETE FROM hidden_contents h WHERE notification_id = ANY(%(ids)s)
          AND (SELECT step IS NULL OR expires_at <= %(now)s FROM notifications
               WHERE id = h.notification_id)
          AND NOT EXISTS (
              SELECT FROM deliveries WHERE notification_id = h.notification_id
                AND transactional AND runner IS NOT NULL ORDER BY notification_id OFFSET 0
          )
        RETURNING notification_id
        """,
        ids=kept,
        now=now,
    )
    if ended:
        await db.run(
            """
            WITH files AS (DELETE FROM attachments WHERE notification_id = ANY(%(ids)s))
            DELETE FROM recipient_data WHERE notification_id = ANY(%(ids)s)
            """,
            ids=ended,
        )
