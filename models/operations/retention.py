"""Removes old rows that nothing waits for.

Each sweep walks one table's primary key a page at a time, so it passes over what it must keep.
Every statement commits by itself. After each, a sweep yields the place from which to go on.
"""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from models.db import Db
from models.laptops.toasts import LIVE
from rules.ids import first_id_at

PAGE = 500
# Of one event's receipts, items or timeline, which can be millions.
BATCH = 2000


@dataclass(frozen=True, slots=True)
class Removed:
    table: str
    rows: int
    after: str | None


@dataclass(frozen=True, slots=True)
class Sweep:
    table: str
    # Which of a page's rows, as `t`, may go.
    expired: str
    # Where ids are serial numbers, the column with the row's age. Other ids tell their own.
    born: str | None = None
    # The rows that go first, by table and the column that holds the id.
    parts: tuple[tuple[str, str], ...] = ()
    # The table stays small, and is swept in one statement.
    small: bool = False


# In an order that lets each sweep free the rows of the later ones.
SWEEPS = (
    Sweep(
        "end_user_notifications",
        f"""
        updated_at < %(cutoff)s AND NOT {LIVE}
        AND NOT (status = 'displayed' AND coalesce(expires_at > %(now)s, false))
        AND NOT EXISTS (
            SELECT FROM script_executions WHERE toast_uuid = t.uuid AND finished_at IS NULL
        )
        AND NOT EXISTS (SELECT FROM notifications WHERE id = t.notification_id AND step IS NOT NULL)
        """,
        born="created_at",
    ),
    Sweep("host_activities", "created_at < %(cutoff)s", born="created_at"),
    Sweep(
        "notifications",
        """
        step IS NULL AND greatest(starts_at, deadline) < %(cutoff)s
        AND NOT EXISTS (
            SELECT FROM receipts WHERE notification_id = t.id
              AND snoozed_until IS NOT NULL AND left_out IS NULL OFFSET 0
        )
        AND NOT EXISTS (SELECT FROM deliveries WHERE runner_id = t.id OFFSET 0)
        AND NOT EXISTS (SELECT FROM end_user_notifications WHERE notification_id = t.id OFFSET 0)
        AND NOT EXISTS (
            SELECT FROM email_items i WHERE notification_id = t.id AND dropped IS NULL AND (
                (SELECT runner_id IS NOT NULL FROM deliveries WHERE id = i.delivery_id)
                OR (SELECT claimed_at IS NULL FROM digests WHERE id = i.digest_id)
            ) OFFSET 0
        )
        AND NOT EXISTS (
            SELECT FROM timeline WHERE notification_id = t.id AND at >= %(cutoff)s
              AND event IN ('added', 'sent', 'counted', 'failed', 'snooze_ended') OFFSET 0
        )
        """,
        parts=(
            ("email_items", "notification_id"),
            ("receipts", "notification_id"),
            ("timeline", "notification_id"),
            ("recipient_data", "notification_id"),
            ("guests", "notification_id"),
        ),
    ),
    Sweep(
        "deliveries",
        """
        runner_id IS NULL AND greatest(created_at, sent_at) < %(cutoff)s
        AND NOT EXISTS (SELECT FROM email_items WHERE delivery_id = t.id OFFSET 0)
        """,
        parts=(("messages", "id"),),
    ),
    Sweep(
        "digests",
        # One that was sent ahead of its day keeps its key until the period is well over.
        """
        claimed_at < %(cutoff)s AND key_date < %(cutoff)s::date
        AND NOT EXISTS (SELECT FROM email_items WHERE digest_id = t.id OFFSET 0)
        AND NOT EXISTS (SELECT FROM deliveries WHERE key = t.key COLLATE "C" OFFSET 0)
        """,
    ),
    Sweep(
        "type_versions",
        """
        id NOT IN (SELECT version_id FROM types)
        AND NOT EXISTS (SELECT FROM notifications WHERE version_id = t.id OFFSET 0)
        """,
    ),
    Sweep(
        "layout_versions",
        """
        id NOT IN (SELECT version_id FROM layouts)
        AND NOT EXISTS (SELECT FROM notifications WHERE layout_id = t.id OFFSET 0)
        """,
    ),
    Sweep(
        "webhook_messages",
        "status <> 'pending' AND coalesce((attempts->-1->>'at')::timestamptz < %(cutoff)s, true)",
    ),
    Sweep("audit_log", "at < %(cutoff)s", born="at"),
    Sweep(
        "deleted_users",
        # The hour covers an event that was being stored during the deletion.
        """
        at < %(now)s - interval '1 hour'
        AND at < coalesce((SELECT min(stored_at) FROM notifications WHERE step = 0), 'infinity')
        """,
        small=True,
    ),
    Sweep(
        "guests",
        "notification_id IS NULL AND NOT EXISTS (SELECT FROM deliveries WHERE user_id = t.id)",
        small=True,
    ),
    Sweep("access_failures", "last_at < %(cutoff)s", small=True),
    Sweep("console_sessions", "expires_at < %(now)s", small=True),
    Sweep(
        "delivery_counts",
        # Only the sum of an hour's shares means anything, so they go together.
        """
        (hour, state) IN (
            SELECT hour, state FROM delivery_counts WHERE hour < %(cutoff)s
            GROUP BY hour, state HAVING sum(count) = 0
        )
        """,
        small=True,
    ),
)


async def walk(
    db: Db, sweep: Sweep, after: str | None, cutoff: datetime, now: datetime
) -> AsyncIterator[Removed]:
    times = {"cutoff": cutoff, "now": now}
    if sweep.small:
        rows = await db.run(f"DELETE FROM {sweep.table} t WHERE {sweep.expired}", **times)
        yield Removed(sweep.table, rows, None)
        return
    expired = f"{sweep.table} t WHERE id = ANY(%(ids)s) AND {sweep.expired}"
    while page := await _page(db, sweep, after, cutoff):
        ids = await db.values(f"SELECT id FROM {expired}", ids=page, **times)
        for table, column in sweep.parts:
            while rows := await _remove_batch(db, table, column, ids):
                yield Removed(table, rows, after)
        # Asked again, since an operator may have retried one of them meanwhile.
        rows = await db.run(f"DELETE FROM {expired}", ids=ids, **times)
        after = str(page[-1])
        yield Removed(sweep.table, rows, after)


async def _page(db: Db, sweep: Sweep, after: str | None, cutoff: datetime) -> list[Any]:
    """Empty once the walk has come to rows that are all too young."""
    rows = await db.tuples(
        f"""
        SELECT id, {f"{sweep.born} < %(cutoff)s" if sweep.born else "id < %(young)s"}
        FROM {sweep.table} {"WHERE id > %(after)s" if after else ""} ORDER BY id LIMIT {PAGE}
        """,
        after=after,
        cutoff=cutoff,
        young=first_id_at(cutoff),
    )
    return [id_ for id_, is_old in rows if is_old]


async def _remove_batch(db: Db, table: str, column: str, ids: list[Any]) -> int:
    return await db.run(
        f"""
        DELETE FROM {table} WHERE ctid = ANY(ARRAY(
            SELECT part.ctid FROM unnest(%(ids)s::uuid[]) AS owner(id), LATERAL (
                SELECT ctid FROM {table} WHERE {column} = owner.id ORDER BY {column} LIMIT {BATCH}
            ) part LIMIT {BATCH}
        ))
        """,
        ids=ids,
    )
