"""A schema as the rows of a table."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from api.reference.glossary import Json, resolved
from api.reference.text import markdown

_UNITS = {"maxLength": "characters", "maxItems": "items", "maxProperties": "entries"}
# Bounds above this only keep a number within the database's integers.
_LARGEST_SHOWN = 2**31


@dataclass(frozen=True)
class Row:
    #: The way to a nested field, such as `route[].`.
    parent: str
    name: str
    type: str
    required: bool
    about: Markup


def parameter_rows(parameters: list[Json], schemas: Json) -> Iterator[Row]:
    for parameter in parameters:
        schema = parameter["schema"] | {"description": parameter.get("description", "")}
        kind = _type_of(schema, schemas).removesuffix(" or null")
        about = _about(schema, schemas, request=True)
        yield Row(
            "", parameter["name"], f"{kind}, in {parameter['in']}", parameter["required"], about
        )


def rows_of(schema: Json, schemas: Json, parent: str = "", *, request: bool) -> Iterator[Row]:
    for choice in _choices(schema, schemas):
        for name, field in choice.get("properties", {}).items():
            required = request and name in choice.get("required", [])
            about = _about(field, schemas, request=request)
            yield Row(parent, name, _type_of(field, schemas), required, about)
            yield from rows_of(field, schemas, f"{parent}{name}.", request=request)
        if "items" in choice:
            inside = parent.removesuffix(".") + "[]."
            yield from rows_of(choice["items"], schemas, inside, request=request)
        if values := _values_of(choice):
            yield from rows_of(values, schemas, f"{parent}*.", request=request)


def _choices(schema: Json, schemas: Json) -> list[Json]:
    if "anyOf" not in schema:
        return [resolved(schema, schemas)]
    return [choice for option in schema["anyOf"] for choice in _choices(option, schemas)]


def _values_of(schema: Json) -> Json | None:
    """The schema of a map's values."""
    values = next(iter(schema.get("patternProperties", {}).values()), None)
    values = values or schema.get("additionalProperties")
    return values if isinstance(values, dict) else None


def _type_of(schema: Json, schemas: Json) -> str:
    names = []
    for choice in _choices(schema, schemas):
        kind: Any = choice.get("format") or choice.get("type", "any")
        if "items" in choice:
            names.append(f"list of {_type_of(choice['items'], schemas).replace(' or ', '/')}")
        elif values := _values_of(choice):
            names.append(f"map of {_type_of(values, schemas)}")
        else:
            names += kind if isinstance(kind, list) else [kind]
    return " or ".join(names)


def _about(schema: Json, schemas: Json, *, request: bool) -> Markup:
    notes = [schema.get("description", "")]
    for choice in _choices(schema, schemas):
        if options := resolved(choice.get("items", choice), schemas).get("enum"):
            which = "Any" if "items" in choice else "One"
            notes.append(f"{which} of {', '.join(f'`{option}`' for option in options)}.")
        if request:
            notes += [f"Up to {choice[k]:,} {unit}." for k, unit in _UNITS.items() if k in choice]
            if choice.get("maximum", _LARGEST_SHOWN) < _LARGEST_SHOWN:
                notes.append(f"Up to {int(choice['maximum']):,}.")
    if request and schema.get("default") not in (None, "", []):
        notes.append(f"Default `{json.dumps(schema['default'])}`.")
    return markdown(" ".join(notes))
