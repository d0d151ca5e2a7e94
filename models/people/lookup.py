"""Whom an operator means by what they typed: an id or an email address."""

import re

from models.db import Db
from models.tables.columns import same_folded
from rules.errors import Invalid
from rules.fields import UNSTORABLE

# As a mail program copies one person: `Name <address>`.
_NAMED_ADDRESS = re.compile(r"^[^<>@]*<([^<>]+)>$")


async def users_having(db: Db, names: list[str]) -> dict[str, list[str]]:
    """For each name, all who have it as their id or their address."""
    return dict(
        await db.tuples(
            f"""
            SELECT given.word, ARRAY(
                SELECT id FROM users WHERE id = given.word COLLATE "C"
                UNION SELECT id FROM users WHERE {same_folded("email", "given.word")} ORDER BY id
            ) FROM unnest(%(names)s::text[]) AS given(word)
            """,
            names=names,
        )
    )


async def users_called(db: Db, names: list[str]) -> dict[str, list[str]]:
    """The same, but the user who has a name as their id is the only one meant by it."""
    found = await users_having(db, names)
    return {name: [name] if name in ids else ids for name, ids in found.items()}


async def user_called(db: Db, typed: str, field: str = "user") -> str:
    """The id of the one user who is meant. Anything else is refused at `field`."""
    # An id may itself end in a space.
    forms = [typed, typed.strip(), *_NAMED_ADDRESS.findall(typed.strip())]
    names = [] if UNSTORABLE.search(typed) else forms
    found = await users_called(db, names)
    match next(filter(None, map(found.get, names)), []):
        case [user_id]:
            return str(user_id)
        case []:
            raise Invalid("there is no user with this id or address", field)
    raise Invalid("several users have this address: give the id of one of them", field)
