"""Everything that a template can do to a value, each at its price."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from string import Formatter
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.runtime import LoopContext

from rules.errors import Invalid
from rules.fields import UNSTORABLE
from rules.rich.values import Address, Rich, Value
from rules.sandbox.budget import STEP, spend, spend_on
from rules.sandbox.optional import Absent, OptionalFields

_CASE_METHODS = {"capitalize", "lower", "title", "upper", "isalpha", "isdigit"}
_EDGE_METHODS = {"startswith", "endswith", "removeprefix", "removesuffix"}
_SEARCH_METHODS = {"count", "find", "strip", "lstrip", "rstrip", "partition", "rpartition"}
_SPLIT_METHODS = {"split", "rsplit", "splitlines"}
_TEXT_METHODS = _CASE_METHODS | _EDGE_METHODS | _SEARCH_METHODS | _SPLIT_METHODS
_MAPPING_METHODS = {"items", "keys", "values"}
METHODS = _TEXT_METHODS | _MAPPING_METHODS | {"cycle", "format", "get", "join", "replace"}

_LOOP_FIELDS = {"index", "index0", "revindex", "revindex0", "first", "last", "length"}
_LOOP_FIELDS |= {"previtem", "nextitem"}
_GROUP_FIELDS = {"grouper", "list"}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_PERCENT_FIELD = re.compile(r"%%|%(?:\(\w+\))?[-+ #0]{0,5}\d{0,2}(?:\.\d{1,2})?[sdifeEgGxX]")
_BAD_FORMAT = "a format takes plain fields with a width and precision below 100, such as %.2f"


def show(value: object) -> str:
    """A value as text. None is nothing."""
    if type(value) is str:
        spend(len(value))
        return value
    if value is None:
        return ""
    spend_on(value, printing=True)
    text = str(value)
    spend(len(text))
    return text


def printed(value: object, is_address: bool) -> Value:
    """What `{{ }}` gives. It is told apart from the template's own text, which may be markup."""
    if isinstance(value, Rich):
        spend(4 * len(value.html))
        return value
    return (Address if is_address else Value)(storable(show(value)))


def storable(text: str) -> str:
    if text.isascii() and "\0" not in text:
        return text
    return UNSTORABLE.sub(lambda found: "" if found[0] == "\0" else "\ufffd", text)


def concat(*values: object) -> str:
    return "".join(map(show, values))


def weighed(value: object) -> object:
    """A value that is about to be compared or hashed."""
    spend_on(value)
    return value


def each(values: Any, cost: int) -> Any:
    """What a loop runs over, paid for in advance."""
    spend(len(values) * cost + 4 * STEP)
    return values


def lookup(owner: Any, key: Any, label: str) -> Any:
    """`owner.key`. It reaches data only, never an object's attributes."""
    if isinstance(owner, dict | Mapping):
        if key in owner:
            return owner[key]
        if isinstance(owner, OptionalFields):
            return Absent(name=label)
    elif isinstance(owner, Undefined):
        return owner
    elif isinstance(key, int):
        if isinstance(owner, str | list | tuple) and -len(owner) <= key < len(owner):
            return owner[key]
    elif isinstance(owner, LoopContext | tuple):
        fields = _GROUP_FIELDS if isinstance(owner, tuple) else _LOOP_FIELDS
        if key in fields and hasattr(owner, key):
            return getattr(owner, key)
    return StrictUndefined(name=label)


def subscript(owner: Any, key: Any, label: str) -> Any:
    spend_on(key, printing=True)
    return lookup(owner, key, label)


def cut(owner: Any, start: Any, stop: Any, step: Any) -> Any:
    part = owner[start:stop:step]
    spend(len(part) * (1 if isinstance(part, str) else STEP))
    return part


def count_up(*bounds: int) -> list[int]:
    numbers = range(*bounds)
    spend(len(numbers) * (STEP + spend_on(bounds)))
    return list(numbers)


