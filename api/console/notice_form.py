"""A notice's form: a field of the right kind for each value of its type's sample data."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from api.console.forms import Fields, as_text
from api.console.samples import is_plain_text, sample_data
from api.console.times import moment
from api.console.words import label, pretty
from rules.errors import Invalid
from rules.types import TypeSpec

TIMES = ("send_at", "deadline", "expires_at")

Kind = Literal["text", "number", "switch", "texts", "numbers", "json"]


@dataclass(frozen=True, slots=True)
class Slot:
    """One value of an event's data."""

    path: tuple[str, ...]
    sample: Any

    @property
    def name(self) -> str:
        return ".".join(("data", *self.path))

    @property
    def title(self) -> str:
        return label(" ".join(self.path))

    @property
    def kind(self) -> Kind:
        if isinstance(self.sample, bool):
            return "switch"
        if isinstance(self.sample, list):
            kinds = set(map(type, self.sample))
            return "texts" if kinds <= {str} else "numbers" if kinds <= {int, float} else "json"
        if isinstance(self.sample, dict):
            return "json"
        return "number" if isinstance(self.sample, int | float) else "text"

    @property
    def example(self) -> str:
        """As it would be typed. Empty where any text will do."""
        if self.kind in ("texts", "numbers"):
            return "\n".join(map(as_text, self.sample))
        if self.kind == "json":
            return pretty(self.sample)
        return "" if is_plain_text(self.path[-1], self.sample) else as_text(self.sample)

    def read(self, fields: Fields) -> Any:
        """None if it is left out."""
        text, items = fields.get(self.name).strip(), lines_of(fields, self.name)
        match self.kind:
            case "switch":
                return bool(text)
            case "texts":
                return items
            case "numbers":
                return [_number(item, self.name) for item in items]
            case _ if not text:
                return None
            case "number":
                return _number(text, self.name)
            case "json":
                return fields.json_value(self.name, self.sample)
        return text


def slots_of(spec: TypeSpec) -> list[Slot]:
    # `user` stands for the preview's reader.
    return [slot for slot in _slots(sample_data(spec), ()) if slot.path[0] != "user"]


def _slots(sample: dict[str, Any], path: tuple[str, ...]) -> Iterator[Slot]:
    for key, value in sample.items():
        if isinstance(value, dict) and value:
            yield from _slots(value, (*path, key))
        else:
            yield Slot((*path, key), value)


def data_from(fields: Fields, spec: TypeSpec) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for slot in slots_of(spec):
        with fields.checking():
            if (value := slot.read(fields)) is not None:
                part = data
                for key in slot.path[:-1]:
                    part = part.setdefault(key, {})
                part[slot.path[-1]] = value
    return data | fields.json_object("data")


def point_at_missing(fields: Fields, slots: list[Slot]) -> None:
    """Moves a template's complaint about a name to the empty field that stands for it."""
    cause = fields.errors.get("data", "")
    for slot in slots:
        names = (".".join(slot.path[:length]) for length in range(1, len(slot.path) + 1))
        is_named = any(f"missing variable: {name!r}" in cause for name in names)
        if (
            is_named
            and slot.kind in ("text", "number", "json")
            and not fields.get(slot.name).strip()
        ):
            fields.errors.pop("data", None)
            fields.refuse(slot.name, f"fill in {'.'.join(slot.path)}: the type's text needs it")


def lines_of(fields: Fields, name: str) -> list[str]:
    return [line.strip() for line in fields.get(name).splitlines() if line.strip()]


def _number(text: str, name: str) -> int | float:
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := kind(text)):
                return number
    raise Invalid("it takes numbers such as 3 or 1234.5, with a point and no other sign", name)


def times_from(fields: Fields, zone: ZoneInfo) -> dict[str, datetime]:
    times = {}
    for name in TIMES:
        with fields.checking():
            if text := fields.get(name).strip():
                times[name] = _instant(text, zone, name)
    return times


def _instant(text: str, zone: ZoneInfo, name: str) -> datetime:
    try:
        typed = datetime.fromisoformat(text)
        local = typed if typed.tzinfo else typed.replace(tzinfo=zone)
        shown_again = local.astimezone(UTC).astimezone(local.tzinfo)
    except (ValueError, OverflowError):
        raise Invalid("it must be a date and a time, such as 2030-05-17T09:00", name) from None
    if shown_again != local:
        raise Invalid(f"the clocks in {zone.key} skip this time: choose another", name)
    return local


def check_ahead(send_at: datetime | None, now: datetime, zone: ZoneInfo) -> None:
    """The API sends such an event at once, which a wrong year must not do."""
    if send_at and send_at <= now:
        cause = f"{moment(send_at, zone)} has passed: choose a later time, or none to send it now"
        raise Invalid(cause, "send_at")
