"""Reads a type back as it was saved.

The checks in `rules.types` are for new types. A release may tighten them, and whatever an earlier
one accepted must still open.
"""

from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter

from rules.modes import EmailMode
from rules.types import Acknowledge, RouteStep, Template, TypeAction, TypeSpec, Unless, Variant

_wait = TypeAdapter[timedelta | None](timedelta | None).validate_python


def restore_spec(stored: dict[str, Any]) -> TypeSpec:
    """A field that was added since has its default, and one that was removed is passed over."""
    readers: dict[str, Any] = {
        "templates": lambda texts: {tag: _template(texts[tag]) for tag in texts},
        "default_mode": EmailMode,
        "route": lambda steps: [_step(step) for step in steps],
        "actions": lambda actions: [_action(action) for action in actions],
        "acknowledge": _acknowledge,
        "group_window": _wait,
    }
    read = {name: readers[name](stored[name]) for name in readers if stored.get(name) is not None}
    return TypeSpec.model_construct(**stored | read)


def _template(stored: dict[str, Any]) -> Template:
    variants = stored.get("channels") and {
        name: Variant.model_construct(**texts) for name, texts in stored["channels"].items()
    }
    read: dict[str, Any] = {"channels": variants}
    return Template.model_construct(**stored | read)


def _step(stored: dict[str, Any]) -> RouteStep:
    unless = stored["unless"] and Unless(stored["unless"])
    read: dict[str, Any] = {"after": _wait(stored["after"]), "unless": unless}
    return RouteStep.model_construct(**stored | read)


def _action(stored: dict[str, Any]) -> TypeAction:
    read: dict[str, Any] = {"snooze": _wait(stored.get("snooze"))}
    return TypeAction.model_construct(**stored | read)


def _acknowledge(stored: dict[str, Any]) -> Acknowledge:
    read: dict[str, Any] = {name: _wait(stored[name]) for name in ("within", "remind_every")}
    return Acknowledge.model_construct(**stored | read)
