"""A toast whose payload is its view."""

from typing import Any

from kinds.base import Kind, Outcome, Toast
from kinds.feed import host_of, log_attempt
from rules.views import View


class MessageKind(Kind):
    name = "message"

    async def check(self, payload: dict[str, Any]) -> None:
        View.model_validate(payload)

    async def render(self, toast: Toast) -> View:
        return View.model_validate(toast.payload)

    async def on_outcome(self, toast: Toast, outcome: Outcome) -> None:
        log_attempt(toast, outcome, _called(toast))

    async def on_action(self, toast: Toast, action: str) -> None:
        toast.log(f"The user answered {action} to {_called(toast)} on {host_of(toast)}.")


def _called(toast: Toast) -> str:
    return f"the message “{toast.payload['title'][:200]}”"
