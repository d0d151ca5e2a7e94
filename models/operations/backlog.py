"""How much waits, and for how long. The cost is bounded however large the tables are."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from models.db import Database
from models.delivery import providers
from models.events import access_failures
from models.events.access_failures import FailingCheck
from models.fleet import connection
from rules.providers import Health, providers_of
from rules.runs import Queue
from rules.types import BuiltIn

# Each count stops here.
MOST = 100_000
# The workflows whose earliest delivery is looked at, oldest first.
MOST_RUNNERS = 10_000
LATE = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class Backlog:
    event_oldest_unrouted_seconds: float
    events_unrouted: int
    email_oldest_due_seconds: float
    emails_waiting: int
    digests_overdue: int
    wakeups_unstarted: int
    wakeups_overdue: int
    toasts_pending: int
    webhooks_pending: int
    providers: list[Health]
    failing_checks: list[FailingCheck]
    fleet: connection.Standing


def _count(rows: str) -> str:
    return f"(SELECT count(*) FROM (SELECT FROM {rows} LIMIT {MOST}) counted)"


_DUE = "coalesce(step_due_at, starts_at)"
_UNROUTED = f"notifications WHERE step IS NOT NULL AND {_DUE} <= %(now)s ORDER BY {_DUE}"

_MEASURE = f"""
    WITH RECURSIVE earliest AS (
        (SELECT runner_id, channel, next_attempt_at FROM deliveries WHERE runner_id IS NOT NULL
         ORDER BY runner_id, channel, next_attempt_at LIMIT 1)
        UNION ALL
        SELECT following.* FROM earliest, LATERAL (
            SELECT runner_id, channel, next_attempt_at FROM deliveries
            WHERE runner_id IS NOT NULL
              AND (runner_id, channel) > (earliest.runner_id, earliest.channel)
            ORDER BY runner_id, channel, next_attempt_at LIMIT 1
        ) following
    )
    SELECT
        coalesce((SELECT extract(epoch FROM %(now)s - {_DUE})::float FROM {_UNROUTED} LIMIT 1), 0),
        {_count(_UNROUTED)},
        (SELECT greatest(extract(epoch FROM %(now)s - min(next_attempt_at))::float, 0)
         FROM (SELECT * FROM earliest LIMIT {MOST_RUNNERS}) seen),
        {_count("deliveries WHERE runner_id IS NOT NULL ORDER BY runner_id")},
        {_count("digests WHERE claimed_at IS NULL AND due_at < %(late)s ORDER BY due_at")},
        {_count("wakeups ORDER BY queue")},
        {_count("wakeups WHERE queue = ANY(%(queues)s) AND due_at < %(late)s")},
        {_count("end_user_notifications WHERE status = 'pending' ORDER BY host_id")},
        {_count("webhook_messages WHERE status = 'pending' ORDER BY runner_id")}
"""


async def measure(database: Database, now: datetime) -> Backlog:
    async with database.transaction() as db:
        # After a burst the statistics still say that most rows wait, and a scan would look cheap.
        await db.run("SET LOCAL enable_seqscan = off")
        await db.run("SET LOCAL statement_timeout = '5s'")
        [row] = await db.tuples(_MEASURE, now=now, late=now - LATE, queues=list(map(str, Queue)))
        health = await providers.health(db, providers_of(BuiltIn.EMAIL))
        health |= await providers.stored(db)
        failing = await access_failures.current(db)
        fleet = await connection.standing(db)
    return Backlog(*row, providers=list(health.values()), failing_checks=failing, fleet=fleet)  # type: ignore[misc]