def arithmetic(symbol: str, left: Any, right: Any) -> Any:
    if symbol == "%" and isinstance(left, str):
        return percent_format(left, right)
    spend(2 * STEP)
    sizes = spend_on(left), spend_on(right)
    if symbol == "*":
        for repeated, times, size in ((left, right, sizes[0]), (right, left, sizes[1])):
            if isinstance(repeated, str | list | tuple) and isinstance(times, int):
                spend(max(times, 0) * size * (1 if isinstance(repeated, str) else STEP))
    if isinstance(left, int) and isinstance(right, int):
        spend(sizes[0] * sizes[1] // 1024)
    return _ARITHMETIC[symbol](left, right)


def contains(part: Any, whole: Any) -> bool:
    if isinstance(whole, str):
        spend_on_search(whole, part)
    else:
        spend_on(part if isinstance(whole, Mapping) else (part, whole))
    return part in whole


def spend_on_search(text: str, sought: object) -> None:
    """At worst, a search compares all that is sought at every place in the text."""
    spend(len(text) + len(text) * spend_on(sought) // 16)


def replace(text: object, old: object, new: object, count: int | None = None) -> str:
    text, old, new = show(text), show(old), show(new)
    spend_on_search(text, old)
    spend(text.count(old) * (len(new) + 1))
    return text.replace(old, new, -1 if count is None else count)


def join(separator: object, values: Any) -> str:
    separator = show(separator)
    spend(len(values) * (len(separator) + STEP))
    return separator.join(map(show, values))


def percent_format(pattern: str, values: object) -> str:
    fields = pattern.count("%")
    spend(len(pattern) + fields * (8 * STEP + spend_on(values, printing=True)))
    if "%" in _PERCENT_FIELD.sub("", pattern):
        raise Invalid(_BAD_FORMAT)
    if isinstance(values, Mapping):
        return pattern % {key: _field(value) for key, value in values.items()}
    return pattern % tuple(map(_field, values if isinstance(values, tuple) else [values]))


def _field(value: object) -> object:
    return value if isinstance(value, int | float) else show(value)


class _BraceFormatter(Formatter):
    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if not re.fullmatch(r"\w+", field_name):
            raise Invalid(_BAD_FORMAT)
        value, key = super().get_field(field_name, args, kwargs)
        spend(8 * STEP + spend_on(value))
        return _field(value), key

    def format_field(self, value: Any, format_spec: str) -> str:
        if re.search(r"\d{3}", format_spec):
            raise Invalid(_BAD_FORMAT)
        return format(value, format_spec)


def call_method(owner: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
    spend(4 * STEP)
    if isinstance(owner, str):
        return _call_text_method(owner, name, args, kwargs)
    if isinstance(owner, Mapping) and name == "get":
        spend_on(args[0])
        return owner.get(*args)
    if isinstance(owner, Mapping) and name in _MAPPING_METHODS:
        spend(len(owner) * STEP)
        return list(getattr(owner, name)(*args, **kwargs))
    if isinstance(owner, LoopContext) and name == "cycle":
        return owner.cycle(*args)
    if isinstance(owner, Undefined):
        owner._fail_with_undefined_error()
    kind = "an empty value" if owner is None else f"a value of type {type(owner).__name__}"
    raise Invalid(f"{name}() cannot be used on {kind}")


def _call_text_method(text: str, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    if name == "replace":
        return replace(text, *args, **kwargs)
    if name == "join":
        return join(text, *args, **kwargs)
    if name == "format":
        spend(len(text) * STEP // 2)
        return _BraceFormatter().vformat(text, args, kwargs)
    if name not in _TEXT_METHODS:
        raise Invalid(f"{name}() cannot be used on text")
    if name in _EDGE_METHODS:
        spend(len(text))
        spend_on(args)
    else:
        spend(len(text) * (4 if name in _SPLIT_METHODS else 1))
        spend_on_search(text, [*args, *kwargs.values()])
    return getattr(text, name)(*args, **kwargs)
