"""The scripts that Fleet is still to take, to run or to cancel."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db
from models.runs.wakeups import wake
from rules.runs import fleet_run


@dataclass(frozen=True, slots=True)
class Script:
    execution_id: UUID
    fleet_host_id: int
    posted_at: datetime | None
    fleet_execution_id: str | None
    due_at: datetime | None
    # These two are None once nobody wants the script.
    host_id: int | None
    toast_uuid: UUID | None
    fetched_at: datetime | None


# When each needs a request. One that waits for its host, or for a cancellation there, is left out.
_WORK = """
    SELECT s.*, e.host_id, e.toast_uuid, e.fetched_at,
           greatest(s.due_at, CASE WHEN s.posted_at IS NULL THEN h.rests_until END, %(now)s) AS at
    FROM fleet_scripts s
    LEFT JOIN script_executions e ON e.id = s.execution_id AND e.finished_at IS NULL
    LEFT JOIN hosts h ON h.id = e.host_id
    WHERE e.id IS NULL OR e.fetched_at IS NOT NULL OR h.online_in_fleet AND (
        s.posted_at IS NOT NULL OR NOT EXISTS (
            SELECT FROM fleet_scripts other
            WHERE other.fleet_host_id = s.fleet_host_id AND other.posted_at IS NOT NULL
        )
    )
"""


async def add(db: Db, execution_id: UUID, fleet_host_id: int) -> None:
    row = {"execution_id": execution_id, "fleet_host_id": fleet_host_id}
    await db.insert("fleet_scripts", ", ".join(row), [row])
    await wake(db, [fleet_run()])


async def due(db: Db, now: datetime, most: int) -> list[Script]:
    """Cancellations first. Then results that are sure to be there, as an email may hang on one."""
    return await db.all(
        Script,
        f"""
        SELECT execution_id, fleet_host_id, posted_at, fleet_execution_id, due_at,
               host_id, toast_uuid, fetched_at
        FROM ({_WORK}) work WHERE at <= %(now)s
        ORDER BY host_id IS NOT NULL, fetched_at IS NULL, due_at NULLS FIRST LIMIT %(most)s
        """,
        now=now,
        most=most,
    )


async def next_at(db: Db, now: datetime) -> datetime | None:
    at: datetime | None = await db.value(f"SELECT min(at) FROM ({_WORK}) work", now=now)
    return at


async def claim(db: Db, execution_id: UUID, now: datetime, look_at: datetime) -> bool:
    """True for the one step that may post it. After a crash it is looked for at `look_at`."""
    return bool(
        await db.run(
            """
            UPDATE fleet_scripts SET posted_at = %(now)s, due_at = %(at)s
            WHERE execution_id = %(id)s AND posted_at IS NULL
            """,
            id=execution_id,
            now=now,
            at=look_at,
        )
    )


async def unclaim(db: Db, execution_id: UUID, posted_at: datetime) -> None:
    """Fleet is known not to have what was posted then."""
    await db.run(
        """
        UPDATE fleet_scripts SET posted_at = NULL, due_at = posted_at
        WHERE execution_id = %(id)s AND posted_at = %(at)s AND fleet_execution_id IS NULL
        """,
        id=execution_id,
        at=posted_at,
    )


async def note_queued(db: Db, execution_id: UUID, fleet_execution_id: str, at: datetime) -> None:
    """One that was withdrawn, or that ran, during the request is due at once."""
    await db.run(
        """
        UPDATE fleet_scripts SET fleet_execution_id = %(theirs)s, refusal = NULL, due_at = (
            SELECT %(at)s FROM script_executions
            WHERE id = %(id)s AND finished_at IS NULL AND fetched_at IS NULL
        ) WHERE execution_id = %(id)s
        """,
        id=execution_id,
        theirs=fleet_execution_id,
        at=at,
    )


async def put_off(db: Db, execution_id: UUID, until: datetime, refusal: str | None = None) -> None:
    await db.run(
        """
        UPDATE fleet_scripts SET due_at = greatest(due_at, %(until)s), refusal = %(refusal)s
        WHERE execution_id = %(id)s
        """,
        id=execution_id,
        until=until,
        refusal=refusal,
    )


async def look_later(db: Db, script: Script, at: datetime) -> None:
    """Unless it has been brought forward since it was read."""
    await db.run(
        """
        UPDATE fleet_scripts SET due_at = %(at)s, refusal = NULL
        WHERE execution_id = %(id)s AND due_at IS NOT DISTINCT FROM %(was)s
        """,
        id=script.execution_id,
        was=script.due_at,
        at=at,
    )


async def bring_forward(db: Db, execution_id: UUID, at: datetime | None) -> None:
    """But not one whose request may still be under way."""
    if await db.run(
        """
        UPDATE fleet_scripts SET due_at = coalesce(%(at)s, now())
        WHERE execution_id = %(id)s AND (posted_at IS NULL OR fleet_execution_id IS NOT NULL)
        """,
        id=execution_id,
        at=at,
    ):
        await wake(db, [fleet_run()])


async def forget(db: Db, execution_id: UUID) -> None:
    await db.run("DELETE FROM fleet_scripts WHERE execution_id = %(id)s", id=execution_id)


async def forget_unposted(db: Db) -> None:
    """Those that nobody wants, and that Fleet never had."""
    await db.run(
        """
        DELETE FROM fleet_scripts WHERE posted_at IS NULL AND NOT EXISTS (
            SELECT FROM script_executions WHERE id = execution_id AND finished_at IS NULL
        )
        """
    )
