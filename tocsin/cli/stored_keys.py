"""The key routes, called on the database itself: an installation's first key needs no key."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

import psycopg
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from api.audit import Auditor
from api.problems import field_errors
from api.v1 import keys
from config.database import parse_database_url
from models.db import Db
from rules.errors import Refusal
from tocsin.cli.output import fail


def create(url: str, new: dict[str, Any]) -> Any:
    return _run(url, lambda db: keys.create_key(keys.NewKey.model_validate(new), db, _audit(db)))


def list_all(url: str) -> Any:
    return _run(url, keys.list_keys)


def revoke(url: str, key_id: UUID) -> None:
    _run(url, lambda db: keys.revoke_key(key_id, db, _audit(db)))


def _audit(db: Db) -> Auditor:
    return Auditor(db, None, "cli")


def _run(url: str, route: Callable[[Db], Awaitable[object]]) -> Any:
    try:
        url = parse_database_url(url)
    except ValueError as error:
        fail(f"TOCSIN_DATABASE_URL {str(error).removeprefix('it ')}")

    async def run() -> object:
        async with await psycopg.AsyncConnection.connect(url, connect_timeout=10) as connection:
            return await route(Db(connection))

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
