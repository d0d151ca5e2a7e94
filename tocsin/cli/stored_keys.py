"""The actions on keys, called on the database itself: an installation's first key needs no key."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

import psycopg
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from api.actions import keys
from api.actions.audit import Auditor
from api.paging import Page
from api.problems import field_errors
from config.database import parse_database_url
from models.db import Db
from models.operations import kept_secrets
from models.operations.keys import Key
from models.operations.keys import list_all as all_keys
from models.people import channel_subscriptions
from rules.errors import Refusal
from tocsin.cli.output import fail


def create(url: str, new: dict[str, Any]) -> Any:
    return _run(url, lambda db: keys.create(db, keys.NewKey.model_validate(new), _audit(db)))


def list_all(url: str) -> Any:
    async def listed(db: Db) -> Page[Key]:
        return Page(items=await all_keys(db))

    return _run(url, listed)


def revoke(url: str, key_id: UUID) -> None:
    _run(url, lambda db: keys.revoke(db, key_id, _audit(db)))


def replace(url: str, channel: str) -> Any:
    """The number of subscriptions removed. It opens nothing, so it works with the secret lost."""
    from channels.registry import installed

    names = {kind.name: kind.kept_key for kind in installed() if kind.kept_key}
    if channel not in names:
        fail(f"{channel!r} is no channel with a key of its own: use {', '.join(names)}")

    async def replaced(db: Db) -> int:
        await kept_secrets.forget(db, names[channel])
        removed = await channel_subscriptions.remove_everyones(db, channel)
        summary = f"Replaced the key of {channel} (subscriptions removed: {removed:,})"
        await _audit(db)("channel.key_replaced", summary)
        return removed

    return _run(url, replaced)


def _audit(db: Db) -> Auditor:
    return Auditor(db, None, "cli")


def _run(url: str, action: Callable[[Db], Awaitable[object]]) -> Any:
    try:
        url = parse_database_url(url)
    except ValueError as error:
        fail(f"TOCSIN_DATABASE_URL {str(error).removeprefix('it ')}")

    async def run() -> object:
        async with await psycopg.AsyncConnection.connect(url, connect_timeout=10) as connection:
            return await action(Db(connection))

    try:
        return to_jsonable_python(asyncio.run(run()))
    except ValidationError as error:
        fail("; ".join(f"{e.field}: {e.detail}" for e in field_errors(error.errors())))
    except Refusal as error:
        fail(error.detail)
    except psycopg.errors.UndefinedTable:
        fail("the database has no schema yet: run `tocsin migrate`")
    except psycopg.Error as error:
        fail(f"cannot use TOCSIN_DATABASE_URL: {str(error).splitlines()[0]}")
