"""Reads Fleet's hosts and their people. Nothing is stored until all of it has been read."""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import structlog
from temporalio.service import RPCError

from activities.runs import Runs
from activities.schedules import ensure_schedule
from activities.services import Services
from channels.fleet import FleetApi, FleetDown, FleetFault, FleetRefusal
from config.settings import Settings
from models.db import Db
from models.fleet import connection, mirror
from models.fleet.mirror import Mirrored
from models.laptops import event_toasts, hosts
from models.people.lookup import users_having
from models.runs.wakeups import wake
from rules.fleet import SYNC_EVERY, FleetHost, can_be_user_id, mark_of, owner_among
from rules.hosts import real_serial
from rules.runs import fleet_run
from rules.steps import Result, Row

log = structlog.get_logger()

NOT_SET_UP = "TOCSIN_FLEET_URL and TOCSIN_FLEET_TOKEN are not set"
# Of the hosts that are not listed, and again of those with scripts off. The rest wait a sync.
MOST_ASKED_ABOUT = 50
_NEVER = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass
class Synced:
    hosts: int = 0
    added: int = 0
    removed: int = 0
    without_owner: int = 0
    users_created: int = 0


@dataclass
class _Reading:
    hosts: dict[int, FleetHost] = field(default_factory=dict)
    # Those of which Fleet has said that they do not exist.
    gone: set[int] = field(default_factory=set)


def fleet_of(services: Services) -> FleetApi:
    if services.fleet is None:
        raise FleetDown(NOT_SET_UP)
    return services.fleet


async def sync(services: Services, now: datetime) -> Synced:
    """Raises FleetFault, once it has noted the cause for the operator."""
    fleet = fleet_of(services)
    async with services.database.connect() as db:
        read_at, known = await connection.clock(db), await mirror.by_fleet_id(db)
    try:
        reading = await _read(fleet, known)
    except FleetFault as fault:
        log.error("Fleet's hosts could not be read", cause=str(fault))
        async with services.database.connect() as db:
            await connection.note_sync_failed(db, str(fault), now)
        raise
    synced = Synced()
    async with services.user_transaction() as db:
        if await connection.is_latest_reading(db, read_at):
            synced = await _store(db, reading, now)
            await connection.note_synced(db, read_at, now)
            if (await connection.standing(db)).scripts:
                await wake(db, [fleet_run()])
        synced.hosts, synced.without_owner = await mirror.counts(db)
    return synced


async def _read(fleet: FleetApi, known: dict[int, Mirrored]) -> _Reading:
    reading, page = _Reading(), 0
    # Not at a short page: a server may give fewer than it is asked for.
    while new := {h.id: h for h in await fleet.hosts(page) if h.id not in reading.hosts}:
        reading.hosts |= new
        page += 1
    # A list skips a host when another is deleted between two pages, or the token's role narrows.
    for fleet_id in _some(known.keys() - reading.hosts.keys()):
        with suppress(FleetRefusal):
            if await fleet.host(fleet_id) is None:
                reading.gone.add(fleet_id)
    unsaid = {host.id for host in reading.hosts.values() if host.scripts_enabled is None}
    for fleet_id in _some({id_ for id_ in unsaid if id_ in known and known[id_].scripts_off}):
        with suppress(FleetRefusal):
            if host := await fleet.host(fleet_id):
                reading.hosts[fleet_id].scripts_enabled = host.runs_scripts
    return reading


def _some(fleet_ids: set[int]) -> list[int]:
    return random.sample(sorted(fleet_ids), min(len(fleet_ids), MOST_ASKED_ABOUT))


