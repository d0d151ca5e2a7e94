"""Where each user is reached on each channel."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from models.db import Db, as_json


def address_on(channel: str, user: str) -> str:
    """SQL for one address, given SQL for a channel's name and a row of `users`."""
    return f"""CASE WHEN {channel} = 'email' THEN {user}.email ELSE (
        SELECT address FROM addresses WHERE user_id = {user}.id AND addresses.channel = {channel}
        ORDER BY created_at DESC LIMIT 1
    ) END"""


def address_of(delivery: str, user: str) -> str:
    """SQL for where a row of `deliveries` would go today."""
    return f"""CASE WHEN {delivery}.subscription IS NULL
        THEN {address_on(f"{delivery}.channel", user)}
        ELSE (
            SELECT id::text FROM channel_subscriptions WHERE id = {delivery}.subscription
              AND (general OR tenants ? {delivery}.tenant OR {delivery}.mode = 'test')
        ) END"""


async def of_users(db: Db, user_ids: list[str]) -> dict[str, dict[str, str]]:
    """By user and channel, the newest. An email address is part of the profile instead."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for user_id, channel, address in await db.tuples(
        """
        SELECT a.user_id, a.channel, a.address
        FROM json_array_elements_text(%(users)s) AS wanted(id), LATERAL (
            SELECT * FROM addresses WHERE user_id = wanted.id ORDER BY created_at
        ) a
        """,
        users=as_json(user_ids),
    ):
        found[user_id][channel] = address
    return found


async def of_user(db: Db, user_id: str) -> dict[str, str]:
    return (await of_users(db, [user_id])).get(user_id, {})


async def save(db: Db, user_id: str, given: Mapping[str, str | None] | None) -> None:
    """Changes those that are named. None removes one, or in place of them all, every one."""
    if given is None:
        await db.run("DELETE FROM addresses WHERE user_id = %(user)s", user=user_id)
    elif given:
        rows = 'SELECT %(user)s::text COLLATE "C", * FROM json_each_text(%(given)s)'
        await replace(db, rows, user=user_id, given=as_json(given))


async def replace(db: Db, rows: str, **params: object) -> None:
    """`rows` is SQL for users, channels, and each one's only address or null. Lock them first."""
    await db.run(
        f"""
        WITH given (user_id, channel, address) AS ({rows}), replaced AS (
            DELETE FROM addresses a USING given g
            WHERE (a.user_id, a.channel) = (g.user_id, g.channel)
              AND a.address IS DISTINCT FROM g.address
        )
        INSERT INTO addresses (user_id, channel, address)
        SELECT * FROM given WHERE address IS NOT NULL
        ON CONFLICT (user_id, channel, address) DO UPDATE SET found = false WHERE addresses.found
        """,
        **params,
    )


async def note_lookup(
    db: Db, user_id: str, channel: str, email: str, address: str | None, now: datetime
) -> None:
    """Unless they have been given another email, or an address, while it was looked up."""
    query = f"""
        SELECT email = %(email)s AND {address_on("%(channel)s::text", "u")} IS NULL
        FROM users u WHERE id = %(id)s
    """
    await db.run("SELECT FROM users WHERE id = %(id)s FOR NO KEY UPDATE", id=user_id)
    if not await db.value(query, id=user_id, channel=channel, email=email):
        return
    whose = {"user_id": user_id, "channel": channel}
    if address:
        await db.merge("addresses", whose | {"address": address}, {"found": True})
    else:
        await db.merge("address_misses", whose, {"at": now})
