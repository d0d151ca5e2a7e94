"""Messages as they were written before their first attempt."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from models.db import Db, as_json

_CONTENT = "subject, text, payload, sender, html, headers, units"
# SQL for the table as anyone but a provider may read it: a transactional message is blank.
SHOWN = """(
    SELECT id, idempotency_key, recipient, date, sender, units,
           coalesce(subject, '') AS subject, coalesce(text, '') AS text, payload,
           coalesce(html, '') AS html, coalesce(headers, '{}') AS headers
    FROM (SELECT id, idempotency_key, recipient, date, sender, units FROM messages) envelope
    LEFT JOIN LATERAL (
        SELECT subject, text, payload, html, headers FROM messages
        WHERE id = envelope.id AND NOT (SELECT transactional FROM deliveries WHERE id = envelope.id)
        LIMIT 1
    ) content ON true
)"""


async def store(db: Db, messages: Sequence[Any]) -> None:
    """Takes values with the fields of `channels.sending.Message`."""
    if not messages:
        return
    rows = [
        {
            "id": m.id,
            "idempotency_key": m.idempotency_key,
            "recipient": m.to,
            "date": m.date,
            "subject": m.content.subject,
            "payload": m.content.payload,
            "sender": m.content.sender,
            "headers": m.content.headers,
            "units": m.content.units,
        }
        for m in messages
    ]
    # The bodies go as they are: to escape and parse them as JSON would cost more than all the rest.
    await db.run(
        """
        INSERT INTO messages (
            id, idempotency_key, recipient, date, subject, payload, sender, headers, units,
            text, html
        ) SELECT * FROM ROWS FROM (
            json_to_recordset(%(rows)s) AS (
                id uuid, idempotency_key text, recipient text, date timestamptz, subject text,
                payload json, sender text, headers json, units int
            ),
            unnest(%(texts)b::text[]), unnest(%(htmls)b::text[])
        )
        """,
        rows=as_json(rows),
        texts=[message.content.text for message in messages],
        htmls=[message.content.html for message in messages],
    )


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
