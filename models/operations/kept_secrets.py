"""Secrets that a channel makes for itself once, such as the key that browsers subscribe to."""

from collections.abc import Callable

from models.db import Database, Db
from models.sealed import vault_of
from rules.errors import Unavailable
from rules.vault import all_readable


async def keep(database: Database, name: str, make: Callable[[], str]) -> str:
    """Of processes that make one at the same time, all get the first."""
    query = "SELECT secret FROM kept_secrets WHERE id = %(name)s"
    async with database.connect() as db:
        vault = vault_of(db)
        while (stored := await db.value(query, name=name)) is None:
            made = {"id": name, "secret": vault.seal(make())}
            await db.insert("kept_secrets", "id, secret", [made], "ON CONFLICT DO NOTHING")
    if not all_readable(secret := vault.open(stored)):
        raise Unavailable(f"the {name} needs an earlier secret: add it to TOCSIN_OLD_SECRETS")
    return secret


async def forget(db: Db, name: str) -> None:
    """The next `keep` makes another."""
    await db.run("DELETE FROM kept_secrets WHERE id = %(name)s", name=name)
