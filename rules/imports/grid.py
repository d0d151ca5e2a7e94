"""The rows under a header, whether the cells come from CSV or from a workbook."""

import re
from collections.abc import Mapping, Sequence

from rules.errors import Invalid
from rules.imports.headings import Column, Headings
from rules.imports.rows import BadRow, Row

HEADER_WITHIN = 50

# 1.23E+11, 42.0 and 1,234: what a spreadsheet leaves of an id that it took for a number.
_MANGLED_ID = re.compile(
    r"\d(?:[.,]\d+)?[Ee]\+\d+|\d+[.,]00?|\d{1,3}(?:[,\xa0\u202f]\d{3})+(?:\.00?)?|##+"
)
_FORMULA_ERROR = re.compile(r"#(?:N/A|NAME\?|[A-Z/0]+!)")
_TOTAL = re.compile(r"(grand |sub)?totals?(:.*)?|sum:?", re.IGNORECASE)
_REFILL = "format the column as text, then fill it again from its source"


class Converted(str):
    """A workbook's cell that is not what was typed: a date, an error or a number that was cut."""


class Grid:
    def __init__(self, line: int, headings: Sequence[str], columns: Headings) -> None:
        try:
            self.places = columns.place(headings)
        except Invalid as error:
            raise Invalid(f"line {line}: the columns {error.detail}") from None
        self._headings, self._columns = headings, columns
        self._unnamed = [place for place, heading in enumerate(headings) if not heading]

    def is_filler(self, cells: Sequence[str]) -> bool:
        """An empty row, or the header again."""
        return not any(cells) or cells == self._headings

    def row(self, line: int, cells: Sequence[str]) -> Row | BadRow:
        for place in self._unnamed:
            if place < len(cells) and cells[place]:
                self._columns.record(Column(f"column {place + 1}", None))
        values = {}
        for field, place in self.places.items():
            if (cell := cells[place]) and (fault := self._fault_of(field, cell)):
                return BadRow(line, field, f"{cell[:40]!r} {fault}")
            values[field] = cell or None
        if _TOTAL.fullmatch(values.get("id") or "") and _has_no_words(values):
            return BadRow(line, "id", "it looks like a row of totals, not a user: delete it")
        return Row(line, values)

    def _fault_of(self, field: str, cell: str) -> str | None:
        if cell[0] == "#" and _FORMULA_ERROR.fullmatch(cell):
            return "is the error of a spreadsheet's formula: mend the formula, or type the value"
        if isinstance(cell, Converted):
            return f"is what the spreadsheet made of the text that was typed: {_REFILL}"
        if field in self._columns.ids and _MANGLED_ID.fullmatch(cell):
            return f"looks like an id that a spreadsheet has changed: {_REFILL}"
        return None


def _has_no_words(values: Mapping[str, str | None]) -> bool:
    others = "".join(value or "" for field, value in values.items() if field != "id")
    return not any(map(str.isalpha, others))


def no_header(columns: Headings, where: str = "") -> str:
    return (
        f"no header with {columns.needed} is in the first {HEADER_WITHIN} lines{where}:"
        f" start with a row such as {columns.example}"
    )
