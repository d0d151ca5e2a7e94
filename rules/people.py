"""A user's profile and preferences, as an application states them."""

from datetime import time
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)

from rules.addresses import clean_address
from rules.errors import Invalid
from rules.fields import Body, Label, Language, Zone
from rules.modes import EmailMode

Address = Annotated[str, StringConstraints(max_length=320), AfterValidator(clean_address)]
# JSON Schema's `time` format must have an offset, and these must not.
LocalTime = Annotated[time, WithJsonSchema({"type": "string", "pattern": r"^\d\d:\d\d"})]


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
    language: Language | None = None
    time_zone: Zone | None = None
    quiet_hours: QuietHours | None = None


class Choice(Body):
    """A field that is left out keeps its value, and null returns it to the default."""

    email_mode: EmailMode | None = Field(None, examples=["daily"])
    inbox: bool | None = None
    toast: bool | None = None
