"""A user's profile and preferences, as an application states them."""

from collections.abc import Collection, Mapping
from datetime import time
from typing import Annotated, Any, Protocol, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from rules.addresses import clean_address
from rules.errors import Invalid
from rules.fields import STORABLE, Body, HttpsUrl, Label, Language, UserData, Zone
from rules.modes import EmailMode
from rules.text import encodable
from rules.types import BuiltIn

Address = Annotated[str, StringConstraints(max_length=320), AfterValidator(clean_address)]
# JSON Schema's `time` format must have an offset, and these must not.
LocalTime = Annotated[time, WithJsonSchema({"type": "string", "pattern": r"^\d\d:\d\d"})]

# Each channel has its own limits within this one.
AnyAddress = Annotated[str, StringConstraints(max_length=4096), STORABLE]

_SWITCH = TypeAdapter[bool | None](bool | None)
# An address is part of a key, and PostgreSQL's are at most 2,704 bytes long.
_LONGEST_STORED = 2048


class CleansAddresses(Protocol):
    def clean_address(self, text: str) -> str: ...


# Every installed channel, by its name.
Cleaners = Mapping[str, CleansAddresses]


def address_for(channel: CleansAddresses, text: str, field: str) -> str:
    """As the channel stores it."""
    try:
        address = channel.clean_address(text)
    except ValueError as error:
        raise Invalid(str(error) or "it is not an address on this channel", field) from None
    if len(address.encode()) > _LONGEST_STORED:
        raise Invalid(f"it is longer than {_LONGEST_STORED:,} bytes", field)
    return address


def clean_addresses(given: Mapping[str, str | None], channels: Cleaners) -> dict[str, str | None]:
    cleaned = {}
    for name, text in given.items():
        field = f"addresses.{encodable(name[:40])}"
        if name == BuiltIn.EMAIL:
            raise Invalid("give an email address as `email`, beside `addresses`", field)
        if name not in channels:
            others = ", ".join(other for other in channels if other != BuiltIn.EMAIL)
            raise Invalid(f"no channel with this name takes addresses: use {others}", field)
        cleaned[name] = None if text is None else address_for(channels[name], text, field)
    return cleaned


class QuietHours(Body):
    """Local times. The window may cross midnight."""

    start: LocalTime
    end: LocalTime

    @model_validator(mode="after")
    def _is_a_window(self) -> Self:
        if self.start.tzinfo or self.end.tzinfo:
            raise Invalid("write local times such as 22:00, with no offset")
        if self.start == self.end:
            raise Invalid("quiet hours must not start and end at the same time")
        return self


class Profile(Body):
    """A field that is left out keeps its value, and null clears it."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"email": "ada@example.org", "language": "pl", "time_zone": "Europe/Warsaw"}
            ]
        }
    )

    email: Address | None = None
    name: Label | None = None
    avatar_url: HttpsUrl | None = None
    language: Language | None = None
    time_zone: Zone | None = None
    quiet_hours: QuietHours | None = None
    addresses: dict[str, AnyAddress | None] | None = Field(
        None, description="By channel, for all but email. Only those that are named change."
    )
    data: UserData | None = Field(
        None, description="Up to 8 KiB, for templates to read as `user.data`. Replaced whole."
    )

    def cleaned(self, channels: Cleaners) -> Self:
        """With each address as its channel stores it."""
        if not self.addresses:
            return self
        return self.model_copy(update={"addresses": clean_addresses(self.addresses, channels)})


class GeneralChoice(Body):
    """Null has a tenant follow the general switch again, and returns that one to on."""

    optional_email: bool | None


class Choice(Body):
    """A field that is left out keeps its value, and null returns it to the default.

    Every other channel that is set up takes a boolean by its name, as `toast` does.
    """

    model_config = ConfigDict(extra="allow")

    email_mode: EmailMode | None = Field(None, examples=["daily"])
    inbox: bool | None = None
    toast: bool | None = None

    @property
    def switches(self) -> dict[str, Any]:
        return self.model_extra or {}

    def checked(self, switchable: Collection[str]) -> Self:
        """Only the registry knows which other fields there are."""
        switches = {}
        for name, value in self.switches.items():
            if name not in switchable:
                known = ", ".join([*type(self).model_fields, *switchable])
                field = encodable(name[:40])
                raise Invalid(f"there is no such field: use {known}", field)
            try:
                switches[name] = _SWITCH.validate_python(value)
            except ValidationError:
                raise Invalid("it must be true, false or null", name) from None
        return self.model_copy(update=switches)
