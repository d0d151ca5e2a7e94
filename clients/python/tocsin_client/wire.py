"""Python's values as the API writes them, and back."""

import json
from collections.abc import Mapping, Set
from dataclasses import is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints
from urllib.parse import quote
from uuid import UUID

from tocsin_client.errors import Misuse
from tocsin_client.results import Preference

_fields_of = cache(get_type_hints)


def segment(id_: object) -> str:
    """An id as one part of a path, whatever characters it has."""
    if isinstance(id_, bool) or not isinstance(id_, str | int | UUID):
        raise Misuse(f"an id is a string or an integer, not {type(id_).__name__}")
    # Proxies resolve dots, even encoded ones, which would turn the call into another.
    if id_ in ("", ".", ".."):
        raise Misuse(f"{id_!r} cannot be used as an id in a URL")
    return quote(str(id_), safe="", errors="surrogatepass")


def query(values: Mapping[str, object]) -> dict[str, Any]:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in values.items()
        if value is not None
    }


def api_name(name: str) -> str:
    """A field whose name Python reserves has an underscore after it here, as `from_` does."""
    return name.removesuffix("_")


def api_names(fields: Mapping[str, object]) -> dict[str, object]:
    return {api_name(name): value for name, value in fields.items()}


def encode(body: object) -> bytes:
    try:
        # Spaces and escapes would count against the server's limit on a request's size.
        text = json.dumps(
            body, default=_plain, allow_nan=False, ensure_ascii=False, separators=(",", ":")
        )
        return text.encode(errors="backslashreplace")
    except (TypeError, ValueError) as error:
        raise Misuse(f"the request cannot be written as JSON: {error}") from None


def _plain(value: object) -> object:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        seconds = f"{abs(value).total_seconds():f}".rstrip("0").rstrip(".")
        return f"{'-' if value < timedelta(0) else ''}PT{seconds}S"
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise ValueError(f"it holds the Decimal {value}")
        # As text, since a JSON number would be read as a float and lose digits.
        return f"{value:f}"
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        # In one order, so that a repeat with the same idempotency key has the same body.
        return sorted(value, key=str)
    raise TypeError(f"it holds a {type(value).__name__}")


def decode(shape: Any, value: Any) -> Any:
    """`value` as a `shape`. Fields that a newer server has added are passed over."""
    if isinstance(shape, UnionType):
        return None if value is None else decode(get_args(shape)[0], value)
    if get_origin(shape) is list:
        return [decode(get_args(shape)[0], item) for item in value]
    if shape in (datetime, date, time):
        return shape.fromisoformat(value)
    if isinstance(shape, type) and is_dataclass(shape):
        fields = _fields_of(shape)
        given = {
            name: decode(kind, value[api_name(name)])
            for name, kind in fields.items()
            if api_name(name) in value
        }
        if shape is Preference:
            others = value.keys() - fields.keys()
            given["switches"] = {name: value[name] for name in others if type(value[name]) is bool}
        return shape(**given)
    return value
