"""CSV, as spreadsheets save it and as people type it."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from rules.errors import Invalid
from rules.imports.grid import HEADER_WITHIN, Grid, no_header
from rules.imports.headings import Headings
from rules.imports.lines import MAX_ROW
from rules.imports.rows import BadRow, Row

DELIMITERS = ",;\t|"

_SEP_LINE = re.compile(r'"?sep=(?P<delimiter>[^\w"\n])"?[,;\t| ]*\n?', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    delimiter: str


def read_table(lines: Iterator[str], columns: Headings) -> Iterator[Row | BadRow]:
    head = list(islice(lines, HEADER_WITHIN))
    header = _find_header(head, columns)
    records = _records(chain(head[header.line - 1 :], lines), header)
    _, headings = next(records)
    grid = Grid(header.line, headings, columns)
    needed = max(grid.places.values()) + 1
    width = max(place for place, heading in enumerate(headings, 1) if heading)
    for line, cells in records:
        if grid.is_filler(cells):
            continue
        if len(cells) < needed:
            cause = "give every column a cell, even if it is empty"
        elif any(cells[width:]):
            cause = f"put quotes around a cell that holds {header.delimiter!r}"
        else:
            yield grid.row(line, cells)
            continue
        yield BadRow(line, None, f"the header has {width} cells and this row {len(cells)}: {cause}")


def _find_header(head: list[str], columns: Headings) -> _Header:
    """The line and delimiter that give the needed columns and the most other known ones."""
    if not any(line.strip() for line in head) and len(head) < HEADER_WITHIN:
        raise Invalid("the file is empty")
    stated = _SEP_LINE.fullmatch(head[0])
    fits = {}
    for index in range(len(head)):
        for delimiter in stated["delimiter"] if stated else DELIMITERS:
            try:
                cells = next(csv.reader(head[index:], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            if fit := columns.fit(cells):
                fits[_Header(index + 1, delimiter)] = fit, -index, len(cells)
    if not fits:
        raise Invalid(f"{no_header(columns)}, parted by commas, semicolons, tabs or pipes")
    return max(fits, key=fits.__getitem__)


def _records(lines: Iterable[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and trimmed cells."""
    start, size, ended = header.line, 0, False
    taken: list[str] = []

    def feed() -> Iterator[str]:
        nonlocal size, ended
        for line in lines:
            taken.append(line)
            size += len(line)
            if size > MAX_ROW:
                raise _unclosed(start)
            yield line
        ended = True

    # The reader's own strict mode would refuse a space after a closing quote.
    delimiter = re.escape(header.delimiter)
    cell = rf'(?> *"(?:[^"]|"")*+" *|(?! *")[^{delimiter}\n]*)'
    well_quoted = re.compile(rf"{cell}(?:{delimiter}{cell})*+\n?")
    for cells in csv.reader(feed(), delimiter=header.delimiter, skipinitialspace=True):
        if ended or (len(taken) > 1 and not well_quoted.fullmatch("".join(taken))):
            raise _unclosed(start)
        yield start, [text.strip() for text in cells]
        start, size = start + len(taken), 0
        taken.clear()


def _unclosed(line: int) -> Invalid:
    return Invalid(
        f"line {line} opens a quote that is not closed, so it would swallow the rows after it:"
        " close it, and double any quote inside a quoted cell"
    )
