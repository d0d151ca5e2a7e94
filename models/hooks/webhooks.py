"""Queues webhooks in the caller's transaction, so one goes if and only if its fact is stored.

`data` is sent as it is: give ids, never addresses.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from models.db import Db, as_json
from models.runs.wakeups import wake
from models.sealed import vault_of
from rules.ids import new_id
from rules.runs import webhooks_run
from rules.webhooks import subscriptions_to

Data = Mapping[str, Any]


async def emit(db: Db, event_type: str, data: Data, now: datetime) -> None:
    """To every endpoint that has asked for this type."""
    await emit_many(db, event_type, [data], now)


async def emit_many(db: Db, event_type: str, events: Iterable[Data], now: datetime) -> None:
    """`events` is read only if an endpoint wants the type, so a generator may do costly work."""
    if events == []:
        return
    # The lock keeps an endpoint's deletion from failing the caller's transaction.
    endpoints = await db.values(
        "SELECT id FROM webhook_endpoints WHERE enabled AND events && %(names)s FOR KEY SHARE",
        names=subscriptions_to(event_type),
    )
    if endpoints:
        await _queue(
            db, [_message(id_, None, event_type, data, now) for data in events for id_ in endpoints]
        )


async def send_to(db: Db, url: str, event_type: str, data: Data, now: datetime) -> None:
    """To a URL that an admin gave for one use. The installation's secret signs it."""
    # URLs that differ only in their query are one receiver, and share a workflow.
    runner_id = uuid5(NAMESPACE_URL, url.partition("?")[0])
    await _queue(db, [_message(runner_id, vault_of(db).seal(url), event_type, data, now)])


async def send_test(db: Db, endpoint_id: UUID, now: datetime) -> UUID:
    message = _message(endpoint_id, None, "webhook.test", {"endpoint_id": endpoint_id}, now)
    await _queue(db, [message])
    message_id: UUID = message["id"]
    return message_id


def _message(runner_id: UUID, url: str | None, event_type: str, data: Data, now: datetime) -> Data:
    return {
        "id": new_id(),
        "endpoint_id": None if url else runner_id,
        "url": url,
        "runner_id": runner_id,
        "type": event_type,
        "body": as_json({"type": event_type, "timestamp": now, "data": data}),
        "attempts": [],
        # The caller's workflow has a clock of its own, which may be ahead of the sender's.
        "next_attempt_at": min(now, datetime.now(UTC)),
        "created_at": now,
        # A toast kind's own data may have anything under this name.
        "tenant": tenant
        if isinstance(tenant := data.get("tenant"), str) and len(tenant) <= 100
        else None,
    }


async def _queue(db: Db, messages: list[Data]) -> None:
    if messages:
        await db.insert("webhook_messages", ", ".join(messages[0]), messages)
        await wake(db, map(webhooks_run, {message["runner_id"] for message in messages}))
