"""The Fleet workflow's one step: the requests that are due, for all hosts."""

import asyncio
from dataclasses import dataclass
from datetime import datetime

import structlog

from activities.fleet.errand import Errand
from activities.fleet.sync import fleet_of, sync
from activities.services import Services
from activities.steps import present
from channels.fleet import FleetDown, FleetFault
from models.fleet import connection, scripts
from models.fleet.connection import Standing
from models.fleet.scripts import Script
from rules.fleet import SYNC_STALE_AFTER
from rules.retries import probe_wait
from rules.steps import Row

log = structlog.get_logger()

# About five seconds' worth, so that a cancellation never waits long.
SCRIPTS_A_STEP = 100
AT_ONCE = 6


@dataclass
class FleetWait:
    what: str
    # None when no script is left.
    until: datetime | None = None


async def tend_scripts(services: Services, _: Row, now: datetime) -> FleetWait:
    async with services.database.connect() as db:
        await scripts.forget_unposted(db)
        before = await connection.standing(db)
    if before.scripts and before.retry_at and before.retry_at > now:
        return FleetWait("another try at Fleet", before.retry_at)
    try:
        asked = await _ask_fleet(services, before, now) if before.scripts else False
    except FleetFault as fault:
        return await _hold(services, before, str(fault), present(now))
    async with services.database.connect() as db:
        after, next_at = await connection.standing(db), await scripts.next_at(db, now)
        # A sync that works clears `retry_at`, and may be the only request while hosts are offline.
        if before.held_since and (asked or not before.retry_at or not after.scripts):
            log.info("toasts through Fleet are no longer held")
            await connection.release(db)
    if not after.scripts:
        return FleetWait("nothing")
    # Also how it learns of a script whose toast was erased.
    stale_at = (after.synced_at or now) + SYNC_STALE_AFTER
    if next_at and next_at < stale_at:
        return FleetWait("the next request to Fleet", next_at)
    return FleetWait("word of which hosts are online", stale_at)


async def _ask_fleet(services: Services, standing: Standing, now: datetime) -> bool:
    """Whether it made a request."""
    fleet = fleet_of(services)
    is_stale = standing.synced_at is None or now >= standing.synced_at + SYNC_STALE_AFTER
    if is_stale:
        await sync(services, now)
    async with services.database.connect() as db:
        due = await scripts.due(db, now, 1 if standing.held_since else SCRIPTS_A_STEP)
    line: list[Script] = due[::-1]

    async def work() -> None:
        try:
            while line:
                await Errand(services, fleet, line.pop(), now).run()
        except FleetDown:
            line.clear()
            raise

    # Each request that is under way is seen to its end, or its reply would be lost.
    for ended in await asyncio.gather(*(work() for _ in range(AT_ONCE)), return_exceptions=True):
        if ended:
            raise ended
    return is_stale or bool(due)


async def _hold(services: Services, before: Standing, cause: str, now: datetime) -> FleetWait:
    if not before.held_since:
        log.error("toasts through Fleet are held", cause=cause)
    since = before.held_since or now
    retry_at = now + probe_wait(now - since)
    async with services.database.connect() as db:
        await connection.hold(db, cause, since, retry_at)
    return FleetWait("another try at Fleet", retry_at)
