"""Connections to PostgreSQL, and the few ways in which queries are run on them."""

import asyncio
import select
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

import msgspec
from psycopg import AsyncConnection, AsyncCursor
from psycopg.rows import AsyncRowFactory, RowMaker, args_row, class_row, scalar_row, tuple_row
from psycopg.types.json import set_json_loads
from psycopg_pool import AsyncConnectionPool
from pydantic_core import from_json, to_jsonable_python

from models.watch import CONNECT_SECONDS, Connection, Watch, no_answer

Row = TypeVar("Row")

# Several times as fast as pydantic's, to which it leaves the types that it does not know.
_encode = msgspec.json.Encoder(enc_hook=to_jsonable_python).encode


def as_json(value: Any) -> str:
    """Rows travel as one JSON parameter: it is far cheaper than adapting each value."""
    return _encode(value).decode()


def in_batches(rows: Sequence[Row], size: int = 2000) -> Iterator[Sequence[Row]]:
    """So that no one parameter is tens of megabytes."""
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _rows_of(row_type: type[Row]) -> AsyncRowFactory[Row]:
    """A dataclass whose fields are the columns, in order, is built several times as fast."""

    def make(cursor: AsyncCursor[Any]) -> RowMaker[Row]:
        columns = tuple(column.name for column in cursor.description or ())
        in_order = columns == getattr(row_type, "__match_args__", None)
        return (args_row if in_order else class_row)(row_type)(cursor)

    return make


class Db:
    """One connection. Parameters are named, as `%(name)s`."""

    def __init__(self, connection: AsyncConnection[Any]) -> None:
        self.connection = connection
        # What `models.runs.wakeups.wake` wrote here, for the caller to start once it has committed.
        self.wakeups: list[Any] = []
        self.answered = False

    async def _execute(
        self, query: str, params: dict[str, Any], rows: AsyncRowFactory[Any] = tuple_row
    ) -> AsyncCursor[Any]:
        cursor = await self.connection.cursor(row_factory=rows).execute(query, params)
        self.answered = True
        return cursor

    async def run(self, query: str, **params: Any) -> int:
        """The number of rows that the statement touched."""
        return (await self._execute(query, params)).rowcount

    async def all(self, row_type: type[Row], query: str, **params: Any) -> list[Row]:
        return await (await self._execute(query, params, _rows_of(row_type))).fetchall()

    async def one(self, row_type: type[Row], query: str, **params: Any) -> Row | None:
        rows = await self.all(row_type, query, **params)
        return rows[0] if rows else None

    async def tuples(self, query: str, **params: Any) -> list[Any]:
        return await (await self._execute(query, params)).fetchall()

    async def values(self, query: str, **params: Any) -> list[Any]:
        return await (await self._execute(query, params, scalar_row)).fetchall()

    async def value(self, query: str, **params: Any) -> Any:
        values = await self.values(query, **params)
        return values[0] if values else None

    async def ping(self) -> None:
        await self.run("SELECT 1")

    async def insert(self, table: str, columns: str, rows: Iterable[Any], then: str = "") -> None:
        """Inserts dicts or dataclasses in one statement. `then` is its ON CONFLICT clause."""
        if rows := list(rows):
            await self.run(
                f"INSERT INTO {table} ({columns}) SELECT {columns}"
                f" FROM json_populate_recordset(NULL::{table}, %(rows)s) {then}",
                rows=as_json(rows),
            )

    async def merge(self, table: str, key: dict[str, Any], given: dict[str, Any]) -> None:
        """Creates the row, or changes only the columns that are given."""
        row = key | given
        changes = ", ".join(f"{column} = excluded.{column}" for column in given or key)
        then = f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"
        await self.insert(table, ", ".join(row), [row], then)


async def _configure(connection: AsyncConnection[Any]) -> None:
    set_json_loads(from_json, connection)
    # Every query here is a short walk of an index. Compiling one takes longer than running it.
    # Each email is stored, and where the server has lz4, that is far cheaper than the default.
    await connection.execute(
        """
        SET TIME ZONE 'UTC'; SET jit = off; SET random_page_cost = 1.1;
        SELECT set_config(name, 'lz4', false) FROM pg_settings
        WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)
        """
    )


async def _check(connection: AsyncConnection[Any]) -> None:
    # An idle connection has something to read only if the server has closed it, so a restart of
    # PostgreSQL fails no request and a healthy connection costs no round trip.
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    if poller.poll(0):
        await AsyncConnectionPool.check_connection(connection)


class Database:
    def __init__(self, url: str, connections: int = 10) -> None:
        self.url = url
        self._watch = Watch(url)
        self._pool: AsyncConnectionPool[Any] = AsyncConnectionPool(
            url,
            connection_class=Connection,
            min_size=1,
            max_size=connections,
            open=False,
            timeout=10,
            # The pool's backoff doubles without limit, so it starts afresh every few seconds.
            reconnect_timeout=4,
            configure=self._adopt,
            check=_check,
            # A plan that was prepared while a table was small would scan it once it is large.
            kwargs={
                "autocommit": True,
                "prepare_threshold": None,
                "connect_timeout": CONNECT_SECONDS,
            },
        )

    async def _adopt(self, connection: AsyncConnection[Any]) -> None:
        self._watch.connected(connection)
        await _configure(connection)

    async def __aenter__(self) -> "Database":
        await self._pool.open()
        # After a silence, the idle connections may lead to a server that is gone.
        self._watching = asyncio.create_task(self._watch.run(on_return=self._pool.drain))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._watching.cancel()
        await self._pool.close()

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Db]:
        """For reads and single statements: each statement commits by itself."""
        use, db = await self._watch.begin(), None
        try:
            async with AsyncExitStack() as stack:
                try:
                    async with asyncio.timeout(None) as use.holds:
                        connection = await stack.enter_async_context(self._pool.connection())
                except TimeoutError:
                    raise no_answer() from None
                use.holds, db = connection, Db(connection)
                yield db
        finally:
            self._watch.end(use, answered=db is not None and db.answered)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Db]:
        async with self.connect() as db, db.connection.transaction():
            yield db
