"""Queued webhooks: what is due, how each attempt went, and sending one again."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.hooks import webhook_endpoints
from models.runs.wakeups import wake
from models.sealed import vault_of
from rules.errors import NotFound
from rules.runs import webhooks_run
from rules.webhooks import MessageStatus

_MESSAGES = """
    SELECT m.id, m.endpoint_id, m.runner_id, coalesce(m.url, e.url) AS url, e.secret, e.headers,
           m.type, m.body, m.status, m.failures, m.attempts, m.next_attempt_at, m.created_at
    FROM webhook_messages m LEFT JOIN webhook_endpoints e ON e.id = m.endpoint_id
"""
_OWED = """
    runner_id = %(runner)s AND status = 'pending'
    AND NOT EXISTS (SELECT FROM webhook_endpoints WHERE id = %(runner)s AND NOT enabled)
"""


@dataclass(slots=True)
class DueWebhook:
    id: UUID
    endpoint_id: UUID | None
    runner_id: UUID
    url: str
    # None for a one-off URL.
    secret: str | None
    # A JSON object, if its endpoint has any.
    headers: str | None
    type: str
    body: str
    status: str
    failures: int
    attempts: list[dict[str, Any]]
    next_attempt_at: datetime | None
    created_at: datetime


@dataclass(slots=True)
class WebhookAttempt:
    at: datetime
    status_code: int | None
    error: str | None
    milliseconds: int


@dataclass(slots=True)
class WebhookEnding:
    id: UUID
    attempt: WebhookAttempt
    status: MessageStatus
    next_attempt_at: datetime | None


async def _select(db: Db, which: str, **params: Any) -> list[DueWebhook]:
    messages = await db.all(DueWebhook, f"{_MESSAGES} {which}", **params)
    # Most share one endpoint.
    opened = cache(vault_of(db).open)
    for message in messages:
        message.url, message.secret = opened(message.url), message.secret and opened(message.secret)
        message.headers = message.headers and opened(message.headers)
    return messages


async def due(db: Db, runner_id: UUID, now: datetime, limit: int) -> list[DueWebhook]:
    return await _select(
        db,
        f"WHERE {_OWED} AND next_attempt_at <= %(now)s ORDER BY next_attempt_at LIMIT %(limit)s",
        runner=runner_id,
        now=now,
        limit=limit,
    )


async def next_due(db: Db, runner_id: UUID) -> datetime | None:
    at: datetime | None = await db.value(
        f"SELECT min(next_attempt_at) FROM webhook_messages WHERE {_OWED}", runner=runner_id
    )
    return at


async def record(db: Db, outcomes: list[WebhookEnding]) -> None:
    await db.run(
        """
        UPDATE webhook_messages m SET
            status = o.status, next_attempt_at = o.next_attempt_at,
            failures = failures + (o.status <> 'delivered')::int,
            attempts = (attempts::jsonb || o.attempt)::json
        FROM json_to_recordset(%(outcomes)s) AS o(
            id uuid, attempt jsonb, status text, next_attempt_at timestamptz
        ) WHERE m.id = o.id
        """,
        outcomes=as_json(outcomes),
    )


async def get(db: Db, message_id: UUID) -> DueWebhook:
    if found := await _select(db, "WHERE m.id = %(id)s", id=message_id):
        return found[0]
    raise NotFound("there is no webhook message with this id")


async def list_page(
    db: Db,
    *,
    endpoint_id: UUID | None,
    status: str | None,
    event_type: str | None,
    before: UUID | None,
    limit: int,
) -> list[DueWebhook]:
    return await _select(
        db,
        """
        WHERE (%(endpoint)s::uuid IS NULL OR m.endpoint_id = %(endpoint)s)
          AND (%(status)s::text IS NULL OR m.status = %(status)s)
          AND (%(type)s::text IS NULL OR m.type = %(type)s)
          AND (%(before)s::uuid IS NULL OR m.id < %(before)s)
        ORDER BY m.id DESC LIMIT %(limit)s
        """,
        endpoint=endpoint_id,
        status=status,
        type=event_type,
        before=before,
        limit=limit,
    )


async def resend(db: Db, message_id: UUID, now: datetime) -> DueWebhook:
    """At once, and with all its retries ahead of it again."""
    message = await get(db, message_id)
    if message.endpoint_id:
        await webhook_endpoints.require_enabled(db, message.endpoint_id)
    await db.run(
        """
        UPDATE webhook_messages SET status = 'pending', failures = 0, next_attempt_at = %(now)s
        WHERE id = %(id)s
        """,
        id=message_id,
        now=now,
    )
    await wake(db, [webhooks_run(message.runner_id)])
    return await get(db, message_id)
