"""A type as the fields of its form, and back."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from api.console.forms import Fields, as_text, text_or_languages
from channels.registry import Channels
from rules.types import TypeSpec, Variant

_SWITCHES = ("inbox", "email", "mandatory", "urgent", "transactional")
_TEXTS = ("name", "format", "layout", "default_mode", "access_url", "group_window", "max_snoozes")
_REMINDING = ("within", "remind_every")
# Each list's columns: those of which one must be filled in for a row to count, and the others.
_ROWS = {
    "templates": (("language", "title", "body"), ()),
    "route": (("channel",), ("after", "unless")),
    "actions": (("id", "label"), ("style", "snooze", "url")),
}
_FOR_EMAIL = ("subject", "button")
# An empty field means "as on the other channels", so an empty body needs a switch.
_NO_BODY = "no_body"
_VARIANT_FIELD = re.compile(r"templates\.\d+\.channels\.(.+)\.\w+")


def _as_row(language: str, template: dict[str, Any]) -> dict[str, Any]:
    row: dict[str, Any] = {"language": language} | template
    for channel, variant in row.pop("channels", {}).items():
        row |= {f"channels.{channel}.{name}": text for name, text in variant.items()}
        if variant.get("body") == "":
            row[f"channels.{channel}.{_NO_BODY}"] = "on"
    return row


def values_of(spec: TypeSpec) -> dict[str, str]:
    stored = spec.model_dump(mode="json")
    stored["templates"] = [_as_row(tag, texts) for tag, texts in stored["templates"].items()]
    values = {name: as_text(stored[name]) for name in _TEXTS}
    values["public_data"] = ", ".join(stored["public_data"])
    values |= {name: "on" for name in (*_SWITCHES, "acknowledge") if stored[name]}
    for name, wait in (stored["acknowledge"] or {}).items():
        values[f"acknowledge.{name}"] = as_text(wait)
    for name in _ROWS:
        for place, row in enumerate(stored[name] or []):
            values |= {f"{name}.{place}.{column}": as_text(row[column]) for column in row}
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


def channels_with_variants(fields: Fields) -> list[str]:
    found = (_VARIANT_FIELD.fullmatch(name) for name, text in fields.values.items() if text)
    return list(dict.fromkeys(match[1] for match in found if match))


def _texts(fields: Fields, prefix: str, names: Iterable[str]) -> dict[str, Any]:
    return {name: text for name in names if (text := fields.get(f"{prefix}.{name}")).strip()}


def _variant(fields: Fields, prefix: str) -> dict[str, Any]:
    texts = _texts(fields, prefix, Variant.model_fields)
    if fields.get(f"{prefix}.{_NO_BODY}") and texts.setdefault("body", ""):
        fields.refuse(f"{prefix}.body", "empty this body, or clear the switch below it")
    return texts


def spec_from(fields: Fields, channels: Channels) -> TypeSpec | None:
    """None if there is no such type. Whatever is wrong is then in `fields.errors`."""
    given: dict[str, Any] = {name: name in fields.values for name in _SWITCHES}
    given |= {name: text for name in _TEXTS if (text := fields.get(name).strip())}
    if "name" in given:
        given["name"] = text_or_languages(given["name"])
    given["public_data"] = [k.strip() for k in fields.get("public_data").split(",") if k.strip()]
    waits = {name: text for name in _REMINDING if (text := fields.get(f"acknowledge.{name}"))}
    if "acknowledge" in fields.values:
        given["acknowledge"] = {name: text.strip() for name, text in waits.items()}

    places: dict[str, str] = {}
    given["templates"], varied = {}, channels_with_variants(fields)
    for place, row in _filled_rows(fields, "templates"):
        tag, prefix = row.pop("language").strip(), f"templates.{place}"
        if not tag or tag in given["templates"]:
            fields.refuse(f"{prefix}.language", "give each text a language of its own, such as de")
            return None
        template: dict[str, Any] = row | _texts(fields, prefix, _FOR_EMAIL)
        given["templates"][tag] = template
        columns = list(template)
        for channel in varied:
            within = f"channels.{channel}"
            if variant := _variant(fields, f"{prefix}.{within}"):
                template.setdefault("channels", {})[channel] = variant
                columns += [f"{within}.{name}" for name in variant]
                places[f"templates.{tag}.{within}"] = f"{prefix}.{within}.title"
        places |= {f"templates.{tag}.{column}": f"{prefix}.{column}" for column in columns}
    for name in ("route", "actions"):
        for number, (place, row) in enumerate(_filled_rows(fields, name)):
            filled = {column: text.strip() for column, text in row.items() if text.strip()}
            item = {column: text_or_languages(text) for column, text in filled.items()}
            given.setdefault(name, []).append(item)
            places |= {f"{name}.{number}.{column}": f"{name}.{place}.{column}" for column in row}
    with fields.checking(places):
        spec = TypeSpec.model_validate(given)
        channels.check_type(spec)
        return spec
    return None
