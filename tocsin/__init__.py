"""Tocsin's command line and local stack, and the names that plugins may import."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.base import Channel, Setup, Subscription
    from channels.callbacks import (
        Callback,
        OptIn,
        OptOut,
        Press,
        Reply,
        Report,
        Resubscribed,
        Unsubscribed,
    )
    from channels.email.message import Email
    from channels.letters import Letter, Notice, Person
    from channels.sending import Attachment, Change, Content, DoesNotFit, Message, SendError
    from kinds.base import Drop, Hold, Kind, Outcome, Toast
    from rules.errors import Invalid, Unauthorized
    from rules.views import Action, Item, View

__all__ = [
    "Action",
    "Attachment",
    "Callback",
    "Change",
    "Channel",
    "Content",
    "DoesNotFit",
    "Drop",
    "Email",
    "Hold",
    "Invalid",
    "Item",
    "Kind",
    "Letter",
    "Message",
    "Notice",
    "OptIn",
    "OptOut",
    "Outcome",
    "Person",
    "Press",
    "Reply",
    "Report",
    "Resubscribed",
    "SendError",
    "Setup",
    "Subscription",
    "Toast",
    "Unauthorized",
    "Unsubscribed",
    "View",
]

_HOMES = (
    "rules.errors",
    "channels.sending",
    "channels.callbacks",
    "channels.base",
    "channels.email.message",
    "kinds.base",
    "rules.views",
)


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command line starts quickly."""
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(home), name, None):
            return found
    raise AttributeError(f"module 'tocsin' has no attribute {name!r}")
