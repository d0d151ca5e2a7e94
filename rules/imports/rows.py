"""What both formats share: the names of the columns, and the check of each row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from rules.errors import Invalid
from rules.fields import UserId
from rules.people import Profile

PROFILE_COLUMNS = ("email", "name", "language", "time_zone")
MAX_LISTED = 100

_SPELLINGS = {
    "id": "id userid user uid externalid subscriberid",
    "email": "email emailaddress mail mailaddress useremail",
    "name": "name fullname displayname",
    "language": "language lang locale languagecode preferredlanguage",
    "time_zone": "timezone tz zone timezonename timezoneid",
}
_FIELDS = {word: field for field, words in _SPELLINGS.items() for word in words.split()}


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


class IgnoredColumns(list[str]):
    def note(self, heading: str) -> None:
        shown = heading[:80].encode(errors="replace").decode()
        if len(self) < MAX_LISTED and shown not in self:
            self.append(shown)


class _ImportedUser(Profile):
    id: UserId


def field_named(heading: str) -> str | None:
    """Whatever its letter case, spacing and punctuation."""
    return _field_named(heading) if len(heading) <= 80 else None


@lru_cache(maxsize=1024)
def _field_named(heading: str) -> str | None:
    return _FIELDS.get("".join(filter(str.isalnum, heading.lower())))


def place_fields(headings: Iterable[str], ignored: IgnoredColumns) -> dict[str, int]:
    """The position of each field among the headings."""
    places: dict[str, tuple[int, str]] = {}
    for place, heading in enumerate(headings):
        field = field_named(heading)
        if field is None:
            if heading:
                ignored.note(heading)
        elif field in places:
            both = f"{places[field][1]!r} and {heading!r}"
            raise Invalid(f"{both} both stand for {field}: remove or rename one", field)
        else:
            places[field] = place, heading
    return {field: place for field, (place, _) in places.items()}


def checked(rows: Iterable[Row | BadRow]) -> Iterator[Row | BadRow]:
    """By the same rules as `PUT /v1/users/{id}`, and with the values as it would store them."""
    for row in rows:
        yield _check(row) if isinstance(row, Row) else row


def _check(row: Row) -> Row | BadRow:
    if row.values.get("id") is None:
        return BadRow(row.line, "id", "the row has no id")
    try:
        user = _ImportedUser.model_validate(row.values)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        return BadRow(row.line, str(first["loc"][0]), first["msg"].removeprefix("Value error, "))
    return Row(row.line, {field: getattr(user, field) for field in row.values})
