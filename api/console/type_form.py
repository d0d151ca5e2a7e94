"""A type as the fields of its form, and back."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from api.console.forms import Fields
from channels.registry import Channels
from rules.types import TypeSpec

_SWITCHES = ("inbox", "email", "mandatory", "urgent")
_TEXTS = ("name", "default_mode", "access_url", "group_window")
_REMINDING = ("within", "remind_every")
# Each list's columns: those of which one must be filled in for a row to count, and the others.
_ROWS = {
    "templates": (("language", "title", "body"), ()),
    "route": (("channel",), ("after", "unless")),
    "actions": (("id", "label"), ("style",)),
}


def _as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value or ""


def _label(text: str) -> Any:
    """A name or a label is plain text, or a JSON object that has one for each language."""
    with suppress(ValueError, RecursionError):
        if isinstance(by_language := json.loads(text), dict):
            return by_language
    return text


def values_of(spec: TypeSpec) -> dict[str, str]:
    stored = spec.model_dump(mode="json")
    stored["templates"] = [{"language": tag} | text for tag, text in stored["templates"].items()]
    values = {name: _as_text(stored[name]) for name in _TEXTS}
    values |= {name: "on" for name in (*_SWITCHES, "acknowledge") if stored[name]}
    for name, wait in (stored["acknowledge"] or {}).items():
        values[f"acknowledge.{name}"] = _as_text(wait)
    for name in _ROWS:
        for place, row in enumerate(stored[name] or []):
            values |= {f"{name}.{place}.{column}": _as_text(row[column]) for column in row}
    return values


def _filled_rows(fields: Fields, name: str) -> Iterator[tuple[int, dict[str, str]]]:
    telling, others = _ROWS[name]
    place = 0
    while f"{name}.{place}.{telling[0]}" in fields.values:
        row = {column: fields.get(f"{name}.{place}.{column}") for column in telling + others}
        if any(row[column].strip() for column in telling):
            yield place, row
        place += 1


def row_counts(fields: Fields) -> dict[str, int]:
    """How far each list is filled in."""
    return {
        name: max((place + 1 for place, _ in _filled_rows(fields, name)), default=0)
        for name in _ROWS
    }


def spec_from(fields: Fields, channels: Channels) -> TypeSpec | None:
    """None if it is refused. The causes are then in `fields.errors`."""
    given: dict[str, Any] = {name: name in fields.values for name in _SWITCHES}
    given |= {name: text for name in _TEXTS if (text := fields.get(name).strip())}
    if "name" in given:
        given["name"] = _label(given["name"])
    waits = {name: text for name in _REMINDING if (text := fields.get(f"acknowledge.{name}"))}
    if "acknowledge" in fields.values:
        given["acknowledge"] = {name: text.strip() for name, text in waits.items()}

    places: dict[str, str] = {}
    given["templates"] = {}
    for place, row in _filled_rows(fields, "templates"):
        tag, prefix = row.pop("language").strip(), f"templates.{place}"
        if not tag or tag in given["templates"]:
            fields.refuse(f"{prefix}.language", "give each text a language of its own, such as de")
            return None
        given["templates"][tag] = row
        places |= {f"templates.{tag}.{column}": f"{prefix}.{column}" for column in row}
    for name in ("route", "actions"):
        for number, (place, row) in enumerate(_filled_rows(fields, name)):
            item = {column: _label(text.strip()) for column, text in row.items() if text.strip()}
            given.setdefault(name, []).append(item)
            places |= {f"{name}.{number}.{column}": f"{name}.{place}.{column}" for column in row}
    with fields.checking(places):
        spec = TypeSpec.model_validate(given)
        channels.check_type(spec)
        return spec
    return None
