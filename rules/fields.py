"""The values that requests are made of, each with its limit."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    WithJsonSchema,
)
from pydantic_core import to_json

from rules.errors import Invalid
from rules.languages import clean_language
from rules.zones import clean_zone

MAX_DATA_BYTES = 64 * 1024
MAX_USER_DATA_BYTES = 8 * 1024
MAX_DATA_DEPTH = 32
# Everything waits for less than retention keeps it.
MAX_WAIT = timedelta(days=90)
KEY_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.:-]*$"
DURATION = "an ISO 8601 duration such as PT30M or P2D"

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
# PostgreSQL cannot store NUL, and UTF-8 cannot hold a lone surrogate.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Body(BaseModel):
    """A request's body. A misspelt field is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid")


def _without_defaults(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("default", None)


# For a body whose missing fields keep their values. A generated client would send the defaults.
KEEPS_THE_REST = ConfigDict(json_schema_extra=_without_defaults)


def _storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise Invalid("text may not hold a NUL character or half of a surrogate pair")
    return text


def _one_line(text: str) -> str:
    if _CONTROL.search(text):
        raise Invalid("it may not hold line breaks or other control characters")
    return text


def _digits_of_integer(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _web_url(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    raise Invalid("it must be an absolute http or https URL")


def _https(url: str) -> str:
    if urlsplit(url).scheme != "https":
        raise Invalid("it must be an https URL")
    return url


def _iso_duration(value: Any) -> Any:
    # Pydantic alone would read a bare 30 as seconds, where minutes may have been meant.
    if isinstance(value, str) and value.upper().startswith(("P", "-P")):
        return value.upper()
    if isinstance(value, timedelta):
        return value
    raise Invalid(f"it must be {DURATION}")


def _bounded_wait(wait: timedelta) -> timedelta:
    if wait < timedelta(0):
        raise Invalid("a wait cannot be negative")
    if wait > MAX_WAIT:
        raise Invalid(f"a wait can be at most {MAX_WAIT.days} days")
    return wait


def _in_utc(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 9000:
        raise Invalid("the year must be from 1900 to 9000")
    return moment.astimezone(UTC)


def _bounded_data(data: dict[str, Any], most: int = MAX_DATA_BYTES) -> dict[str, Any]:
    too_large = Invalid(f"it is larger than {most // 1024} KiB")
    waiting: list[tuple[Any, int]] = [(data, 1)]
    # No more than its size as JSON, so that what is far too large is never written out.
    size = 0
    while waiting:
        value, depth = waiting.pop()
        if isinstance(value, dict | list):
            if depth > MAX_DATA_DEPTH:
                raise Invalid(f"it is nested more than {MAX_DATA_DEPTH} deep")
            if (size := size + len(value)) > most:
                raise too_large
            children = [*value, *value.values()] if isinstance(value, dict) else value
            waiting.extend((child, depth + 1) for child in children)
        elif isinstance(value, str):
            if (size := size + len(value)) > most:
                raise too_large
            _storable(value)
        elif isinstance(value, float) and not math.isfinite(value):
            raise Invalid("NaN and Infinity are not JSON numbers")
    if len(to_json(data)) > most:
        raise too_large
    return data


STORABLE = AfterValidator(_storable)
ONE_LINE = AfterValidator(_one_line)

Name = Annotated[str, StringConstraints(min_length=1, max_length=128), ONE_LINE]
UserId = Annotated[
    Name,
    BeforeValidator(_digits_of_integer),
    WithJsonSchema(
        {"type": ["string", "integer"], "minLength": 1, "maxLength": 128}, mode="validation"
    ),
]
Key = Annotated[str, StringConstraints(pattern=KEY_PATTERN, max_length=100)]
TenantId = Annotated[
    Key,
    BeforeValidator(_digits_of_integer),
    WithJsonSchema(
        {"type": ["string", "integer"], "pattern": KEY_PATTERN, "maxLength": 100}, mode="validation"
    ),
]
Label = Annotated[str, StringConstraints(max_length=255), STORABLE]
WebUrl = Annotated[str, StringConstraints(max_length=2048), ONE_LINE, AfterValidator(_web_url)]
HttpsUrl = Annotated[WebUrl, AfterValidator(_https)]
Language = Annotated[str, StringConstraints(max_length=64), AfterValidator(clean_language)]
Zone = Annotated[str, StringConstraints(max_length=64), AfterValidator(clean_zone)]
Wait = Annotated[
    timedelta,
    BeforeValidator(_iso_duration),
    AfterValidator(_bounded_wait),
    # JSON Schema's `duration` format is narrower than ISO 8601: it has no PT1H30S and no PT0.5S.
    WithJsonSchema({"type": "string", "pattern": "^[Pp]", "examples": ["PT30M"]}),
]
Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Data = Annotated[dict[str, Any], AfterValidator(_bounded_data)]
UserData = Annotated[
    dict[str, Any], AfterValidator(lambda data: _bounded_data(data, MAX_USER_DATA_BYTES))
]
