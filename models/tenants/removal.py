"""Removes a tenant and all that is its own, a few rows at a time, while work goes on.

`begin` marks it. From then on it takes no event and no choice, its tokens are dead, and every
type is disabled in it. Work that had read its rows before may still add some, but only while it
holds a row that is removed here. So the tenant itself goes when a whole round finds nothing.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

from models.db import Db
from models.events.overdue import OWED
from models.laptops import event_toasts
from models.people import channel_subscriptions, inbox_changes
from models.runs.wakeups import wake
from rules.errors import Conflict, NotFound
from rules.retries import Runner
from rules.runs import delivery_run, digest_run, notification_run

EVENTS = 100
ROWS = 1000

# The timeline comes after the rows whose changes add to it.
_PARTS = ("email_items", "receipts", "timeline", "recipient_data", "guests", "exclusions")
_OWN = "tenant = %(tenant)s"


class StillSending(Conflict):
    """A worker has one of its messages in hand."""


async def begin(db: Db, tenant: str) -> bool:
    """False if it had begun before. It waits for whatever is being posted or chosen."""
    query = "SELECT deleted FROM tenants WHERE id = %(tenant)s FOR UPDATE"
    if (had_begun := await db.value(query, tenant=tenant)) is None:
        raise NotFound("there is no tenant with this id", "tenant")
    await db.run("UPDATE tenants SET deleted = true WHERE id = %(tenant)s", tenant=tenant)
    await inbox_changes.announce_end(db, tenant)
    return not had_begun


async def unfinished(db: Db) -> list[str]:
    return await db.values("SELECT id FROM tenants WHERE deleted ORDER BY id")


async def go_on(db: Db, tenant: str, now: datetime) -> bool:
    """One short transaction's worth. False once the tenant is gone."""
    # Two who remove it take turns, and neither touches a new tenant with its id.
    query = "SELECT FROM tenants WHERE id = %(tenant)s AND deleted FOR NO KEY UPDATE"
    if not await db.run(query, tenant=tenant):
        return False
    # Until a table's statistics have caught up with a fan-out, the planner would scan all of it.
    await db.run("SET LOCAL enable_seqscan = off")
    if (
        await _digests(db, tenant)
        or await _deliveries(db, tenant)
        or await _events(db, tenant, now)
        or await channel_subscriptions.leave_tenant(db, tenant, ROWS)
    ):
        return True
    for table in ("preferences", "general_preferences", "mutes", "webhook_messages"):
        if await _remove(db, table, _OWN, tenant=tenant):
            return True
    await db.run("DELETE FROM tenants WHERE id = %(tenant)s", tenant=tenant)
    return False


async def _remove(db: Db, table: str, which: str, back: str = "1", **params: Any) -> list[Any]:
    """Some of the rows, and none only if none is left."""
    # Locked first and apart, since a row that someone changes meanwhile moves.
    query = f"SELECT ctid::text FROM {table} WHERE {which} LIMIT {ROWS} FOR UPDATE"
    if not (places := await db.values(query, **params)):
        return []
    query = f"DELETE FROM {table} WHERE ctid = ANY(%(places)s::tid[]) RETURNING {back}"
    return await db.tuples(query, places=places)


async def _digests(db: Db, tenant: str) -> bool:
    gone = await _remove(db, "digests", _OWN, "id, key, user_id, claimed_at", tenant=tenant)
    # They find no row, and end.
    await wake(db, (digest_run(*row) for *row, claimed_at in gone if not claimed_at))
    return bool(gone)


async def _deliveries(db: Db, tenant: str) -> bool:
    gone = await db.tuples(
        f"""
        DELETE FROM deliveries WHERE id = ANY(ARRAY(
            SELECT id FROM deliveries
            WHERE {_OWN} AND coalesce(leased_until <= clock_timestamp(), true)
            ORDER BY id LIMIT {ROWS} FOR UPDATE SKIP LOCKED
        )) RETURNING id, key, user_id, notification_id, runner
        """,
        tenant=tenant,
    )
    if not gone:
        if await db.run(f"SELECT FROM deliveries WHERE {_OWN} ORDER BY id LIMIT 1", tenant=tenant):
            raise StillSending(
                "the tenant is closed, but one of its messages is being sent: repeat this to finish"
            )
        return False
    await db.run("DELETE FROM messages WHERE id = ANY(%(ids)s)", ids=[row[0] for row in gone])
    await wake(db, (delivery_run(*row) for *row, runner in gone if runner == Runner.DELIVERY))
    return True


async def _events(db: Db, tenant: str, now: datetime) -> bool:
    query = f"SELECT id FROM notifications WHERE {_OWN} ORDER BY id LIMIT {EVENTS}"
    if not (ids := await db.values(query, tenant=tenant)):
        return False
    if not (await _stop(db, ids, now) or await _toasts(db, ids) or await _parts(db, tenant, ids)):
        await db.run("DELETE FROM notifications WHERE id = ANY(%(ids)s)", ids=ids)
    return True


async def _stop(db: Db, ids: list[UUID], now: datetime) -> bool:
    """It waits for a page of a fan-out that is being stored, and no other follows."""
    standing = await db.tuples(
        f"""
        SELECT id, type, step IS NOT NULL OR {OWED} FROM notifications n
        WHERE id = ANY(%(ids)s) AND withdrawn_at IS NULL ORDER BY id FOR NO KEY UPDATE
        """,
        ids=ids,
    )
    query = "UPDATE notifications SET withdrawn_at = %(now)s, step = NULL WHERE id = ANY(%(ids)s)"
    await db.run(query, ids=[row[0] for row in standing], now=now)
    await wake(db, (notification_run(*row) for *row, has_timer in standing if has_timer))
    return bool(standing)


async def _toasts(db: Db, ids: list[UUID]) -> bool:
    query = (
        f"SELECT id FROM end_user_notifications WHERE notification_id = ANY(%(ids)s) LIMIT {EVENTS}"
    )
    if some := await db.values(query, ids=ids):
        await wake(db, (await event_toasts.remove(db, "id = ANY(%(ids)s)", ids=some))[1])
    return bool(some)


async def _parts(db: Db, tenant: str, ids: list[UUID]) -> bool:
    for table in _PARTS:
        whose = "user_id" if table == "receipts" else "NULL"
        if gone := await _remove(db, table, "notification_id = ANY(%(ids)s)", whose, ids=ids):
            await inbox_changes.announce(
                db, list({user_id for (user_id,) in gone if user_id}), tenant
            )
            return True
    return False
