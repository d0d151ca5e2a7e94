"""What both formats share: the names of the columns, and the check of each row."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from rules.errors import Invalid
from rules.faults import first_fault
from rules.fields import UserId
from rules.people import Cleaners, Profile
from rules.types import BuiltIn

PROFILE_COLUMNS = ("email", "name", "language", "time_zone", "data")
MAX_LISTED = 100

_SPELLINGS = {
    "id": "id userid user uid externalid subscriberid",
    "email": "email emailaddress mail mailaddress useremail",
    "name": "name fullname displayname",
    "language": "language lang locale languagecode preferredlanguage",
    "time_zone": "timezone tz zone timezonename timezoneid",
}


@dataclass(frozen=True, slots=True)
class Row:
    """`values` has the fields that the row gives. None clears one."""

    line: int
    values: dict[str, Any]


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    field: str | None
    detail: str


class _ImportedUser(Profile):
    id: UserId


class Headings(ABC):
    """What one file's headings stand for."""

    # The fields that name something, and that a spreadsheet must not have taken for numbers.
    ids: tuple[str, ...]
    # For the refusal of a file with no header: what one needs, and an example.
    needed: str
    example: str

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.ignored: list[str] = []
        self._fields = {word: field for field, words in spellings.items() for word in words.split()}

    @abstractmethod
    def suffice(self, fields: Set[str | None]) -> bool:
        """Whether a row with these fields can be the header."""

    def field_named(self, heading: str) -> str | None:
        """Whatever its letter case, spacing and punctuation."""
        return self._fields.get(_folded(heading)) if len(heading) <= 80 else None

    def ignore(self, heading: str) -> None:
        shown = heading[:80].encode(errors="replace").decode()
        if len(self.ignored) < MAX_LISTED and shown not in self.ignored:
            self.ignored.append(shown)

    def place(self, headings: Iterable[str], *, with_data: bool = False) -> dict[str, int]:
        """The position of each field among the headings. Only JSON can hold `data`."""
        places: dict[str, tuple[int, str]] = {}
        for place, heading in enumerate(headings):
            field = heading if with_data and heading == "data" else self.field_named(heading)
            if field is None:
                if heading:
                    self.ignore(heading)
            elif field in places:
                both = f"{places[field][1]!r} and {heading!r}"
                raise Invalid(f"{both} both stand for {field}: remove or rename one", field)
            else:
                places[field] = place, heading
        return {field: place for field, (place, _) in places.items()}


class Columns(Headings):
    """Of a file of users: each is a field of the profile, or a channel's address."""

    ids = ("id",)
    needed = "an id column"
    example = "id,email,name,language,time_zone"

    def __init__(self, channels: Cleaners) -> None:
        self.channels = {name: one for name, one in channels.items() if name != BuiltIn.EMAIL}
        own = {name: _folded(name) for name in self.channels if name not in _SPELLINGS}
        super().__init__(own | _SPELLINGS)

    def suffice(self, fields: Set[str | None]) -> bool:
        return "id" in fields


@lru_cache(maxsize=1024)
def _folded(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))


def checked(rows: Iterable[Row | BadRow], columns: Columns) -> Iterator[Row | BadRow]:
    """By the same rules as `PUT /v1/users/{id}`, and with the values as it would store them."""
    for row in rows:
        yield _check(row, columns.channels) if isinstance(row, Row) else row


def _check(row: Row, channels: Cleaners) -> Row | BadRow:
    given = row.values
    if given.get("id") is None:
        return BadRow(row.line, "id", "the row has no id")
    if addresses := {name: given.pop(name) for name in channels if name in given}:
        given["addresses"] = addresses
    try:
        user = _ImportedUser.model_validate(given).cleaned(channels)
    except ValidationError as error:
        place, cause = first_fault(error)
        return BadRow(row.line, place[-1 if place[0] == "addresses" else 0], cause)
    except Invalid as error:
        return BadRow(row.line, (error.field or "").removeprefix("addresses."), error.detail)
    return Row(row.line, {field: getattr(user, field) for field in given})
