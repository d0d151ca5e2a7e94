"""Hears which inboxes have changed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

from psycopg import AsyncConnection
from pydantic import BaseModel

from models.db import Db, as_json
from models.people.inbox import CHANGES_CHANNEL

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
        await connection.execute(f"LISTEN {CHANGES_CHANNEL}")
        yield (Change.model_validate_json(note.payload) async for note in connection.notifies())


async def holders(
    db: Db, notification_ids: list[UUID], among: list[str]
) -> list[tuple[str, str | None]]:
    """Those of these users who have any of the events in their inbox, with its tenant."""
    return await db.tuples(
        """
        SELECT DISTINCT user_id, (SELECT tenant FROM notifications WHERE id = notification_id)
        FROM receipts
        WHERE notification_id = ANY(%(ids)s) AND inbox_at IS NOT NULL
          AND user_id IN (SELECT json_array_elements_text(%(users)s))
        """,
        ids=notification_ids,
        users=as_json(among),
    )
