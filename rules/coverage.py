"""How far an event got with one person and, where it got nowhere, what stands in each way."""

from dataclasses import dataclass
from enum import StrEnum

from rules.reasons import Reason, explain
from rules.types import BuiltIn


class Reach(StrEnum):
    """The first that is true of a person is their status."""

    ACTED = "acted"
    SEEN = "seen"
    EMAILED = "emailed"
    # On a channel other than email.
    SENT = "sent"
    NOT_REACHED = "not_reached"


class State(StrEnum):
    # Tocsin is still going to try.
    WAITING = "waiting"
    # It is there for them, and they have not looked.
    UNREAD = "unread"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Obstacle:
    # None where it closes every channel.
    channel: str | None
    state: State
    reason: str
    explanation: str


@dataclass(frozen=True, slots=True)
class Facts:
    """What is known of a person who was not reached."""

    left_out: str | None
    in_inbox: bool
    denied: bool
    # The status and reason of the message that matters most, by each channel that planned one.
    messages: dict[str, tuple[str, str | None]] | None
    # The timeline's last word on each channel and laptop, newest first: channel, event, reason.
    latest: list[tuple[str | None, str, str | None]]
    # A mute or the switch for all email, which is acted on only when a message is due.
    silenced_by: str | None


# For a message's status, and for an event on the timeline. Any other means that it is under way.
_ENDINGS = {
    "failed": State.FAILED,
    "bounced": State.FAILED,
    "skipped": State.SKIPPED,
    "cancelled": State.SKIPPED,
    "counted": State.UNREAD,
}


def obstacles(facts: Facts, channels: list[str], *, withdrawn: bool) -> list[Obstacle]:
    if facts.left_out:
        return [_obstacle(None, State.SKIPPED, facts.left_out)]
    found = []
    for channel in channels:
        state, reason = _on_channel(facts, channel)
        if withdrawn and state in (State.WAITING, State.UNREAD):
            state, reason = State.SKIPPED, Reason.WITHDRAWN
        elif (
            state is State.WAITING
            and facts.silenced_by
            and (facts.silenced_by == Reason.MUTED or channel == BuiltIn.EMAIL)
        ):
            state, reason = State.SKIPPED, facts.silenced_by
        found.append(_obstacle(channel, state, reason))
    return found


def _on_channel(facts: Facts, channel: str) -> tuple[State, str]:
    if channel == BuiltIn.INBOX and facts.in_inbox:
        if facts.denied:
            return State.SKIPPED, Reason.ACCESS_DENIED
        return State.UNREAD, Reason.UNREAD
    entries = [entry for entry in facts.latest if entry[0] == channel]
    entries = entries or [entry for entry in facts.latest if entry[0] is None]
    if not entries:
        return State.WAITING, Reason.STEP_NOT_TAKEN
    # While one of their laptops may still show it, the toast has not failed.
    _, event, reason = next((e for e in entries if e[1] not in _ENDINGS), entries[0])
    if facts.messages and channel in facts.messages:
        status, own_reason = facts.messages[channel]
        return _ENDINGS.get(status, State.WAITING), own_reason or reason or event
    if channel == BuiltIn.TOAST and event in ("planned", "dispatched"):
        return State.WAITING, Reason.AWAITS_LAPTOP
    return _ENDINGS.get(event, State.WAITING), reason or event


def _obstacle(channel: str | None, state: State, reason: str) -> Obstacle:
    return Obstacle(channel, state, reason, explain(reason, channel) or reason)
