"""Lists: a page of items, and the cursor of the next."""

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field

Item = TypeVar("Item")
Row = TypeVar("Row")

Limit = Annotated[int, Query(ge=1, le=1000)]
# For a list whose rows have serial numbers.
RowCursor = Annotated[int | None, Query(ge=0, lt=2**63)]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(default=None, description="Pass it as `cursor` for the next page.")


def split_page(
    rows: Sequence[Row], limit: int, cursor_of: Callable[[Row], object]
) -> tuple[Sequence[Row], str | None]:
    """`rows` were asked for with one more than `limit`, which shows whether a page follows."""
    return rows[:limit], str(cursor_of(rows[limit - 1])) if len(rows) > limit else None
