"""The data that an event has for one recipient alone."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from models.db import Db, as_json, in_batches


async def store(db: Db, event_id: UUID, data: Mapping[str, tuple[int, dict[str, Any]]]) -> None:
    for user_ids in in_batches(sorted(data)):
        await db.run(
            "INSERT INTO recipient_data (notification_id, user_id, data)"
            " SELECT %(id)s, key, value FROM json_each(%(data)s)",
            id=event_id,
            data=as_json({user_id: data[user_id][1] for user_id in user_ids}),
        )


async def load(db: Db, pairs: list[tuple[UUID, str]]) -> dict[tuple[UUID, str], dict[str, Any]]:
    """By event and user."""
    if not pairs:
        return {}
    rows = await db.tuples(
        """
        SELECT own.* FROM json_array_elements(%(pairs)s) pair, LATERAL (
            SELECT notification_id, user_id, data FROM recipient_data
            WHERE notification_id = (pair->>0)::uuid AND user_id = pair->>1 LIMIT 1
        ) own
        """,
        pairs=as_json(pairs),
    )
    return {(event_id, user_id): data for event_id, user_id, data in rows}
