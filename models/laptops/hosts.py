"""Enrolled laptops: their keys, tokens, owners and activity feeds."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from psycopg.errors import ForeignKeyViolation, UniqueViolation

from models.db import Db
from models.laptops import event_toasts, toasts
from models.tables.columns import same_folded
from models.tables.hosts import Host
from models.tables.toasts import HostActivity
from rules.errors import Conflict, Invalid, NotFound, Unauthorized
from rules.hosts import Agent
from rules.toasts import HostFacts
from rules.tokens import stored_digest

TOKEN_LIFETIME = timedelta(hours=1)
# Agents poll every 30 s, and `seen_at` is written on every second or third poll.
SEEN_EVERY = timedelta(minutes=1)
ONLINE_WITHIN = timedelta(minutes=3)

_UNKNOWN_KEY = "this node key is not enrolled"
_UNKNOWN_HOST = "there is no host with this id"
_FACTS = """
    SELECT id, hostname, hardware_uuid, owner,
           (SELECT language FROM users WHERE id = h.owner),
           seen_at > now() - %(within)s AND (fleet_id IS NULL OR online_in_fleet) AS online,
           platform, agent, conflict, fleet_id, scripts_off
    FROM hosts h
"""


async def poll(db: Db, node_key: str, agent: Agent) -> UUID | None:
    """The script that the host has to run, if any."""
    found: list[tuple[int, bool, bool, UUID | None]] = await db.tuples(
        """
        SELECT id, seen_at < now() - %(every)s, key_unused OR agent IS NULL,
               (SELECT id FROM script_executions WHERE host_id = h.id AND finished_at IS NULL)
        FROM hosts h WHERE node_key_digest = %(digest)s
        """,
        digest=stored_digest(node_key),
        every=SEEN_EVERY,
    )
    if not found:
        raise Unauthorized(_UNKNOWN_KEY)
    host_id, is_stale, is_first, execution_id = found[0]
    if is_first:
        await db.run(
            """
            UPDATE hosts SET key_unused = false, agent = coalesce(agent, %(agent)s)
            WHERE node_key_digest = %(digest)s
            """,
            digest=stored_digest(node_key),
            agent=agent.value,
        )
    if is_stale:
        # A crash may lose this one write, so it need not wait for the disk.
        await db.run(
            """
            UPDATE hosts SET seen_at = now()
            WHERE id = %(id)s AND set_config('synchronous_commit', 'off', true) = 'off'
            """,
            id=host_id,
        )
    return execution_id


async def by_node_key(db: Db, node_key: str) -> Host:
    query = "SELECT * FROM hosts WHERE node_key_digest = %(digest)s"
    if host := await db.one(Host, query, digest=stored_digest(node_key)):
        return host
    raise Unauthorized(_UNKNOWN_KEY)


async def id_by_token(db: Db, token: str, now: datetime) -> int | None:
    host_id: int | None = await db.value(
        """
        SELECT id FROM hosts WHERE token = %(token)s AND token_expires_at > %(now)s
            OR previous_token = %(token)s AND previous_token_expires_at > %(now)s
        """,
        token=token,
        now=now,
    )
    return host_id


async def rotate_token(db: Db, host_id: int, token: str, now: datetime) -> None:
    """The old token lasts up to an hour longer, so that an open toast keeps working."""
    taken = Conflict("another host has this token", "device_auth_token")
    if await db.value(
        "SELECT true FROM hosts WHERE previous_token = %(token)s AND id <> %(id)s",
        token=token,
        id=host_id,
    ):
        raise taken
    try:
        await db.run(
            """
            UPDATE hosts SET token = %(token)s, token_expires_at = %(now)s + %(lifetime)s,
                previous_token = token,
                previous_token_expires_at = least(token_expires_at, %(now)s) + %(lifetime)s
            WHERE id = %(id)s AND token IS DISTINCT FROM %(token)s
            """,
            id=host_id,
            token=token,
            now=now,
            lifetime=TOKEN_LIFETIME,
        )
    except UniqueViolation:
        raise taken from None


async def get(db: Db, host_id: int) -> Host:
    if host := await db.one(Host, "SELECT * FROM hosts WHERE id = %(id)s", id=host_id):
        return host
    raise NotFound(_UNKNOWN_HOST)


async def facts(db: Db, host_id: int, *, lock: bool = False) -> HostFacts:
    """Every change to a host's toasts and scripts is made under this lock."""
    query = f"{_FACTS} WHERE id = %(id)s {'FOR NO KEY UPDATE' if lock else ''}"
    if host := await db.one(HostFacts, query, id=host_id, within=ONLINE_WITHIN):
        return host
    raise NotFound(_UNKNOWN_HOST)