async def _store(db: Db, reading: _Reading, now: datetime) -> Synced:
    known = await mirror.by_fleet_id(db, lock=True)
    removed = await _remove_gone(db, reading, known, now)
    await mirror.set_offline(db, known.keys() - reading.hosts.keys())
    addresses = {host.id: host.owner_address() for host in reading.hosts.values()}
    users = await users_having(db, list(set(filter(None, addresses.values()))))

    # Only when a host comes to them, or a user who was deleted or erased would be back at once.
    newcomers: dict[str, str | None] = {}
    for fleet_id, address in addresses.items():
        was = known.get(fleet_id)
        is_news = was is None or not (was.owner_by_hand or was.owner_mark == mark_of(address))
        if address and is_news and not users[address] and can_be_user_id(address):
            newcomers[address] = newcomers.get(address) or reading.hosts[fleet_id].name_of(address)
    await mirror.add_users(db, newcomers)
    users |= {address: [address] for address in newcomers}

    rows = [
        _row(host, known.get(host.id), addresses[host.id], users) for host in reading.hosts.values()
    ]
    await mirror.store(db, rows)
    await mirror.subscribe_owners(db)
    kept = [(known[row["fleet_id"]], row) for row in rows if row["fleet_id"] in known]
    await event_toasts.recheck_hosts(db, [was.id for was, row in kept if was.owner != row["owner"]])
    return Synced(added=len(rows) - len(kept), removed=removed, users_created=len(newcomers))


async def _remove_gone(db: Db, reading: _Reading, known: dict[int, Mirrored], now: datetime) -> int:
    """Keeps `known` up to date. A machine that Fleet has enrolled anew stays the same host."""
    new = {h.uuid: h.id for h in reading.hosts.values() if h.uuid and h.id not in known}
    removed = 0
    for was in list(known.values()):
        listed = reading.hosts.get(was.fleet_id)
        # After a restore, or on another server, the same number can be another machine.
        is_another = listed and listed.uuid and was.hardware_uuid not in ("", listed.uuid)
        if not (is_another or was.fleet_id in reading.gone):
            continue
        del known[was.fleet_id]
        if fleet_id := new.pop(was.hardware_uuid, None):
            await mirror.renumber(db, was, fleet_id)
            known[fleet_id] = was
        else:
            await hosts.delete(db, was.id, now)
            removed += 1
    return removed


def _row(
    host: FleetHost, was: Mirrored | None, address: str | None, users: dict[str, list[str]]
) -> dict[str, Any]:
    owner = was.owner if was else None
    if not (was and was.owner_by_hand):
        owner = owner_among(users[address], address, owner) if address else None
    online, was_off = host.status == "online", bool(was and was.scripts_off)
    return {
        "fleet_id": host.id,
        "hardware_uuid": host.uuid,
        "hardware_serial": real_serial(host.hardware_serial),
        "hostname": host.hostname,
        "platform": host.platform,
        "online_in_fleet": online,
        "seen_at": datetime.now(UTC) if online else max(host.seen_time or _NEVER, _NEVER),
        "scripts_off": was_off if host.scripts_enabled is None else not host.scripts_enabled,
        "owner": owner,
        "owner_mark": mark_of(address),
    }


async def sync_fleet(services: Services, _: Row, now: datetime) -> Result:
    """The FleetSync workflow's one step. After a failure, the schedule's next run is the retry."""
    if services.fleet is None:
        async with services.database.connect() as db:
            await connection.forget_sync_failure(db)
        with suppress(RPCError):
            await services.runs.client.get_schedule_handle(schedule_id(services.runs)).delete()
        return Result("removed the schedule: no Fleet server is set up")
    try:
        synced = await sync(services, now)
    except FleetFault:
        return Result("changed nothing: `tocsin doctor` has the cause")
    return Result(f"{synced.hosts} hosts: added {synced.added}, removed {synced.removed}")


def schedule_id(runs: Runs) -> str:
    return runs.task_queue("fleet-sync")


async def schedule_sync(runs: Runs, settings: Settings) -> None:
    """It removes itself once Fleet is no longer set up."""
    if settings.fleet_url is not None:
        await ensure_schedule(
            *(runs, schedule_id(runs), "FleetSync", Row(fleet_run().argument)),
            every=SYNC_EVERY,
            summary="Read Fleet's hosts, their people and who is online",
            at_once=True,
        )
