"""CSV that a spreadsheet opens as the text that it is."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime

# Without it, Excel reads the file in the machine's legacy encoding.
BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")

Cell = str | datetime | None


def csv_lines(rows: Iterable[Iterable[Cell]]) -> str:
    lines = io.StringIO()
    # Every cell is quoted, since some spreadsheets would also split a bare one at ; or a tab.
    csv.writer(lines, quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in rows)
    return lines.getvalue()


def _as_text(cell: Cell) -> str:
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%dT%H:%M:%SZ}"
    text = cell or ""
    runs = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r", "\n"))
    return f"'{text}" if runs else text
