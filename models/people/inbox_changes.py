"""Tells every API process which inboxes have changed, and hears it there."""

from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

from psycopg import AsyncConnection
from pydantic import BaseModel

from models.db import Db, as_json, in_batches

_CHANNEL = "tocsin_inbox"
# PostgreSQL refuses a notification of 8,000 bytes or more.
_ANNOUNCEMENT_BYTES = 7000

# This connection only reads, so nothing else would show that the network has dropped it.
_KEEPALIVE: dict[str, Any] = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}


class Change(BaseModel):
    users: list[str] = []
    tenant: str | None = None
    everywhere: bool = False
    notification: UUID | None = None
    # A tenant that has been deleted.
    ended: str | None = None


async def announce(db: Db, user_ids: list[str], tenant: str | None) -> None:
    """Tells every API process, at commit, that this tenant's part of these inboxes has changed."""
    await announce_many(db, {tenant: user_ids})


async def announce_many(db: Db, by_tenant: Mapping[str | None, Collection[str]]) -> None:
    parts = []
    for tenant, users in by_tenant.items():
        if ids := list(users):
            # At worst JSON doubles an id's bytes.
            each = _ANNOUNCEMENT_BYTES // (2 * max(len(id_.encode()) for id_ in ids) + 3)
            parts += [{"users": some, "tenant": tenant} for some in in_batches(ids, each)]
    if parts:
        await _notify(db, parts)


async def announce_to_all_streams(db: Db, user_id: str) -> None:
    """For a user who is gone, from every tenant."""
    await _notify(db, [{"users": [user_id], "everywhere": True}])


async def announce_end(db: Db, tenant: str) -> None:
    await _notify(db, [{"ended": tenant}])


async def announce_event(db: Db, notification_id: UUID) -> None:
    """The same for everyone who has this event."""
    await _notify(db, [{"notification": notification_id}])


async def _notify(db: Db, payloads: object) -> None:
    await db.run(
        "SELECT pg_notify(%(channel)s, part::text) FROM json_array_elements(%(parts)s) part",
        channel=_CHANNEL,
        parts=as_json(payloads),
    )


@asynccontextmanager
async def listening(database_url: str) -> AsyncIterator[AsyncIterator[Change]]:
    """Every change from the moment of entering, on a connection outside the pool."""
    async with await AsyncConnection.connect(
        database_url,
        autocommit=True,
        connect_timeout=10,
        application_name="tocsin-listen",
        **_KEEPALIVE,
    ) as connection:
        await connection.execute(f"LISTEN {_CHANNEL}")
        yield (Change.model_validate_json(note.payload) async for note in connection.notifies())


async def holders(
    db: Db, notification_ids: list[UUID], among: list[str]
) -> list[tuple[str, str | None]]:
    """Those of these users who have any of the events in their inbox, with its tenant."""
    return await db.tuples(
        """
        SELECT DISTINCT user_id, tenant FROM receipts
        WHERE notification_id = ANY(%(ids)s) AND inbox_at IS NOT NULL
          AND user_id IN (SELECT json_array_elements_text(%(users)s))
        """,
        ids=notification_ids,
        users=as_json(among),
    )
