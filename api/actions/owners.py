"""Many hosts' owners from one table."""

import asyncio
from io import BytesIO
from itertools import islice

from pydantic import BaseModel, Field

from models.db import Db
from models.laptops import hosts
from models.people.lookup import users_having
from rules.errors import Invalid
from rules.imports.files import Format, rows_of
from rules.imports.owners import Inventory, OwnerColumns, assign
from rules.imports.rows import MAX_LISTED, BadRow, Row

MAX_ROWS = 100_000


class OwnersImported(BaseModel):
    matched: int = Field(description="Hosts that now have the owner that the file gives them.")
    changed: int = Field(description="Those of them whose owner was another before.")
    failed: int = Field(description="Rows that were not applied.")
    errors: list[BadRow] = Field(description=f"The first {MAX_LISTED} rows that failed.")
    ignored_columns: list[str] = Field(description="Headings that stand for nothing here.")
    notes: list[str] = Field(description="Sentences on how the file as a whole was read.")


async def import_owners(db: Db, content: bytes, said: Format) -> OwnersImported:
    columns = OwnerColumns()
    rows = await asyncio.to_thread(_read, content, said, columns)
    names = {row.values["owner"] for row in rows if isinstance(row, Row)} - {None}
    users, labels = await users_having(db, list(names)), await hosts.labels(db)
    found = await asyncio.to_thread(lambda: assign(rows, Inventory(labels), users))
    return OwnersImported(
        matched=len(found.owners),
        changed=await hosts.set_owners_by_hand(db, found.owners),
        failed=len(found.errors),
        errors=found.errors[:MAX_LISTED],
        ignored_columns=columns.ignored,
        notes=columns.notes,
    )


def _read(content: bytes, said: Format, columns: OwnerColumns) -> list[Row | BadRow]:
    rows = list(islice(rows_of(BytesIO(content), said, columns), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise Invalid(f"the file has more than {MAX_ROWS:,} rows: split it")
    return rows
