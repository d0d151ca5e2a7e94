"""The policies that a laptop fails, with how to mend each."""

from typing import Any

from pydantic import Field

from channels.wording import say
from kinds.base import Kind, Outcome, Toast
from kinds.feed import host_of, listed, log_attempt
from rules.fields import Body, Label, WebUrl
from rules.views import MAX_ITEMS, Action, Item, Text, View

CHECK_AGAIN = "check_again"
CHECK = "policy.check"


class Failing(Body):
    name: Label = Field(min_length=1)
    resolution: Text | None = None


class Payload(Body):
    policies: list[Failing] = Field(min_length=1, max_length=MAX_ITEMS)
    logo_url: WebUrl | None = None


class Policy(Kind):
    name = "policy"
    webhook_types = (CHECK,)

    async def check(self, payload: dict[str, Any]) -> None:
        Payload.model_validate(payload)

    async def render(self, toast: Toast) -> View:
        payload, language = Payload.model_validate(toast.payload), toast.language
        return View(
            title=say(language, "toast.policy_title"),
            description=say(language, "toast.policy_text", count=len(payload.policies)),
            logo_url=payload.logo_url,
            items=[Item(name=p.name, detail=p.resolution) for p in payload.policies],
            actions=[
                Action(id="dismiss", label=say(language, "toast.close"), style="secondary"),
                Action(id=CHECK_AGAIN, label=say(language, "toast.check_again")),
            ],
        )

    async def on_outcome(self, toast: Toast, outcome: Outcome) -> None:
        log_attempt(toast, outcome, f"the failing policies ({listed(_names(toast))})")

    async def on_action(self, toast: Toast, action: str) -> None:
        if action == CHECK_AGAIN:
            names = _names(toast)
            toast.log(f"The user asked to check {listed(names)} again on {host_of(toast)}.")
            toast.send_webhook(CHECK, {"policies": names})


def _names(toast: Toast) -> list[str]:
    return [policy["name"] for policy in toast.payload["policies"]]
