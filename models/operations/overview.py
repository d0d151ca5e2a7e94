"""Figures that cost the same however many deliveries are stored."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

from models.db import Db
from models.laptops.hosts import ONLINE_WITHIN

# Counting stops one past this.
COUNT_UP_TO = 1000


@dataclass(frozen=True, slots=True)
class Slot:
    """The deliveries that were created from `start` on, by what has become of them."""

    start: datetime
    sent: int
    failed: int
    waiting: int


async def deliveries_over_time(db: Db, step: timedelta, slots: int, now: datetime) -> list[Slot]:
    """`step` is whole hours, and the last slot holds `now`.

    Days start at midnight in the zone of `now`, as nearly as counts by the hour allow.
    """
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0).astimezone(UTC)
    return await db.all(
        Slot,
        """
        WITH last AS (SELECT date_bin(%(step)s, %(now)s, %(origin)s) AS start),
        counted AS (
            SELECT date_bin(%(step)s, hour, %(origin)s) AS start,
                   sum(count) FILTER (WHERE state = 'sent') AS sent,
                   sum(count) FILTER (WHERE state = 'failed') AS failed,
                   sum(count) FILTER (WHERE state = 'waiting') AS waiting
            FROM delivery_counts
            WHERE state IN ('sent', 'failed', 'waiting')
              AND hour >= (SELECT start FROM last) - %(span)s
            GROUP BY 1
        )
        SELECT slots.start, coalesce(sent, 0)::bigint AS sent,
               coalesce(failed, 0)::bigint AS failed, coalesce(waiting, 0)::bigint AS waiting
        FROM last, generate_series(last.start - %(span)s, last.start, %(step)s) AS slots(start)
        LEFT JOIN counted ON counted.start = slots.start ORDER BY 1
        """,
        origin=midnight.replace(minute=0),
        step=step,
        span=step * (slots - 1),
        now=now,
    )


async def late_events(db: Db, due_before: datetime) -> tuple[int, UUID | None]:
    """How many have a step overdue, up to the bound, and the one that is most so."""
    ids = await db.values(
        """
        SELECT id FROM notifications
        WHERE step IS NOT NULL AND coalesce(step_due_at, starts_at) < %(due)s
        ORDER BY coalesce(step_due_at, starts_at) LIMIT %(limit)s
        """,
        due=due_before,
        limit=COUNT_UP_TO + 1,
    )
    return len(ids), next(iter(ids), None)


async def late_deliveries(db: Db, due_before: datetime) -> int:
    """Up to the bound. Those that wait for a provider to recover are not late."""
    count: int = await db.value(
        """
        SELECT count(*) FROM (
            SELECT FROM deliveries WHERE runner <> 'provider' AND next_attempt_at < %(due)s
            ORDER BY channel, rank, share, next_attempt_at LIMIT %(limit)s
        ) late
        """,
        due=due_before,
        limit=COUNT_UP_TO + 1,
    )
    return count


async def overdue_digests(db: Db, due_before: datetime) -> tuple[int, list[str]]:
    """How many there are, up to the bound, and the users of the five that are most overdue."""
    [(count, users)] = await db.tuples(
        """
        SELECT count(*), (array_agg(user_id ORDER BY due_at))[:5] FROM (
            SELECT user_id, due_at FROM digests WHERE claimed_at IS NULL AND due_at < %(due)s
            ORDER BY due_at LIMIT %(limit)s
        ) overdue
        """,
        due=due_before,
        limit=COUNT_UP_TO + 1,
    )
    return count, users or []


async def hosts_online(db: Db) -> tuple[int, int]:
    """Those that are online, and all."""
    [(online, enrolled)] = await db.tuples(
        "SELECT count(*) FILTER (WHERE seen_at > now() - %(within)s), count(*) FROM hosts",
        within=ONLINE_WITHIN,
    )
    return online, enrolled
