"""Every workflow that the rows call for, whatever Temporal knows of it."""

from collections.abc import AsyncIterator, Callable

from models.db import Db
from models.delivery.deliveries import run_of
from models.events.overdue import OWED
from models.events.snoozes import ANY_SNOOZE
from models.laptops.toasts import LIVE
from rules.runs import (
    Run,
    amendments_run,
    digest_run,
    fleet_run,
    notification_run,
    toast_run,
    webhooks_run,
)

PAGE = 1000

_KEEPS_TIME = f"(n.step IS NOT NULL OR {OWED} OR {ANY_SNOOZE})"

# Each run is in one of these only.
_QUERIES: list[tuple[Callable[..., Run], str]] = [
    (notification_run, f"SELECT id, type FROM notifications n WHERE {_KEEPS_TIME}"),
    (digest_run, "SELECT id, key, user_id FROM digests WHERE claimed_at IS NULL"),
    (
        run_of,
        f"""
        SELECT DISTINCT ON (runner_id)
               runner, runner_id, channel, key, user_id, notification_id, n.type
        FROM deliveries LEFT JOIN notifications n ON n.id = runner_id
        WHERE runner_id IS NOT NULL AND NOT {_KEEPS_TIME} ORDER BY runner_id
        """,
    ),
    (
        toast_run,
        # A toast that was pressed while its script ran still has to time that script out.
        f"""
        SELECT uuid, notification_id FROM end_user_notifications WHERE {LIVE}
            OR uuid IN (SELECT toast_uuid FROM script_executions WHERE finished_at IS NULL)
        """,
    ),
    (amendments_run, "SELECT DISTINCT channel FROM amendments"),
    (lambda _: fleet_run(), "SELECT true FROM fleet_scripts LIMIT 1"),
    (webhooks_run, "SELECT DISTINCT runner_id FROM webhook_messages WHERE status = 'pending'"),
]


async def pages(db: Db) -> AsyncIterator[list[Run]]:
    """In a transaction of its own, whose cursors keep the rest of the rows on the server."""
    # One snapshot, so that work which moves from one query to another meanwhile is in one of them.
    await db.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
    for run_for, query in _QUERIES:
        async with db.connection.cursor("owed") as cursor:
            await cursor.execute(query)
            while rows := await cursor.fetchmany(PAGE):
                yield [run_for(*row) for row in rows]
