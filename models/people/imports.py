"""Applies a file of users as one set. Every function here needs the same transaction."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from models.db import Db, as_json
from models.people import addresses, users
from models.tables.columns import same_folded
from rules.imports.rows import MAX_LISTED, BadRow, Row
from rules.imports.users import PROFILE_COLUMNS

_CLOCK_BATCH = 2000
_COLUMNS = ", ".join(PROFILE_COLUMNS)
_GIVEN = {column: f"i.{column}" for column in PROFILE_COLUMNS} | {"data": "coalesce(i.data, '{}')"}
# SQL for what each column becomes, given the user `u` and the staged row `i`.
NEW_VALUES = {
    column: f"CASE WHEN '{column}' = ANY(i.given) THEN {value} ELSE u.{column} END"
    for column, value in _GIVEN.items()
}
_NEW_VALUES = ", ".join(NEW_VALUES.values())


def pack(rows: Iterable[Row]) -> str:
    """One batch for `stage`, with no line break in it."""
    return as_json(
        [
            {"line": row.line, "by_address": row.by_address, "given": [*row.values], **row.values}
            for row in rows
        ]
    )


async def begin(db: Db) -> None:
    # Two imports that share users could otherwise deadlock.
    await db.run("SELECT pg_advisory_xact_lock(hashtext('tocsin import'))")
    await db.run(
        f"""
        CREATE TEMPORARY TABLE imported ON COMMIT DROP AS
        SELECT 0 AS line, false AS by_address, NULL::text[] AS given, NULL::json AS addresses,
               id, {_COLUMNS}
        FROM users WITH NO DATA
        """
    )


async def stage(db: Db, batch: str) -> None:
    await db.run(
        "INSERT INTO imported SELECT * FROM json_populate_recordset(NULL::imported, %(rows)s)",
        rows=batch,
    )


async def match_addresses(db: Db) -> tuple[int, list[BadRow]]:
    """Gives each row the id of whoever has its address. Drops those of an address that is shared.

    Returns how many went, and the first few of those.
    """
    shared = await db.tuples(
        f"""
        WITH found AS MATERIALIZED (
            SELECT line, ARRAY(
                SELECT id FROM users u WHERE {same_folded("u.email", "i.email")} LIMIT 2
            ) AS ids FROM imported i WHERE by_address
        ), matched AS (
            -- The user's own spelling stays: a new address would end the links in their emails.
            UPDATE imported i SET id = ids[1], given = array_remove(given, 'email')
            FROM found f WHERE f.line = i.line AND cardinality(ids) = 1
        ), dropped AS (
            DELETE FROM imported i USING found f WHERE f.line = i.line AND cardinality(ids) > 1
            RETURNING i.line
        )
        SELECT count(*) OVER (), line FROM dropped ORDER BY line LIMIT %(limit)s
        """,
        limit=MAX_LISTED,
    )
    cause = "several users have this address: give the file an id column, to say who is meant"
    return shared[0][0] if shared else 0, [BadRow(line, "email", cause) for _, line in shared]


async def drop_repeats(db: Db) -> tuple[int, list[BadRow]]:
    """Keeps the first row of each id. Returns how many went, and the first few of those."""
    await db.run("ANALYZE imported (id)")
    repeats = await db.tuples(
        """
        WITH repeated AS (
            SELECT id, min(line) AS first FROM imported GROUP BY id HAVING count(*) > 1
        ), dropped AS (
            DELETE FROM imported i USING repeated r WHERE i.id = r.id AND i.line > r.first
            RETURNING i.line, i.id, i.by_address, r.first
        )
        SELECT count(*) OVER (), line, id, by_address, first
        FROM dropped ORDER BY line LIMIT %(limit)s
        """,
        limit=MAX_LISTED,
    )
    # An id that was found by address is not the sender's to see.
    return repeats[0][0] if repeats else 0, [
        BadRow(line, "email", f"this user is repeated: only their row on line {first} counts")
        if by_address
        else BadRow(line, "id", f"{id_!r} is repeated: only its row on line {first} counts")
        for _, line, id_, by_address, first in repeats
    ]


async def create_new(db: Db) -> int:
    return await db.run(
        f"""
        INSERT INTO users (id, {_COLUMNS}) SELECT id, {", ".join(_GIVEN.values())} FROM imported i
        WHERE NOT EXISTS (SELECT FROM users u WHERE u.id = i.id)
        ORDER BY id ON CONFLICT (id) DO NOTHING
        """
    )


async def subscribe_all(db: Db, topic: str) -> None:
    await db.run(
        """
        INSERT INTO subscriptions (topic, user_id)
        SELECT %(topic)s, id FROM imported JOIN users USING (id) ORDER BY id ON CONFLICT DO NOTHING
        """,
        topic=topic,
    )


async def update_addresses(db: Db) -> None:
    """Users whose addresses would stay the same are not locked."""
    await db.run(
        f"""
        CREATE TEMPORARY TABLE readdressed ON COMMIT DROP AS
        SELECT u.id, given.key, given.value
        FROM imported i JOIN users u USING (id), json_each_text(i.addresses) given
        WHERE i.addresses IS NOT NULL
          AND given.value IS DISTINCT FROM {addresses.address_on("given.key", "u")}
        FOR NO KEY UPDATE OF u
        """
    )
    await addresses.replace(db, "SELECT * FROM readdressed")


async def update_changed(db: Db, language_zones: Mapping[str, str], now: datetime) -> None:
    """Rows that would stay the same are neither written nor locked."""
    await db.run(
        f"""
        CREATE TEMPORARY TABLE moved ON COMMIT DROP AS
        WITH changed AS (
            UPDATE users u SET ({_COLUMNS}) = ({_NEW_VALUES})
            FROM imported i JOIN users was USING (id)
            WHERE u.id = i.id AND ({_NEW_VALUES})
                IS DISTINCT FROM ({", ".join(f"u.{column}" for column in PROFILE_COLUMNS)})
            RETURNING u.id,
                (u.language, u.time_zone) IS DISTINCT FROM (was.language, was.time_zone) AS clock
        )
        SELECT id FROM changed WHERE clock
        """
    )
    await db.run("DECLARE moved_users CURSOR FOR SELECT id FROM moved")
    while ids := await db.values(f"FETCH {_CLOCK_BATCH} FROM moved_users"):
        await users.follow_clocks(db, ids, language_zones, now)
    await db.run("CLOSE moved_users")