async def by_owner(db: Db, user_ids: list[str]) -> dict[str | None, list[HostFacts]]:
    owned = defaultdict(list)
    query = f"{_FACTS} WHERE owner = ANY(%(users)s) ORDER BY id"
    for host in await db.all(HostFacts, query, users=user_ids, within=ONLINE_WITHIN):
        owned[host.owner].append(host)
    return dict(owned)


async def in_fleet(db: Db, fleet_ids: list[int]) -> list[HostFacts]:
    """Locks them."""
    query = f"{_FACTS} WHERE fleet_id = ANY(%(ids)s) ORDER BY id FOR NO KEY UPDATE"
    return await db.all(HostFacts, query, ids=fleet_ids, within=ONLINE_WITHIN)


async def list_page(
    db: Db,
    owner: str | None,
    after: int,
    limit: int,
    hardware_uuid: str | None = None,
    hardware_serial: str | None = None,
    conflict: bool | None = None,
) -> list[Host]:
    return await db.all(
        Host,
        f"""
        SELECT * FROM hosts WHERE id > %(after)s AND (%(owner)s::text IS NULL OR owner = %(owner)s)
          AND (%(hardware)s::text IS NULL OR {same_folded("hardware_uuid", "%(hardware)s")})
          AND (%(serial)s::text IS NULL OR {same_folded("hardware_serial", "%(serial)s")})
          AND (%(conflict)s::boolean IS NULL OR (conflict IS NOT NULL) = %(conflict)s)
        ORDER BY id LIMIT %(limit)s
        """,
        owner=owner,
        hardware=hardware_uuid,
        serial=hardware_serial,
        conflict=conflict,
        after=after,
        limit=limit,
    )


async def change(db: Db, host_id: int, given: dict[str, Any]) -> Host:
    """`given` has new values by column."""
    if "owner" in given:
        await set_owners_by_hand(db, {host_id: given["owner"]})
    if others := {column: value for column, value in given.items() if column != "owner"}:
        changes = ", ".join(f"{column} = %({column})s" for column in others)
        await db.run(f"UPDATE hosts SET {changes} WHERE id = %(id)s", id=host_id, **others)
    return await get(db, host_id)


async def set_owners_by_hand(db: Db, owners: dict[int, str | None]) -> int:
    """Returns how many changed hands. A duplicate that is given an owner has been seen to."""
    ids = list(owners)
    before = await db.tuples(
        "SELECT id, owner FROM hosts WHERE id = ANY(%(ids)s) ORDER BY id FOR NO KEY UPDATE", ids=ids
    )
    try:
        await db.run(
            """
            UPDATE hosts h SET owner = given.owner, owner_by_hand = true, conflict = CASE
                WHEN given.owner IS NULL THEN conflict ELSE nullif(conflict, 'duplicate') END
            FROM unnest(%(ids)s::bigint[], %(owners)s::text[]) AS given(id, owner)
            WHERE h.id = given.id
            """,
            ids=ids,
            owners=list(owners.values()),
        )
    except ForeignKeyViolation:
        raise Invalid("there is no user with this id: create the user first", "owner") from None
    changed = [host_id for host_id, owner in before if owner != owners[host_id]]
    await event_toasts.recheck_hosts(db, changed)
    return len(changed)


async def labels(db: Db) -> list[tuple[int, str, str]]:
    """Every host's id, serial and name."""
    return await db.tuples("SELECT id, hardware_serial, hostname FROM hosts ORDER BY id")


async def delete(db: Db, host_id: int, now: datetime) -> None:
    """Its toasts go with it, and their workflows are woken to find that out."""
    host = await facts(db, host_id, lock=True)
    await event_toasts.note_host_deleted(db, host_id, host.hostname, now)
    await toasts.wake_running(db, host_id, now)
    await db.run("DELETE FROM hosts WHERE id = %(id)s", id=host_id)


async def add_activities(db: Db, entries: Iterable[dict[str, Any]]) -> None:
    columns = "host_id, created_at, kind, notification_uuid, execution_id, text"
    await db.insert("host_activities", columns, entries)


async def activities(db: Db, host_id: int, before: int | None, limit: int) -> list[HostActivity]:
    """Newest first."""
    await get(db, host_id)
    return await db.all(
        HostActivity,
        """
        SELECT * FROM host_activities
        WHERE host_id = %(id)s AND (%(before)s::bigint IS NULL OR id < %(before)s)
        ORDER BY id DESC LIMIT %(limit)s
        """,
        id=host_id,
        before=before,
        limit=limit,
    )
