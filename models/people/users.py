"""Users and their profiles."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from models.db import Db, as_json, in_batches
from models.delivery import deliveries, digests
from models.laptops import event_toasts
from models.people import addresses, inbox_changes
from models.tables.columns import same_folded
from models.tables.people import User
from rules.errors import NotFound, Unauthorized
from rules.people import Profile

# The columns that decide when a digest is due and when quiet hours end.
CLOCK_COLUMNS = frozenset({"language", "time_zone", "quiet_start", "quiet_end"})


async def find(db: Db, user_id: str, lock: str = "") -> User | None:
    return await db.one(User, f"SELECT * FROM users WHERE id = %(id)s {lock}", id=user_id)


async def find_many(db: Db, user_ids: list[str]) -> dict[str, User]:
    found = await db.all(User, "SELECT * FROM users WHERE id = ANY(%(ids)s)", ids=user_ids)
    return {user.id: user for user in found}


async def get(db: Db, user_id: str, lock: str = "") -> User:
    if user := await find(db, user_id, lock):
        return user
    raise NotFound("there is no user with this id", "user")


async def hold(db: Db, user_id: str) -> User:
    """Nobody else changes them until the transaction ends."""
    return await get(db, user_id, "FOR NO KEY UPDATE")


async def by_handle(db: Db, handle: UUID) -> User:
    if user := await db.one(User, "SELECT * FROM users WHERE handle = %(handle)s", handle=handle):
        return user
    raise Unauthorized("the token's user no longer exists", "token")


async def by_link_handle(db: Db, handle: UUID) -> User:
    query = "SELECT * FROM users WHERE link_handle = %(handle)s"
    if user := await db.one(User, query, handle=handle):
        return user
    raise Unauthorized("the link's user is gone, or has another address", "token")


async def list_page(db: Db, after: str | None, limit: int, email: str | None) -> list[User]:
    return await db.all(
        User,
        f"""
        SELECT * FROM users
        WHERE id > %(after)s AND (%(email)s::text IS NULL OR {same_folded("email", "%(email)s")})
        ORDER BY id LIMIT %(limit)s
        """,
        email=email,
        after=after or "",
        limit=limit,
    )


async def save(
    db: Db, user_id: str, profile: Profile, language_zones: Mapping[str, str], now: datetime
) -> User:
    """Changes only the fields that the profile was given. Its addresses have been cleaned."""
    given: dict[str, Any] = profile.model_dump(exclude_unset=True)
    if "quiet_hours" in given:
        quiet = given.pop("quiet_hours") or {}
        given |= {"quiet_start": quiet.get("start"), "quiet_end": quiet.get("end")}
    if "data" in given:
        given["data"] = given["data"] or {}
    new_addresses = given.pop("addresses", {})
    await db.merge("users", {"id": user_id}, given)
    await addresses.save(db, user_id, new_addresses)
    if CLOCK_COLUMNS & given.keys():
        await follow_clocks(db, [user_id], language_zones, now)
    return await get(db, user_id)


async def save_profiles(
    db: Db, profiles: Mapping[str, dict[str, Any]], language_zones: Mapping[str, str], now: datetime
) -> None:
    """Those that an event gives, by id. A user who would stay the same is not even locked."""
    for ids in in_batches(sorted(profiles)):
        differing = await db.tuples(
            """
            SELECT given.key, was IS NOT NULL AND NOT was @> (given.value - 'email' - 'name')
            FROM jsonb_each(%(profiles)s) given LEFT JOIN LATERAL (
                SELECT jsonb_build_object(
                    'email', email, 'name', name, 'language', language, 'time_zone', time_zone
                ) AS was FROM users WHERE id = given.key LIMIT 1
            ) u ON true WHERE was IS NULL OR NOT was @> given.value
            """,
            profiles=as_json({id_: profiles[id_] for id_ in ids}),
        )
        by_columns = defaultdict(list)
        for id_, _ in sorted(differing):
            by_columns[tuple(sorted(profiles[id_]))].append({"id": id_} | profiles[id_])
        for columns, rows in by_columns.items():
            changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
            then = f"ON CONFLICT (id) DO UPDATE SET {changes}"
            await db.insert("users", ", ".join(["id", *columns]), rows, then)
        if moved := [id_ for id_, has_moved in differing if has_moved]:
            await follow_clocks(db, moved, language_zones, now)


async def follow_clocks(
    db: Db, user_ids: list[str], language_zones: Mapping[str, str], now: datetime
) -> None:
    """Moves whatever waits for these users' local time, after a change to `CLOCK_COLUMNS`."""
    await digests.follow_clocks(db, user_ids, language_zones, now)
    await deliveries.recheck_quiet(db, user_ids, now)
    await event_toasts.recheck_quiet(db, user_ids)


async def delete(db: Db, user_id: str) -> None:
    """Their timeline and deliveries stay. What still waits is skipped at its recheck."""
    if not await db.run("DELETE FROM users WHERE id = %(id)s", id=user_id):
        raise NotFound("there is no user with this id", "user")
    # A later user with the same id starts with an empty inbox and gets none of the old email.
    await db.run(
        """
        UPDATE receipts SET left_out = 'user_deleted', inbox_at = NULL, item_id = NULL
        WHERE user_id = %(id)s AND left_out IS NULL
        """,
        id=user_id,
    )
    await inbox_changes.announce_to_all_streams(db, user_id)
    await event_toasts.recheck_user(db, user_id)
