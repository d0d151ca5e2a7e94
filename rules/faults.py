"""Pydantic's errors, as sentences about a field that a person can act on.

Its own text is never shown. A validator of ours, or of a plugin, speaks for itself.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from rules.fields import DURATION, KEY_PATTERN
from rules.text import encodable

MAX_FAULTS = 20

Error = Mapping[str, Any]

_INSTANT = "a time with an offset, such as 2030-05-17T09:00:00Z (in a URL, + is %2B)"
# What a value must be, by how the name of Pydantic's error starts. The first match counts.
_KINDS = {
    ("string_type", "bytes_type"): "text",
    ("bool_",): "true or false",
    ("int_",): "a whole number",
    ("float_", "decimal_", "finite_number"): "a number, such as 12.5",
    ("list_", "tuple_", "set_", "frozen_set_", "iterable_"): "a list",
    ("dict_", "mapping_", "model_", "dataclass_"): "a JSON object",
    ("datetime_past", "date_past"): "in the past",
    ("datetime_future", "date_future"): "in the future",
    ("datetime_", "timezone_aware"): _INSTANT,
    ("date_",): "a date such as 2030-05-17",
    ("time_delta_",): DURATION,
    ("time_",): "a time of day such as 07:00 or 22:30",
    ("uuid_",): "a whole id, such as 019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
    ("url_",): "an absolute URL, such as https://example.org/",
    ("none_required",): "null",
}
# Filled in from the error's context.
_SENTENCES = {
    "missing": "it is needed",
    "extra_forbidden": "there is no such field",
    "json_invalid": "it is not JSON",
    "string_unicode": "text may not hold half of a surrogate pair",
    "int_parsing_size": "the number is too large",
    "recursion_loop": "it is nested too deep",
    "enum": "it must be {expected}",
    "literal_error": "it must be {expected}",
    "greater_than": "it must be more than {gt}",
    "greater_than_equal": "it must be at least {ge}",
    "less_than": "it must be less than {lt}",
    "less_than_equal": "it must be at most {le}",
    "multiple_of": "it must be a multiple of {multiple_of}",
    "string_too_short": "it needs at least {min_length:,} characters",
    "string_too_long": "it can have at most {max_length:,} characters",
    "bytes_too_short": "it needs at least {min_length:,} bytes",
    "bytes_too_long": "it can have at most {max_length:,} bytes",
    "too_short": "it needs at least {min_length:,} entries",
    "too_long": "it can have at most {max_length:,} entries",
}
_PATTERNS = {
    KEY_PATTERN: "it must start with a letter or a digit, and hold only a to z, A to Z, digits"
    " and the signs _ . : -, as order.shipped does",
}
_NO_TIME = ("0 seconds", "0:00:00", "datetime.timedelta(0)")
_OTHERWISE = "it is not in a form that this field takes"
# How an error's place names one of the kinds that a field takes.
_ALTERNATIVE = re.compile(r"[a-z-]+\[.*\]|constrained-[a-z]+|str|int|float|bool", re.DOTALL)


class Fault(NamedTuple):
    place: tuple[str, ...]
    cause: str

    @property
    def field(self) -> str:
        return ".".join(self.place)


def faults_in(errors: Sequence[Error]) -> list[Fault]:
    """One for each place. None quotes the value that was refused."""
    by_place: dict[tuple[str, ...], list[Error]] = defaultdict(list)
    for error in errors[:MAX_FAULTS]:
        by_place[_place(error)].append(error)
    # "It must be text" is no news of an object with a fault inside, where either is taken.
    outer = {place[:length] for place in by_place for length in range(len(place))}
    return [
        Fault(place, printable(_cause_among(found)))
        for place, found in by_place.items()
        if not (place in outer and all(map(_is_of_another_kind, found)))
    ]


def first_fault(error: ValidationError) -> Fault:
    return faults_in(error.errors(include_url=False))[0]


def printable(text: str) -> str:
    return encodable(text[:500])


def _place(error: Error) -> tuple[str, ...]:
    parts = [str(part) for part in error["loc"]]
    # The caller made up the name of an unknown field, whatever it looks like.
    own = [parts.pop()] if error["type"] == "extra_forbidden" else []
    named = (part for part in parts if part != "[key]" and not _ALTERNATIVE.fullmatch(part))
    return tuple(printable(part[:200]) for part in (*named, *own))


def _is_of_another_kind(error: Error) -> bool:
    return bool(error["type"].endswith("_type") and _kind(error))


def _kind(error: Error) -> str | None:
    return next((kind for starts, kind in _KINDS.items() if error["type"].startswith(starts)), None)


def _cause_among(errors: list[Error]) -> str:
    """A field that takes several kinds has an error for each. That of the value's own counts."""
    for error in errors:
        if not _is_of_another_kind(error):
            return _cause(error)
    return "it must be " + " or ".join(dict.fromkeys(filter(None, map(_kind, errors))))


def _cause(error: Error) -> str:
    name, context = error["type"], error.get("ctx", {})
    if name in ("value_error", "assertion_error"):
        return str(context["error"]) or _OTHERWISE
    if name == "string_pattern_mismatch" and error.get("input") != "":
        return _PATTERNS.get(context["pattern"], _OTHERWISE)
    if name == "string_pattern_mismatch" or context.get("min_length") == 1:
        return "it cannot be empty"
    if name == "greater_than" and str(context["gt"]) in _NO_TIME:
        return "it must be longer than no time at all"
    if name in _SENTENCES:
        return _SENTENCES[name].format(**context)
    return f"it must be {kind}" if (kind := _kind(error)) else _OTHERWISE
