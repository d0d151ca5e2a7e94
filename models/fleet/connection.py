"""What every process knows of the Fleet server: whether it works, and whose turn it is to ask."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from models.db import Database, Db
from rules.fleet import REQUESTS_A_SECOND


@dataclass(frozen=True, slots=True)
class Standing:
    synced_at: datetime | None
    sync_failing_since: datetime | None
    sync_error: str | None
    held_since: datetime | None
    error: str | None
    retry_at: datetime | None
    # Scripts that are still to be queued, to end, or to be cancelled.
    scripts: int
    # Not one that waits for an offline host: no try could show that the cause is mended.
    refused: int
    refusal: str | None


async def standing(db: Db) -> Standing:
    [found] = await db.all(
        Standing,
        """
        SELECT synced_at, sync_failing_since, sync_error, held_since, error, retry_at, counted.*
        FROM (
            SELECT count(*) AS scripts, count(refusal) FILTER (WHERE is_tried) AS refused,
                   max(refusal) FILTER (WHERE is_tried) AS refusal
            FROM fleet_scripts LEFT JOIN hosts ON fleet_id = fleet_host_id,
                 LATERAL (SELECT online_in_fleet OR posted_at IS NOT NULL AS is_tried) tried
        ) counted LEFT JOIN fleet_connection ON true
        """,
    )
    return found


async def wait_for_turn(database: Database) -> None:
    async with database.connect() as db:
        wait: timedelta = await db.value(
            """
            INSERT INTO fleet_connection AS c (next_request_at) VALUES (clock_timestamp() + %(gap)s)
            ON CONFLICT (id) DO UPDATE
            SET next_request_at = greatest(c.next_request_at, clock_timestamp()) + %(gap)s
            RETURNING next_request_at - %(gap)s - clock_timestamp()
            """,
            gap=timedelta(seconds=1) / REQUESTS_A_SECOND,
        )
    await asyncio.sleep(wait.total_seconds())


async def clock(db: Db) -> datetime:
    now: datetime = await db.value("SELECT clock_timestamp()")
    return now


async def is_latest_reading(db: Db, read_at: datetime) -> bool:
    """Syncs store one at a time, and one that another has overtaken stores nothing."""
    await db.run("SELECT pg_advisory_xact_lock(hashtextextended('fleet sync', 0))")
    return not await db.value("SELECT read_at > %(at)s FROM fleet_connection", at=read_at)


async def note_synced(db: Db, read_at: datetime, now: datetime) -> None:
    """Fleet answers, so scripts that are held need not wait out their backoff."""
    mended = dict.fromkeys(("sync_failing_since", "sync_error", "retry_at"))
    await _change(db, synced_at=now, read_at=read_at, **mended)


async def note_sync_failed(db: Db, cause: str, now: datetime) -> None:
    since = (await standing(db)).sync_failing_since or now
    await _change(db, sync_failing_since=since, sync_error=cause)


async def forget_sync_failure(db: Db) -> None:
    await db.run("UPDATE fleet_connection SET sync_failing_since = NULL, sync_error = NULL")


async def hold(db: Db, cause: str, since: datetime, retry_at: datetime) -> None:
    await _change(db, held_since=since, error=cause, retry_at=retry_at)


async def release(db: Db) -> None:
    await _change(db, held_since=None, error=None, retry_at=None)


async def _change(db: Db, **columns: object) -> None:
    await db.merge("fleet_connection", {"id": True}, columns)
