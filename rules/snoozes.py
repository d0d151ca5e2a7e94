"""A snooze is no answer: it is a promise to ask again, and is offered only if it can be kept."""

from collections.abc import Mapping
from datetime import datetime
from typing import Protocol

from rules.clocks import Clock, ClockFacts
from rules.events import Event
from rules.preferences import TOPIC_MUTED, TypeRules


class SnoozeFacts(Protocol):
    @property
    def snoozes(self) -> int: ...
    @property
    def snoozed_until(self) -> datetime | None: ...


def on_offer(
    event: Event,
    rules: TypeRules,
    receipt: SnoozeFacts,
    person: ClockFacts,
    language_zones: Mapping[str, str],
    now: datetime,
    *,
    muted: bool = False,
) -> dict[str, datetime]:
    """When they would be asked again, by the id of each snooze that they may press now."""
    spec, offered = event.spec, {}
    is_spent = spec.max_snoozes is not None and receipt.snoozes >= spec.max_snoozes
    # A type that is deleted is disabled too, and asks nobody again.
    asks_again = rules.policy.enabled and not rules.is_muted({TOPIC_MUTED: muted})
    if is_spent or receipt.snoozed_until or not asks_again:
        return {}
    for action, wait in spec.snoozes.items():
        at = now + wait
        if not spec.goes_first:
            at = Clock.of(person, language_zones).quiet_until(at) or at
        if all(at < end for end in (event.deadline, event.expires_at) if end):
            offered[action] = at
    return offered
