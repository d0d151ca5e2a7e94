"""Emails as they were written before their first attempt."""

from uuid import UUID

from models.db import Db
from models.tables.email import Message

_COLUMNS = "id, idempotency_key, sender, recipient, subject, html, text, headers, date"


async def store(db: Db, rows: list[dict[str, object]]) -> None:
    await db.insert("messages", _COLUMNS, rows)


async def load(db: Db, delivery_ids: list[UUID]) -> dict[UUID, Message]:
    if not delivery_ids:
        return {}
    rows = await db.all(Message, "SELECT * FROM messages WHERE id = ANY(%(ids)s)", ids=delivery_ids)
    return {row.id: row for row in rows}
