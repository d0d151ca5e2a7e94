"""Users' stored choices, with who made each."""

from models.db import Db
from models.people.choices import CHOSEN
from rules.origins import Origin
from rules.preferences import Chosen

# In each key below the tenant is last, and is empty for a general choice.
# By user and type: what was chosen for each channel, and by whom where that is known.
Made = dict[tuple[str, str, str], tuple[Chosen, dict[str, Origin]]]

_THEIRS = "user_id = ANY(%(users)s) AND tenant = ANY(%(tenants)s)"


async def of_users(db: Db, user_ids: list[str], tenants: list[str]) -> Made:
    query = f"SELECT user_id, type, tenant, {CHOSEN}, origins FROM preferences p WHERE {_THEIRS}"
    return {
        (user_id, key, tenant): (chosen, {on: Origin(**origin) for on, origin in origins.items()})
        for user_id, key, tenant, chosen, origins in await db.tuples(
            query, users=user_ids, tenants=tenants
        )
    }


async def of_all_email(
    db: Db, user_ids: list[str], tenants: list[str]
) -> dict[tuple[str, str], Origin | None]:
    """By user: who turned it off, or None if it was turned on."""
    query = "SELECT user_id, tenant, optional_email, origin FROM general_preferences"
    rows = await db.tuples(f"{query} WHERE {_THEIRS}", users=user_ids, tenants=tenants)
    return {(user, tenant): None if on else Origin(**origin) for user, tenant, on, origin in rows}


async def of_mutes(
    db: Db, user_ids: list[str], topics: list[str], tenants: list[str]
) -> dict[tuple[str, str, str], Origin | None]:
    """By user and topic: who muted it, or None if the mute is lifted."""
    query = f"SELECT user_id, topic, tenant, lifted, origin FROM mutes WHERE {_THEIRS}"
    rows = await db.tuples(
        f"{query} AND topic = ANY(%(topics)s)", users=user_ids, topics=topics, tenants=tenants
    )
    return {
        (user_id, topic, tenant): None if lifted else Origin(**origin)
        for user_id, topic, tenant, lifted, origin in rows
    }
