"""Many users from one file: receive it, check it, then apply it in one transaction."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO, Literal

from pydantic import BaseModel, Field

from activities.services import Services
from api.actions import channels
from api.actions.audit import Auditor
from models.db import Db
from models.people import import_changes, imports
from models.people.import_changes import ImportChanges
from rules.imports.files import Format, rows_of
from rules.imports.headings import Column
from rules.imports.rows import MAX_LISTED, BadRow, Row
from rules.imports.users import Columns, checked

BATCH_ROWS = 2000
# Imports that wait for their turn here hold no thread and no connection.
_turn = asyncio.Lock()


@dataclass(frozen=True)
class Order:
    """How to read a file, and what to do beside saving its users."""

    format: Format
    id_column: str | None = None
    topic: str | None = None


class Imported(BaseModel):
    imported: int
    created: int
    updated: int = Field(description="Users who were there before, whether changed or not.")
    failed: int
    errors: list[BadRow] = Field(description=f"The first {MAX_LISTED} rows that failed.")
    ignored_columns: list[str]
    columns: list[Column] = Field(description="How each heading was read.")
    keyed_by: Literal["id", "email"] = Field(description="What says whom a row is for.")
    notes: list[str] = Field(description="Sentences on how the file as a whole was read.")
    dry_run: bool = Field(description="If so, nothing was changed.")
    changes: ImportChanges | None = Field(description="In a dry run, for a key with `read`.")

    def leave_out(self, count: int, first: list[BadRow]) -> None:
        self.imported -= count
        self.failed += count
        self.errors = sorted(self.errors + first, key=lambda row: row.line)[:MAX_LISTED]


@asynccontextmanager
async def received(chunks: AsyncIterable[bytes]) -> AsyncIterator[IO[bytes]]:
    with TemporaryFile() as file:
        async for chunk in chunks:
            await asyncio.to_thread(file.write, chunk)
        yield file


async def rehearse(app: Services, file: IO[bytes], order: Order, *, may_read: bool) -> Imported:
    """The import without its second half: no user is written or locked."""
    async with _staged(app, file, order) as (db, result):
        result.dry_run, result.created = True, await import_changes.count_new(db)
        result.updated = result.imported - result.created
        if may_read:
            result.changes = await import_changes.find(db, result.updated)
    return result


async def import_users(
    app: Services,
    file: IO[bytes],
    order: Order,
    auditor_in: Callable[[Db], Awaitable[Auditor]] | None = None,
) -> Imported:
    async with _staged(app, file, order) as (db, result):
        result.created = await imports.create_new(db)
        result.updated = result.imported - result.created
        if order.topic:
            await imports.subscribe_all(db, order.topic)
        if auditor_in:
            into = f" into the topic {order.topic}" if order.topic else ""
            counts = f"{result.created:,} created, {result.updated:,} updated"
            await (await auditor_in(db))("user.imported", f"Imported people{into}: {counts}")
        # Last, since the users that these change stay locked until the commit.
        await imports.update_addresses(db)
        await imports.update_changed(db, app.settings.language_zones, datetime.now(UTC))
    return result


@asynccontextmanager
async def _staged(
    app: Services, file: IO[bytes], order: Order
) -> AsyncIterator[tuple[Db, Imported]]:
    """A transaction that has the file's good rows in a table, one for each user."""
    async with _turn:
        with TemporaryFile("w+", encoding="utf-8") as batches:
            columns = Columns(channels.addressed(app), order.id_column)
            result = await asyncio.to_thread(_check, file, order.format, columns, batches)
            async with app.transaction() as db:
                await imports.begin(db)
                while batch := await asyncio.to_thread(batches.readline):
                    await imports.stage(db, batch)
                if columns.by_address:
                    result.leave_out(*await imports.match_addresses(db))
                result.leave_out(*await imports.drop_repeats(db))
                yield db, result


def _check(file: IO[bytes], said: Format, columns: Columns, batches: IO[str]) -> Imported:
    """Writes the good rows to `batches`, one batch on each line."""
    good, failed = 0, 0
    errors: list[BadRow] = []
    batch: list[Row] = []
    for row in checked(rows_of(file, said, columns), columns):
        if isinstance(row, BadRow):
            if (failed := failed + 1) <= MAX_LISTED:
                errors.append(row)
            continue
        good += 1
        batch.append(row)
        if len(batch) == BATCH_ROWS:
            print(imports.pack(batch), file=batches)
            batch.clear()
    print(imports.pack(batch), file=batches)
    batches.seek(0)
    return Imported(
        imported=good,
        created=0,
        updated=0,
        failed=failed,
        errors=errors,
        ignored_columns=columns.ignored,
        columns=columns.seen,
        keyed_by="email" if columns.by_address else "id",
        notes=columns.notes,
        dry_run=False,
        changes=None,
    )
