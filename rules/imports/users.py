"""A file of users: the names of its columns, and the check of each row."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any

from pydantic import ValidationError

from rules.errors import Invalid
from rules.faults import first_fault
from rules.fields import UserId
from rules.imports.headings import MAX_HEADING, Column, Headings, folded
from rules.imports.rows import BadRow, Row
from rules.people import Cleaners, Profile

PROFILE_COLUMNS = ("email", "name", "avatar_url", "language", "time_zone", "data")

_FIRST, _LAST, _OTHER_EMAIL = "first_name", "last_name", "other_email"
_SPELLINGS = {
    "id": "id userid user uid externalid subscriberid",
    "email": "email emailaddress mail mailaddress useremail",
    _OTHER_EMAIL: "primaryemail workemail businessemail emailid emailadresse adresseemail",
    "name": "name fullname displayname",
    _FIRST: "firstname givenname forename fname",
    _LAST: "lastname familyname surname lname",
    "avatar_url": "avatarurl",
    "language": "language lang locale languagecode preferredlanguage",
    "time_zone": "timezone tz zone timezonename timezoneid",
}
_PHONE = re.compile(r"phone|mobile|^cell$|^tel$")
_NUMBER = re.compile(r"\d[\d.,]*([Ee]\+\d+)?")
_BY_ADDRESS = (
    "With no id column, a row updates the user who has its email address."
    " A new user's id is their address, in lower case."
)


class _ImportedUser(Profile):
    id: UserId


class Columns(Headings):
    """Each is a field of the profile, or a channel's address. `id_column` names the id's."""

    ids = ("id",)
    needed = "an id or email column"
    example = "id,email,name,language,time_zone"

    def __init__(self, channels: Cleaners, id_column: str | None = None) -> None:
        self.channels = channels
        own = {name: folded(name) for name in self.channels if name not in _SPELLINGS}
        super().__init__(own | _SPELLINGS)
        self._id_column = id_column and folded(id_column)
        self._keys = {"id", "email", _OTHER_EMAIL}
        if id_column:
            is_address = super().field_named(id_column) in ("email", _OTHER_EMAIL)
            self._keys = {"email" if is_address else "id"}
            self.needed, self.example = f"the column {id_column!r}", f"{id_column},name"

    @property
    def by_address(self) -> bool:
        return _BY_ADDRESS in self.notes

    def suffice(self, fields: Set[str | None]) -> bool:
        return not self._keys.isdisjoint(fields)

    def field_named(self, heading: str) -> str | None:
        field = super().field_named(heading)
        if not self._id_column:
            return field
        if len(heading) <= MAX_HEADING and folded(heading) == self._id_column:
            return min(self._keys)
        return None if field == "id" or field in self._keys else field

    def read(self, headings: Sequence[str]) -> list[Column]:
        columns = super().read(headings)
        fields = {column.field for column in columns}
        if _LAST in fields and _FIRST not in fields:
            # Beside "Surname" alone, "Name" is the first name.
            columns = [
                Column(c.heading, _FIRST) if c.field and folded(c.heading) == "name" else c
                for c in columns
            ]
            fields = {column.field for column in columns}
        return [self._among(column, fields) for column in columns]

    def _among(self, column: Column, fields: Set[str | None]) -> Column:
        heading, field = column.heading, column.field
        if field == _OTHER_EMAIL:
            return Column(heading, None if "email" in fields else "email")
        if field in (_FIRST, _LAST) and "name" in fields:
            return Column(heading, None, "Another column has the whole name.")
        if field == _LAST and _FIRST not in fields:
            return Column(heading, None, "There is no first name to join it to.")
        return column if field else Column(heading, None, self._advice(heading, fields))

    def _advice(self, heading: str, fields: Set[str | None]) -> str | None:
        """For an ignored column that may hold addresses. None is guessed to."""
        word, unused = folded(heading[:MAX_HEADING]), self.channels.keys() - fields
        if "sms" in unused and _PHONE.search(word):
            return "Each SMS costs money, so a number is read only from a column named sms."
        if "mail" in word and fields.isdisjoint({"email", _OTHER_EMAIL}):
            return "If it has their addresses, rename it to email."
        named = min((name for name in unused if name in word), default=None)
        return named and f"If it has their addresses on that channel, rename it to {named}."


def checked(rows: Iterable[Row | BadRow], columns: Columns) -> Iterator[Row | BadRow]:
    """By the same rules as `PUT /v1/users/{id}`, and with the values as it would store them."""
    has_ids = False
    for row in rows:
        if isinstance(row, BadRow):
            yield row
            continue
        # Among JSON Lines that have ids, one that has none is a mistake.
        has_ids = has_ids or "id" in row.values
        by_address = not has_ids and "email" in row.values and columns.suffice({"email"})
        if by_address and not columns.by_address:
            columns.notes.append(_BY_ADDRESS)
        try:
            yield Row(row.line, _cleaned(row.values, columns.channels, by_address), by_address)
        except Invalid as error:
            yield BadRow(row.line, error.field, error.detail)


def _cleaned(given: dict[str, Any], channels: Cleaners, by_address: bool) -> dict[str, Any]:
    if by_address:
        if given["email"] is None:
            raise Invalid("the row has no email address, and the file has no id column", "email")
        # Until the address has been checked.
        given["id"] = "-"
    elif given.get("id") is None:
        raise Invalid("the row has no id", "id")
    if _FIRST in given:
        given["name"] = _joined(given.pop(_FIRST), given.pop(_LAST, None))
    if addresses := {name: given.pop(name) for name in channels if name in given}:
        given["addresses"] = addresses
    try:
        user = _ImportedUser.model_validate(given).cleaned(channels)
    except ValidationError as error:
        place, cause = first_fault(error)
        raise Invalid(cause, place[-1 if place[0] == "addresses" else 0]) from None
    except Invalid as error:
        channel = (error.field or "").removeprefix("addresses.")
        raise Invalid(_with_cause(error.detail, addresses.get(channel)), channel) from None
    values = {field: getattr(user, field) for field in given}
    if by_address:
        values["id"] = id_from_address(values["email"])
    return values


def id_from_address(address: str) -> str:
    if len(id_ := address.lower()) > 128:
        raise Invalid("an address of over 128 characters cannot be an id: give an id", "email")
    return id_


def _joined(first: object, last: object) -> str | None:
    if not (isinstance(first, str | None) and isinstance(last, str | None)):
        raise Invalid("a first or last name must be text", "name")
    is_whole = first and first.endswith(f" {last}")
    return " ".join(f"{first or ''} {'' if is_whole else last or ''}".split()) or None


def _with_cause(refusal: str, address: str | None) -> str:
    # To put the + back would be a guess: 4155550100 is a number in California and in Switzerland.
    if not _NUMBER.fullmatch(address or ""):
        return refusal
    return (
        f"{refusal.removesuffix('.')}. A spreadsheet drops the + and the leading zeros of what it"
        " takes for a number: format the column as text, then fill it again"
    )
