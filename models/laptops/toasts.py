"""Toasts, and the line in which they wait for their host."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.runs.wakeups import wake
from models.sealed import TOAST_URL, vault_of
from models.tables.toasts import EndUserNotification
from rules.errors import NotFound
from rules.runs import toast_run
from rules.toasts import WINDOW_LIFETIME

Row = EndUserNotification

# Its workflow has something left to do.
LIVE = """(
    status IN ('pending', 'dispatched') OR wake_at IS NOT NULL OR json_array_length(calls) > 0
)"""

_NEW = (
    "uuid, host_id, kind, payload, expires_at, notification_id, user_id,"
    " next_attempt_at, created_at, updated_at"
)
_CHANGING = """
    payload, status, attempt_count, next_attempt_at, held, execution_id, last_exit_code,
    last_reason, displayed_at, acted_at, action, expires_at, updated_at, revision,
    state, wake_at, calls, item_statuses, noted
"""


def _sealed(db: Db, payload: dict[str, Any]) -> dict[str, Any]:
    return {"payload": TOAST_URL.apply(vault_of(db).seal, payload)}


def _opened(db: Db, row: Row) -> Row:
    row.payload = TOAST_URL.apply(vault_of(db).open, row.payload)
    return row


async def create(db: Db, new: Iterable[dict[str, Any]], now: datetime) -> set[UUID]:
    """Stores them and starts their workflows, but for one whose event the host has yet to show."""
    times = {"next_attempt_at": now, "created_at": now, "updated_at": now}
    created = await db.tuples(
        f"""
        INSERT INTO end_user_notifications ({_NEW})
        SELECT {_NEW} FROM json_populate_recordset(NULL::end_user_notifications, %(rows)s)
        ON CONFLICT DO NOTHING RETURNING uuid, notification_id
        """,
        rows=as_json([row | times | _sealed(db, row["payload"]) for row in new]),
    )
    await wake(db, (toast_run(*row) for row in created))
    return {uuid for uuid, _ in created}


async def has_other(db: Db, uuid: UUID, first: UUID, last: UUID) -> bool:
    query = "SELECT uuid FROM end_user_notifications WHERE uuid BETWEEN %(first)s AND %(last)s"
    return any(found != uuid for (found,) in await db.tuples(query, first=first, last=last))


async def get(db: Db, uuid: UUID, *, lock: bool = False) -> Row:
    query = "SELECT * FROM end_user_notifications WHERE uuid = %(uuid)s"
    if row := await db.one(Row, f"{query} {'FOR NO KEY UPDATE' if lock else ''}", uuid=uuid):
        return _opened(db, row)
    raise NotFound("there is no notification with this uuid")


async def save(db: Db, row: Row) -> None:
    await db.run(
        f"""
        UPDATE end_user_notifications SET ({_CHANGING}) = (
            SELECT {_CHANGING} FROM json_populate_record(NULL::end_user_notifications, %(row)s)
        ) WHERE id = %(id)s
        """,
        id=row.id,
        row=as_json(row.model_dump() | _sealed(db, row.payload)),
    )


_FILTERS = {
    "before": "id < %(before)s",
    "host": "host_id = %(host)s",
    "kind": "kind = %(kind)s",
    "status": "status = %(status)s",
    "owner": "host_id = ANY(ARRAY(SELECT id FROM hosts WHERE owner = %(owner)s))",
}


async def list_page(db: Db, limit: int, **filters: int | str | None) -> list[Row]:
    """Newest first. Only the filters that are given are in the query, so that it has an index."""
    which = " AND ".join(_FILTERS[name] for name, value in filters.items() if value is not None)
    query = f"SELECT * FROM end_user_notifications WHERE {which or 'true'}"
    rows = await db.all(Row, f"{query} ORDER BY id DESC LIMIT %(limit)s", limit=limit, **filters)
    return [_opened(db, row) for row in rows]


async def hostnames(db: Db, host_ids: list[int]) -> dict[int, str]:
    query = "SELECT id, coalesce(nullif(hostname, ''), hardware_uuid) FROM hosts"
    return dict(await db.tuples(f"{query} WHERE id = ANY(%(ids)s)", ids=host_ids))


async def is_turn_of(db: Db, row: Row, now: datetime) -> bool:
    """Whether the host is free, and no older toast is due."""
    return not await db.value(
        """
        SELECT EXISTS (
            SELECT FROM script_executions WHERE host_id = %(host)s AND finished_at IS NULL
        ) OR EXISTS (
            SELECT FROM end_user_notifications
            WHERE host_id = %(host)s AND status = 'pending' AND id < %(id)s
              AND coalesce(next_attempt_at <= %(now)s, true)
        )
        """,
        host=row.host_id,
        id=row.id,
        now=now,
    )


async def pass_turn(db: Db, host_id: int) -> None:
    """If the host is free, wakes the oldest toast that waits for it. The others sleep on."""
    first = await db.tuples(
        """
        SELECT uuid, notification_id FROM end_user_notifications
        WHERE host_id = %(host)s AND status = 'pending' AND next_attempt_at IS NULL AND NOT EXISTS (
            SELECT FROM script_executions WHERE host_id = %(host)s AND finished_at IS NULL
        ) ORDER BY id LIMIT 1
        """,
        host=host_id,
    )
    await wake(db, (toast_run(*row) for row in first))


async def wake_running(db: Db, host_id: int, now: datetime) -> None:
    """Wakes each of the host's toasts whose workflow may be open."""
    rows = await db.tuples(
        f"""
        SELECT uuid, notification_id FROM end_user_notifications
        WHERE host_id = %(host)s AND ({LIVE} OR updated_at > %(recently)s)
        """,
        host=host_id,
        recently=now - WINDOW_LIFETIME,
    )
    await wake(db, (toast_run(*row) for row in rows))
