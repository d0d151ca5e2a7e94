"""From a file's bytes to its rows, in any of the formats."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from rules.errors import Invalid
from rules.imports.headings import Headings
from rules.imports.json_lines import read_json_lines
from rules.imports.lines import lines_of
from rules.imports.rows import BadRow, Row
from rules.imports.tables import read_table
from rules.imports.workbooks import is_workbook, read_workbook

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class Format:
    """What the sender says of a file. A workbook is known by its first bytes."""

    is_json: bool = False
    charset: str = "utf-8"
    sheet: str | None = None


def rows_of(file: IO[bytes], said: Format, columns: Headings) -> Iterator[Row | BadRow]:
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    if is_workbook(start):
        return read_workbook(file, said.sheet, columns, _let_requests_run)
    if said.sheet:
        raise Invalid("only an .xlsx workbook has sheets, and this file is not one", "sheet")
    reader = read_json_lines if said.is_json else read_table
    return reader(lines_of(file, said.charset, _let_requests_run), columns)


def _let_requests_run() -> None:
    """Without this, the event loop would wait 5 ms for the interpreter after each system call."""
    time.sleep(0)
