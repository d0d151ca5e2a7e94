"""The Retention workflow's one step, and the schedule that starts it."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from activities import metrics
from activities.runs import Runs
from activities.schedules import ensure_schedule
from activities.services import Services
from activities.tenants import remove_tenant
from models.operations import retention
from models.tenants import removal

EVERY = timedelta(hours=1)
# A step ends after this long, so that a worker can stop.
STEP_SECONDS = 5


@dataclass
class Place:
    """By the table's name, which means the same to the next release."""

    table: str = retention.SWEEPS[0].table
    after: str | None = None
    # Rows so far, by table.
    removed: dict[str, int] = field(default_factory=dict)
    done: bool = False


async def remove_expired(services: Services, place: Place, now: datetime) -> Place | None:
    """Where to go on from. Only the histories of 0.1.0 hold None, which meant done."""
    cutoff = now - timedelta(days=services.settings.retention_days)
    tables = [sweep.table for sweep in retention.SWEEPS]
    first = tables.index(place.table) if place.table in tables else 0
    ends = time.monotonic() + STEP_SECONDS
    counts = Counter(place.removed)
    if not await _finish_deletions(services, ends):
        return place
    async with services.database.connect() as db:
        for sweep in retention.SWEEPS[first:]:
            after = place.after if sweep.table == place.table else None
            async for removed in retention.walk(db, sweep, after, cutoff, now):
                metrics.REMOVED.labels(removed.table).inc(removed.rows)
                counts += Counter({removed.table: removed.rows})
                # A small table has no place within it, so to stop there would repeat it for ever.
                if time.monotonic() > ends and not sweep.small:
                    return Place(sweep.table, removed.after, dict(counts))
    return Place(tables[-1], None, dict(counts), done=True)


async def _finish_deletions(services: Services, ends: float) -> bool:
    """Of tenants, where the request was cut short. False if the step's time ran out."""
    async with services.database.connect() as db:
        unfinished = await removal.unfinished(db)
    for tenant in unfinished:
        with suppress(removal.StillSending):
            if not await remove_tenant(services, tenant, patience=1, ends=ends):
                return False
    return True


def schedule_id(runs: Runs) -> str:
    return runs.task_queue("retention")


async def schedule_retention(runs: Runs) -> None:
    summary = "Remove what is older than TOCSIN_RETENTION_DAYS"
    await ensure_schedule(
        runs, schedule_id(runs), "Retention", Place(), every=EVERY, summary=summary
    )
