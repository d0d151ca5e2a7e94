"""An .xlsx workbook: the sheet that has the table, and its rows."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import BadZipFile, ZipFile

from rules.errors import Invalid, TooLarge
from rules.imports import unpack
from rules.imports.grid import HEADER_WITHIN, Converted, Grid, no_header
from rules.imports.headings import Headings
from rules.imports.rows import BadRow, Row

MAX_PACKED = 16 * 1024**2
MAX_UNPACKED = 128 * 1024**2

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_AS_CSV = 'save the sheet as "CSV UTF-8", which can be larger'
_UNREADABLE = "this is not an .xlsx workbook, or it is damaged: open it, and save it as .xlsx again"


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _OLD_OFFICE))


@dataclass(frozen=True)
class _Sheet:
    path: Path

    @property
    def name(self) -> str:
        with self.path.open() as file:
            return str(json.loads(file.readline()))

    def records(self) -> Iterator[tuple[int, list[str]]]:
        with self.path.open() as file:
            next(file)
            for line, cells in map(json.loads, file):
                yield line, [c if isinstance(c, str) else Converted(c[0]) for c in cells]

    def header(self, columns: Headings) -> tuple[int, int]:
        """How many fields its best row names, or 0, and that row's number."""
        head = takewhile(lambda record: record[0] <= HEADER_WITHIN, self.records())
        fits = ((columns.fit(cells), line) for line, cells in head)
        return max(fits, key=lambda fit: fit[0], default=(0, 0))


def read_workbook(
    file: IO[bytes], wanted: str | None, columns: Headings, between: Callable[[], None]
) -> Iterator[Row | BadRow]:
    """`wanted` names a sheet. `between` is called every few rows."""
    content = file.read(MAX_PACKED + 1)
    _check_size(content)
    with TemporaryDirectory() as folder:
        sheets = _unpacked(content, Path(folder), wanted)
        sheet, start = _chosen(sheets, wanted, columns)
        if len(sheets) > 1:
            columns.notes.append(f"Only the sheet {sheet.name!r} was read.")
        records = (record for record in sheet.records() if record[0] >= start)
        grid = Grid(*next(records), columns)
        with closing(records):
            for line, cells in records:
                if not grid.is_filler(cells):
                    yield grid.row(line, cells)
                if line % 32 == 0:
                    between()


def _check_size(content: bytes) -> None:
    if content.startswith(_OLD_OFFICE):
        raise Invalid(
            "this workbook has a password, or is in the old .xls format:"
            " save it as .xlsx, with no password"
        )
    if len(content) > MAX_PACKED:
        raise TooLarge(f"a workbook can be at most {MAX_PACKED >> 20} MiB: {_AS_CSV}")
    try:
        with ZipFile(BytesIO(content)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (BadZipFile, ValueError, NotImplementedError):
        raise Invalid(_UNREADABLE) from None
    if size > MAX_UNPACKED:
        raise TooLarge(f"unpacked, a workbook can be at most {MAX_UNPACKED >> 20} MiB: {_AS_CSV}")


def _unpacked(content: bytes, folder: Path, wanted: str | None) -> list[_Sheet]:
    command = [sys.executable, "-P", unpack.__file__, str(folder), (wanted or "").strip()]
    ended = subprocess.run(command, input=content, capture_output=True)
    if ended.returncode == unpack.UNREADABLE:
        raise Invalid(_UNREADABLE)
    # Below zero, a signal ended it at one of its limits.
    if ended.returncode == unpack.TOO_LARGE or ended.returncode < 0:
        raise TooLarge(
            f"the workbook is too large to read. Its sheets can span {unpack.MAX_CELLS:,} cells,"
            f" empty ones included: delete any stray cell far from the table, or {_AS_CSV}"
        )
    ended.check_returncode()
    return [_Sheet(path) for path in sorted(folder.iterdir())]


def _chosen(sheets: list[_Sheet], wanted: str | None, columns: Headings) -> tuple[_Sheet, int]:
    """The one sheet that has a table, and its header's row."""
    if wanted and wanted.strip().lower() not in (one.name.strip().lower() for one in sheets):
        cause = f"the workbook has no sheet {wanted!r}: it has {_named(sheets)}"
        raise Invalid(cause, "sheet")
    headers = {sheet: sheet.header(columns) for sheet in sheets}
    tables = [sheet for sheet in sheets if headers[sheet][0]]
    if not tables:
        raise Invalid(
            no_header(columns, f" of the sheet {wanted!r}" if wanted else " of any sheet")
        )
    filled = [s for s in tables if any(line > headers[s][1] for line, _ in s.records())] or tables
    if len(filled) > 1:
        cause = f"the sheets {_named(filled)} each have such a table: name the sheet to read"
        raise Invalid(cause, "sheet")
    return filled[0], headers[filled[0]][1]


def _named(sheets: list[_Sheet]) -> str:
    names = ", ".join(repr(sheet.name[:40]) for sheet in sheets[:20])
    return names + (" and others" if len(sheets) > 20 else "")
