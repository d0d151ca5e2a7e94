"""Messages as they were written before their first attempt."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from models.db import Db

_CONTENT = "subject, text, payload, sender, html, headers"
# SQL for the table as anyone but a provider may read it: a transactional message is blank.
SHOWN = """(
    SELECT id, idempotency_key, recipient, date, sender,
           coalesce(subject, '') AS subject, coalesce(text, '') AS text, payload,
           coalesce(html, '') AS html, coalesce(headers, '{}') AS headers
    FROM (SELECT id, idempotency_key, recipient, date, sender FROM messages) envelope
    LEFT JOIN LATERAL (
        SELECT subject, text, payload, html, headers FROM messages
        WHERE id = envelope.id AND NOT (SELECT transactional FROM deliveries WHERE id = envelope.id)
        LIMIT 1
    ) content ON true
)"""


async def store(db: Db, messages: Iterable[Any]) -> None:
    """Takes values with the fields of `channels.sending.Message`."""
    rows = [
        {
            "id": m.id,
            "idempotency_key": m.idempotency_key,
            "recipient": m.to,
            "date": m.date,
            "subject": m.content.subject,
            "text": m.content.text,
            "payload": m.content.payload,
            "sender": m.content.sender,
            "html": m.content.html,
            "headers": m.content.headers,
        }
        for m in messages
    ]
    await db.insert("messages", f"id, idempotency_key, recipient, date, {_CONTENT}", rows)


async def load(db: Db, delivery_ids: list[UUID]) -> list[tuple[Any, ...]]:
    """Each with those fields in their order, and then its content's."""
    if not delivery_ids:
        return []
    return await db.tuples(
        f"SELECT id, idempotency_key, recipient, date, {_CONTENT} FROM messages"
        " WHERE id = ANY(%(ids)s)",
        ids=delivery_ids,
    )


async def shown(db: Db, delivery_id: UUID) -> tuple[Any, ...] | None:
    """The same, for anyone but its recipient."""
    query = (
        f"SELECT id, idempotency_key, recipient, date, {_CONTENT} FROM {SHOWN} m WHERE id = %(id)s"
    )
    return next(iter(await db.tuples(query, id=delivery_id)), None)


async def subjects(db: Db, delivery_ids: list[UUID]) -> dict[UUID, str]:
    query = f"SELECT id, subject FROM {SHOWN} m WHERE id = ANY(%(ids)s)"
    return dict(await db.tuples(query, ids=delivery_ids))
