"""The endpoints that an admin has registered for webhooks."""

from datetime import datetime
from uuid import UUID

from models.db import Db
from models.runs.wakeups import wake
from models.sealed import vault_of
from models.tables.webhooks import WebhookEndpoint
from rules.errors import Conflict, NotFound
from rules.runs import webhooks_run

# Each event is written once for each endpoint, in the transaction that causes it.
MAX_ENDPOINTS = 100


async def create(db: Db, endpoint: WebhookEndpoint) -> None:
    if await db.value("SELECT count(*) FROM webhook_endpoints") >= MAX_ENDPOINTS:
        raise Conflict(f"there can be at most {MAX_ENDPOINTS} endpoints: delete one first")
    seal = vault_of(db).seal
    row = endpoint.model_dump() | {"url": seal(endpoint.url), "secret": seal(endpoint.secret)}
    row["headers"] = endpoint.headers and seal(endpoint.headers)
    await db.insert("webhook_endpoints", ", ".join(row), [row])


async def _select(db: Db, which: str, **params: UUID) -> list[WebhookEndpoint]:
    rows = await db.all(WebhookEndpoint, f"SELECT * FROM webhook_endpoints {which}", **params)
    for row in rows:
        row.url, row.secret = map(vault_of(db).open, (row.url, row.secret))
        row.headers = row.headers and vault_of(db).open(row.headers)
    return rows


async def list_all(db: Db) -> list[WebhookEndpoint]:
    return await _select(db, "ORDER BY id")


async def get(db: Db, endpoint_id: UUID, lock: str = "") -> WebhookEndpoint:
    if found := await _select(db, f"WHERE id = %(id)s {lock}", id=endpoint_id):
        return found[0]
    raise NotFound("there is no webhook endpoint with this id")


async def hold(db: Db, endpoint_id: UUID) -> WebhookEndpoint:
    """Nobody else changes it until the transaction ends."""
    return await get(db, endpoint_id, "FOR NO KEY UPDATE")


async def require_enabled(db: Db, endpoint_id: UUID) -> None:
    if not (await get(db, endpoint_id)).enabled:
        raise Conflict('this endpoint is disabled: change it with {"enabled": true} first')


async def change(
    db: Db,
    endpoint_id: UUID,
    *,
    url: str | None,
    secret: str | None,
    headers: str | None,
    events: list[str] | None,
    description: str | None,
    enabled: bool | None,
) -> WebhookEndpoint:
    """None leaves a value as it is, and empty `headers` removes them."""
    await db.run(
        """
        UPDATE webhook_endpoints SET
            url = coalesce(%(url)s, url), secret = coalesce(%(secret)s, secret),
            headers = nullif(coalesce(%(headers)s, headers), ''),
            events = coalesce(%(events)s, events), enabled = coalesce(%(enabled)s, enabled),
            description = coalesce(%(description)s, description),
            gone_at = CASE WHEN %(enabled)s THEN NULL ELSE gone_at END
        WHERE id = %(id)s
        """,
        id=endpoint_id,
        url=url and vault_of(db).seal(url),
        secret=secret and vault_of(db).seal(secret),
        headers=headers and vault_of(db).seal(headers),
        events=events,
        description=description,
        enabled=enabled,
    )
    endpoint = await get(db, endpoint_id)
    if enabled is not None:
        await wake(db, [webhooks_run(endpoint_id)])
    return endpoint


async def mark_gone(db: Db, endpoint_id: UUID, url: str, now: datetime) -> None:
    """Does nothing if the endpoint has been given another URL meanwhile."""
    found = await _select(db, "WHERE id = %(id)s FOR NO KEY UPDATE", id=endpoint_id)
    if found and found[0].url == url:
        await db.run(
            "UPDATE webhook_endpoints SET enabled = false, gone_at = %(now)s WHERE id = %(id)s",
            id=endpoint_id,
            now=now,
        )


async def delete(db: Db, endpoint_id: UUID) -> None:
    await get(db, endpoint_id)
    await db.run("DELETE FROM webhook_endpoints WHERE id = %(id)s", id=endpoint_id)
    await wake(db, [webhooks_run(endpoint_id)])
