"""Tocsin's command line and local stack, and the names that plugins may import."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.email.message import Email, SendError
    from kinds.base import Drop, Hold, Kind, Outcome, Toast
    from rules.views import Action, Item, View

__all__ = [
    "Action",
    "Drop",
    "Email",
    "Hold",
    "Item",
    "Kind",
    "Outcome",
    "SendError",
    "Toast",
    "View",
]

_HOMES = ("channels.email.message", "kinds.base", "rules.views")


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command line starts quickly."""
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(home), name, None):
            return found
    raise AttributeError(f"module 'tocsin' has no attribute {name!r}")
