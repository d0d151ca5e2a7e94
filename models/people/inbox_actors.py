"""All that an inbox may show of the people who caused its events."""

from collections.abc import Iterable
from dataclasses import dataclass

from models.db import Db


@dataclass(frozen=True, slots=True)
class Actor:
    """The user who caused an event, as their profile now stands."""

    name: str | None
    avatar_url: str | None


async def by_id(db: Db, user_ids: Iterable[str | None]) -> dict[str | None, Actor]:
    """Leaves out an id that is no user's, and a user with neither a name nor a picture."""
    if not (ids := list(set(filter(None, user_ids)))):
        return {}
    rows = await db.tuples(
        "SELECT id, name, avatar_url FROM users WHERE id = ANY(%(ids)s)", ids=ids
    )
    return {id_: Actor(name, picture) for id_, name, picture in rows if name or picture}
