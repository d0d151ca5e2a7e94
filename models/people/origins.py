"""Users' stored choices, with who made each."""

from models.db import Db
from models.people.choices import CHOSEN
from rules.origins import Origin
from rules.preferences import Chosen

# By user and type: what was chosen for each channel, and by whom where that is known.
Made = dict[tuple[str, str], tuple[Chosen, dict[str, Origin]]]


async def of_users(db: Db, user_ids: list[str]) -> Made:
    query = f"SELECT user_id, type, {CHOSEN}, origins FROM preferences p"
    rows = await db.tuples(f"{query} WHERE user_id = ANY(%(users)s)", users=user_ids)
    return {
        (user_id, type_key): (chosen, {on: Origin(**origin) for on, origin in origins.items()})
        for user_id, type_key, chosen, origins in rows
    }


async def of_all_email_off(db: Db, user_ids: list[str]) -> dict[str, Origin]:
    query = "SELECT user_id, origin FROM general_preferences WHERE NOT optional_email"
    rows = await db.tuples(f"{query} AND user_id = ANY(%(users)s)", users=user_ids)
    return {user_id: Origin(**origin) for user_id, origin in rows}


async def of_mutes(db: Db, user_ids: list[str], topics: list[str]) -> dict[tuple[str, str], Origin]:
    """By user and topic."""
    query = "SELECT user_id, topic, origin FROM mutes WHERE topic = ANY(%(topics)s)"
    rows = await db.tuples(f"{query} AND user_id = ANY(%(users)s)", users=user_ids, topics=topics)
    return {(user_id, topic): Origin(**origin) for user_id, topic, origin in rows}
