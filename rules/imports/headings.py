"""Which field each of a file's headings stands for."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from rules.errors import Invalid
from rules.imports.rows import MAX_LISTED
from rules.text import encodable

MAX_HEADING = 80

# Only these are dropped: "Email (manager)" is not the user's own.
_REMARK = re.compile(r"\b(required|mandatory|optional|(read|upload) only)\W*$")
# "Name [displayName]"
_TWICE_NAMED = re.compile(r"([^\[]+)\[(\w+)\]")


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    # None if it is ignored.
    field: str | None
    note: str | None = None


class Headings(ABC):
    """What one file's headings stand for."""

    # The fields that name something, and that a spreadsheet must not have taken for numbers.
    ids: tuple[str, ...]
    # For the refusal of a file with no header: what one needs, and an example.
    needed: str
    example: str

    def __init__(self, spellings: Mapping[str, str]) -> None:
        # Sentences on how the file as a whole was read.
        self.notes: list[str] = []
        self._seen: dict[str, Column] = {}
        self._fields = {word: field for field, words in spellings.items() for word in words.split()}

    @abstractmethod
    def suffice(self, fields: Set[str | None]) -> bool:
        """Whether a row with these fields can be the header."""

    @property
    def seen(self) -> list[Column]:
        return list(self._seen.values())

    @property
    def ignored(self) -> list[str]:
        return [column.heading for column in self.seen if column.field is None]

    def fit(self, cells: Iterable[str]) -> int:
        """How many fields a row names, or 0 if it cannot be the header."""
        fields = {self.field_named(cell.strip()) for cell in cells} - {None}
        return len(fields) if self.suffice(fields) else 0

    def field_named(self, heading: str) -> str | None:
        """Whatever its letter case, spacing and punctuation."""
        if len(heading) > MAX_HEADING:
            return None
        twice = _TWICE_NAMED.match(heading)
        names = [heading, twice[1]] if twice and self._agree(*twice.groups()) else [heading]
        return next(filter(None, map(self._spelt, names)), None)

    def _spelt(self, name: str) -> str | None:
        return self._fields.get(folded(name))

    def _agree(self, one: str, other: str) -> bool:
        return self._spelt(one) == self._spelt(other)

    def read(self, headings: Sequence[str]) -> list[Column]:
        """A subclass may read one heading in the light of the others."""
        return [Column(heading, self.field_named(heading)) for heading in headings]

    def record(self, column: Column) -> None:
        shown = encodable(column.heading[:MAX_HEADING])
        if len(self._seen) < MAX_LISTED * (2 if column.field else 1):
            self._seen.setdefault(shown, Column(shown, column.field, column.note))

    def place(self, headings: Sequence[str], *, with_data: bool = False) -> dict[str, int]:
        """The position of each field among the headings. Only JSON can hold `data`."""
        places: dict[str, int] = {}
        for place, column in enumerate(self.read(headings)):
            if with_data and column.heading == "data":
                column = Column("data", "data")
            if column.field in places:
                both = f"{headings[places[column.field]]!r} and {column.heading!r}"
                cause = f"{both} both stand for {column.field}: remove or rename one"
                raise Invalid(cause, column.field)
            if column.field:
                places[column.field] = place
            if column.heading:
                self.record(column)
        return places


@lru_cache(maxsize=1024)
def folded(heading: str) -> str:
    """Its letters and digits in lower case, without a remark such as "[Required]"."""
    return "".join(filter(str.isalnum, _REMARK.sub("", heading.lower()))) or heading.strip()
