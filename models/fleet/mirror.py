"""Fleet's hosts as rows of `hosts`, and their people as users."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from models.db import Db, as_json
from rules.fleet import OWNERS_TOPIC

_REPORTED = (
    "hardware_uuid, hardware_serial, hostname, platform, online_in_fleet, seen_at,"
    " scripts_off, owner, owner_mark"
)


@dataclass(frozen=True, slots=True)
class Mirrored:
    id: int
    fleet_id: int
    hardware_uuid: str
    owner: str | None
    owner_by_hand: bool
    owner_mark: int | None
    scripts_off: bool


async def by_fleet_id(db: Db, *, lock: bool = False) -> dict[int, Mirrored]:
    rows = await db.all(
        Mirrored,
        f"""
        SELECT id, fleet_id, hardware_uuid, owner, owner_by_hand, owner_mark, scripts_off FROM hosts
        WHERE fleet_id IS NOT NULL ORDER BY id {"FOR NO KEY UPDATE" if lock else ""}
        """,
    )
    return {row.fleet_id: row for row in rows}


async def counts(db: Db) -> tuple[int, int]:
    """How many hosts are Fleet's, and how many of those have no owner."""
    [(hosts, owned)] = await db.tuples(
        "SELECT count(*), count(owner) FROM hosts WHERE fleet_id IS NOT NULL"
    )
    return hosts, hosts - owned


async def store(db: Db, rows: list[dict[str, Any]]) -> None:
    """Apart, since an upsert would use up an id for each host in every sync."""
    given = "json_populate_recordset(NULL::hosts, %(rows)s) given"
    changes = ", ".join(f"{column} = given.{column}" for column in _REPORTED.split(", "))
    await db.run(
        f"UPDATE hosts h SET {changes} FROM {given} WHERE h.fleet_id = given.fleet_id",
        rows=as_json(rows),
    )
    await db.run(
        f"""
        INSERT INTO hosts (fleet_id, identity, agent, {_REPORTED})
        SELECT fleet_id, '', 'orbit', {_REPORTED} FROM {given}
        WHERE NOT EXISTS (SELECT FROM hosts WHERE fleet_id = given.fleet_id) ORDER BY fleet_id
        """,
        rows=as_json(rows),
    )


async def renumber(db: Db, host: Mirrored, fleet_id: int) -> None:
    """Its scripts follow. One that Fleet had is then found to be gone, and is tried again."""
    names = {"old": host.fleet_id, "new": fleet_id}
    await db.run("UPDATE hosts SET fleet_id = %(new)s WHERE fleet_id = %(old)s", **names)
    await db.run(
        "UPDATE fleet_scripts SET fleet_host_id = %(new)s WHERE fleet_host_id = %(old)s", **names
    )


async def set_offline(db: Db, fleet_ids: Iterable[int]) -> None:
    query = "UPDATE hosts SET online_in_fleet = false WHERE fleet_id = ANY(%(ids)s)"
    await db.run(query, ids=list(fleet_ids))


async def set_scripts_off(db: Db, host_id: int) -> None:
    await db.run("UPDATE hosts SET scripts_off = true WHERE id = %(id)s", id=host_id)


async def rest(db: Db, host_id: int, until: datetime) -> None:
    await db.run("UPDATE hosts SET rests_until = %(at)s WHERE id = %(id)s", id=host_id, at=until)


async def add_users(db: Db, names: dict[str, str | None]) -> None:
    """By address, which is their id too."""
    rows = ({"id": address, "email": address, "name": names[address]} for address in sorted(names))
    await db.insert("users", "id, email, name", rows, "ON CONFLICT DO NOTHING")


async def subscribe_owners(db: Db) -> None:
    owners = "SELECT owner FROM hosts WHERE fleet_id IS NOT NULL AND owner IS NOT NULL"
    await db.run(
        f"DELETE FROM subscriptions WHERE topic = %(topic)s AND user_id NOT IN ({owners})",
        topic=OWNERS_TOPIC,
    )
    await db.run(
        f"""
        INSERT INTO subscriptions (topic, user_id)
        SELECT DISTINCT %(topic)s, owner FROM ({owners}) owners ON CONFLICT DO NOTHING
        """,
        topic=OWNERS_TOPIC,
    )
