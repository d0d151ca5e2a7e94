"""Node keys, and the machines that turn out to share one host."""

import secrets
from dataclasses import asdict
from datetime import datetime

import structlog

from models.db import Db
from models.laptops import toasts
from models.tables.hosts import Host
from rules.hosts import Agent, Clash, Machine, Namesake, host_of
from rules.tokens import stored_digest

log = structlog.get_logger()

OLD_KEYS_KEPT = 50


async def enrol(
    db: Db, machine: Machine, agent: Agent, shown_key: str, is_copy: bool, now: datetime
) -> str:
    """A new node key, of which only a hash is kept. It replaces the host's earlier one."""
    await db.run(
        "SELECT pg_advisory_xact_lock(hashtextextended('enrol ' || %(identity)s, 0))",
        identity=machine.identity,
    )
    namesakes = await _namesakes(db, machine.identity, shown_key)
    node_key = secrets.token_urlsafe(32)
    if host := host_of(machine, namesakes):
        await _renew(db, host.id, machine, agent, node_key)
        return node_key
    host_id = await _create(db, machine, agent, node_key)
    if namesakes or is_copy:
        await _note(db, host_id, Clash.DUPLICATE)
    if any(other.shows_old_key for other in namesakes):
        await notice_old_key(db, shown_key, now)
    return node_key


async def _namesakes(db: Db, identity: str, shown_key: str) -> list[Namesake]:
    # While the new key is unused, its reply may have been lost, so an old one stands for it.
    rows = await db.tuples(
        """
        SELECT id, hardware_uuid, hardware_serial, hostname, platform,
               conflict IS NOT DISTINCT FROM 'contested',
               node_key_digest = %(digest)s OR key_unused AND %(digest)s = ANY(old_key_digests),
               %(digest)s = ANY(old_key_digests)
        FROM hosts WHERE identity = %(identity)s ORDER BY id FOR NO KEY UPDATE
        """,
        identity=identity,
        digest=stored_digest(shown_key),
    )
    return [Namesake(row[0], Machine(identity, *row[1:5]), *row[5:]) for row in rows]


async def _create(db: Db, machine: Machine, agent: Agent, node_key: str) -> int:
    host_id: int = await db.value(
        """
        INSERT INTO hosts
            (identity, hardware_uuid, hardware_serial, hostname, platform, agent, node_key_digest)
        VALUES (%(identity)s, %(hardware_uuid)s, %(hardware_serial)s, %(hostname)s, %(platform)s,
                %(agent)s, %(digest)s)
        RETURNING id
        """,
        **asdict(machine),
        agent=agent.value,
        digest=stored_digest(node_key),
    )
    return host_id


async def _renew(db: Db, host_id: int, machine: Machine, agent: Agent, node_key: str) -> None:
    """Hardware that could not be read this time stays as it was."""
    await db.run(
        f"""
        UPDATE hosts SET hostname = %(hostname)s, platform = %(platform)s, agent = %(agent)s,
            hardware_uuid = CASE WHEN %(hardware_uuid)s IN (identity, '') THEN hardware_uuid
                ELSE %(hardware_uuid)s END,
            hardware_serial = coalesce(nullif(%(hardware_serial)s, ''), hardware_serial),
            old_key_digests = (array_prepend(node_key_digest, old_key_digests))[:{OLD_KEYS_KEPT}],
            node_key_digest = %(digest)s, key_unused = true, seen_at = now()
        WHERE id = %(id)s
        """,
        **asdict(machine),
        id=host_id,
        agent=agent.value,
        digest=stored_digest(node_key),
    )


async def notice_old_key(db: Db, node_key: str, now: datetime) -> None:
    """One machine's polls come in order, so an old key after the new one is a second machine."""
    for host_id in await db.values(
        """
        SELECT id FROM hosts WHERE old_key_digests @> ARRAY[%(digest)s] AND NOT key_unused
          AND conflict IS DISTINCT FROM 'contested' FOR NO KEY UPDATE
        """,
        digest=stored_digest(node_key),
    ):
        await _note(db, host_id, Clash.CONTESTED)
        await toasts.wake_running(db, host_id, now)


async def revoke_copied_key(db: Db, host_id: int) -> None:
    """Each Mac that has the key then enrols again, and is known by its serial."""
    await db.run(
        "UPDATE hosts SET node_key_digest = %(digest)s WHERE id = %(id)s",
        id=host_id,
        digest=secrets.token_bytes(32),
    )
    await _note(db, host_id, Clash.COPIED)


async def _note(db: Db, host_id: int, clash: Clash) -> None:
    if await db.run(
        """
        UPDATE hosts SET conflict = %(clash)s
        WHERE id = %(id)s AND conflict IS DISTINCT FROM 'contested'
        """,
        id=host_id,
        clash=clash.value,
    ):
        log.warning("two machines claim one host", host=host_id, conflict=clash.value)


async def settle(db: Db, host_id: int) -> None:
    """The machine that has the host's key now is the host."""
    await db.run(
        "UPDATE hosts SET conflict = NULL, old_key_digests = '{}' WHERE id = %(id)s", id=host_id
    )


async def others_enrolled_as(db: Db, host: Host) -> list[Host]:
    query = (
        "SELECT * FROM hosts WHERE identity = %(identity)s AND id <> %(id)s ORDER BY id LIMIT 25"
    )
    return await db.all(Host, query, identity=host.identity, id=host.id)


async def conflicts(db: Db) -> dict[str, list[int]]:
    """The ids of the hosts that are in each conflict."""
    return dict(
        await db.tuples(
            "SELECT conflict, array_agg(id ORDER BY id) FROM hosts"
            " WHERE conflict IS NOT NULL GROUP BY conflict"
        )
    )
