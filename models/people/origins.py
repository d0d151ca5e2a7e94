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
