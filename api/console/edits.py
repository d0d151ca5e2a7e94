"""A form that saves only what was edited in it, so that an old tab undoes nobody's change."""

import json
from contextlib import suppress

from api.console.forms import Fields

# The template puts this in a hidden field.
_OPENED = "opened"


def opened(values: dict[str, str]) -> Fields:
    return Fields(values | {_OPENED: json.dumps(values)})


def edited(fields: Fields) -> set[str]:
    """The names whose values are not those that the form was opened with."""
    before = {}
    with suppress(ValueError, TypeError, RecursionError):
        before = dict(json.loads(fields.get(_OPENED)))
    return {name for name in {*fields.values, *before} if fields.get(name) != before.get(name, "")}
