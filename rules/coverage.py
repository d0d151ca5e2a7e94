"""How far an event got with one person and, where it got nowhere, what stands in each way."""

from dataclasses import dataclass
from enum import StrEnum

from rules.reasons import Reason, explain
from rules.retries import Status
from rules.types import Channel


class Reach(StrEnum):
    """The first that is true of a person is their status."""

    ACTED = "acted"
    SEEN = "seen"
    EMAILED = "emailed"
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
    channel: Channel | None
    state: State
    reason: str
    explanation: str


@dataclass(frozen=True, slots=True)
class Facts:
    """What is known of a person who was not reached."""

    left_out: str | None
    in_inbox: bool
    denied: bool
    # Of the email that matters most, if any was planned.
    email_status: str | None
    email_reason: str | None
    # Each channel's last word on the timeline, as (event, reason). "" stands for all channels.
    latest: dict[str, tuple[str, str | None]]


BOUNCED = "bounced"
_EMAIL_STATES = {Status.FAILED: State.FAILED, BOUNCED: State.FAILED, Status.SKIPPED: State.SKIPPED}
_EVENT_STATES = {
    "failed": State.FAILED,
    "expired": State.FAILED,
    "skipped": State.SKIPPED,
    "cancelled": State.SKIPPED,
}


def obstacles(facts: Facts, channels: list[Channel], *, withdrawn: bool) -> list[Obstacle]:
    if facts.left_out:
        return [_obstacle(None, State.SKIPPED, facts.left_out)]
    found = []
    for channel in channels:
        state, reason = _on_channel(facts, channel)
        if withdrawn and state in (State.WAITING, State.UNREAD):
            state, reason = State.SKIPPED, Reason.WITHDRAWN
        found.append(_obstacle(channel, state, reason))
    return found


def _on_channel(facts: Facts, channel: Channel) -> tuple[State, str]:
    if channel is Channel.INBOX and facts.in_inbox:
        if facts.denied:
            return State.SKIPPED, Reason.ACCESS_DENIED
        return State.UNREAD, Reason.UNREAD
    latest = facts.latest.get(channel) or facts.latest.get("")
    if latest is None:
        return State.WAITING, Reason.STEP_NOT_TAKEN
    event, reason = latest
    if channel is Channel.EMAIL and facts.email_status:
        state = _EMAIL_STATES.get(facts.email_status, State.WAITING)
        return state, facts.email_reason or reason or event
    if reason == Reason.ALREADY_QUEUED:
        return State.WAITING, reason
    return _EVENT_STATES.get(event, State.WAITING), reason or event


def _obstacle(channel: Channel | None, state: State, reason: str) -> Obstacle:
    return Obstacle(channel, state, reason, explain(reason) or reason)
