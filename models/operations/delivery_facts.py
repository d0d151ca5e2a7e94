"""What the console says of deliveries, beyond the records that the API gives."""

from dataclasses import dataclass
from uuid import UUID

from models.db import Db
from models.delivery.deliveries import RETRIABLE
from models.operations.overview import COUNT_UP_TO


@dataclass(frozen=True, slots=True)
class Facts:
    id: UUID
    transactional: bool
    retriable: bool
    # None if it is for a user.
    guest_address: str | None


async def of(db: Db, delivery_ids: list[UUID]) -> dict[UUID, Facts]:
    query = f"""
        SELECT id, transactional, {RETRIABLE} AS retriable,
               (SELECT email FROM guests WHERE id = d.user_id) AS guest_address
        FROM deliveries d WHERE id = ANY(%(ids)s)
    """
    return {facts.id: facts for facts in await db.all(Facts, query, ids=delivery_ids)}


async def is_wiped(db: Db, delivery_id: UUID) -> bool:
    query = "SELECT concat(subject, text, html, payload) = '' FROM messages WHERE id = %(id)s"
    return bool(await db.value(query, id=delivery_id))


async def count_retriable(db: Db, user_id: str | None) -> int:
    """Up to the bound."""
    count: int = await db.value(
        f"""
        SELECT count(*) FROM (
            SELECT FROM deliveries WHERE {RETRIABLE} {"AND user_id = %(user)s" if user_id else ""}
            ORDER BY id DESC LIMIT %(limit)s
        ) bounded
        """,
        user=user_id,
        limit=COUNT_UP_TO + 1,
    )
    return count
