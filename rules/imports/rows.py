"""What every format gives: a row's values, or why it has none."""

from dataclasses import dataclass
from typing import Any

MAX_LISTED = 100


@dataclass(frozen=True, slots=True)
class Row:
    """`values` has the fields that the row gives. None clears one."""

    line: int
    values: dict[str, Any]
    # It is for whoever has its email address, and its id is only for someone new.
    by_address: bool = False


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    field: str | None
    detail: str
