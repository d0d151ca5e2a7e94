"""An event's way to a person: which channel, when, and unless what."""

from dataclasses import dataclass
from datetime import datetime

from rules.errors import Invalid
from rules.events import Event
from rules.fields import MAX_WAIT
from rules.reasons import Reason
from rules.types import MAX_REMINDERS, BuiltIn, RouteStep, TypeSpec, Unless


@dataclass(frozen=True, slots=True)
class PlannedStep:
    index: int
    channel: str
    at: datetime
    unless: Unless | None = None
    reminder: bool = False
    # They asked for it, by a snooze on this channel, so it waits for no digest.
    requested: bool = False

    @property
    def name(self) -> str:
        return "the next reminder" if self.reminder else f"the {self.channel} step"


def deadline_of(spec: TypeSpec, starts_at: datetime, given: datetime | None) -> datetime | None:
    """When an event's reminders stop. Refuses a deadline that its type cannot keep."""
    if spec.acknowledge is None:
        if given:
            raise Invalid("a deadline needs a type with `acknowledge`", "deadline")
        return None
    within, every = spec.acknowledge.within, spec.acknowledge.remind_every
    deadline = given or (starts_at + within if within else None)
    if deadline is None:
        if every:
            raise Invalid("this type reminds until a deadline, so give one", "deadline")
        return None
    if not starts_at < deadline <= starts_at + MAX_WAIT:
        raise Invalid(f"it must be after the event and within {MAX_WAIT.days} days", "deadline")
    if every and (deadline - starts_at) / every > MAX_REMINDERS:
        raise Invalid(f"it is so far off that it needs over {MAX_REMINDERS} reminders", "deadline")
    return deadline


def check_expiry(starts_at: datetime, expires_at: datetime | None) -> None:
    if expires_at and not starts_at < expires_at <= starts_at + MAX_WAIT:
        raise Invalid(f"it must be after the event and within {MAX_WAIT.days} days", "expires_at")


def steps_of(event: Event) -> list[PlannedStep]:
    """Every step of an event in the order of time, reminders included."""
    spec = event.spec
    route = spec.route or [RouteStep(channel=BuiltIn.EMAIL)]
    if not spec.routes_to(BuiltIn.INBOX):
        route = [RouteStep(channel=BuiltIn.INBOX), *route]
    steps = [
        PlannedStep(index, step.channel, event.starts_at + step.after, step.unless)
        for index, step in enumerate(route)
    ]
    if spec.acknowledge and (every := spec.acknowledge.remind_every) and event.deadline:
        channels = dict.fromkeys(s.channel for s in steps if s.channel != BuiltIn.INBOX)
        route_ends, at = steps[-1].at, event.starts_at
        while (at := at + every) < min(event.deadline, event.expires_at or event.deadline):
            for channel in channels if at > route_ends else ():
                steps.append(PlannedStep(len(steps), channel, at, Unless.ACTED, reminder=True))
    return steps


def stage_from(steps: list[PlannedStep], index: int) -> list[PlannedStep]:
    """The steps that share one timer, and so one pass over the audience."""
    return [step for step in steps[index:] if step.at == steps[index].at]


def fallback_of(
    steps: list[PlannedStep], step: PlannedStep, stage_at: datetime
) -> PlannedStep | None:
    """The step that is taken at once for a person whom this one cannot reach.

    None if the next is due now anyway, or is a reminder, which is only of use at its own time.
    None too if only more of the same is to come, for which they may yet get an address.
    """
    later = [s for s in steps[step.index + 1 :] if not s.reminder]
    if step.channel != BuiltIn.TOAST and all(s.channel == step.channel for s in later):
        return None
    return next((s for s in later[:1] if s.at > stage_at), None)


def is_overtaken(
    stage: list[PlannedStep], steps: list[PlannedStep], event: Event, now: datetime
) -> bool:
    """After downtime only the latest reminder goes, and none after the deadline."""
    if not stage[0].reminder or event.deadline is None:
        return False
    later = steps[stage[-1].index + 1 :]
    return now >= (later[0].at if later else event.deadline)


def admission(
    *,
    excluded: bool,
    is_actor: bool,
    exists: bool,
    existed: bool,
    muted: bool,
    enabled: bool,
    denied: bool,
    expired: bool,
) -> Reason | None:
    """Why a person gets the event on no channel at all."""
    if excluded:
        return Reason.EXCLUDED
    if not exists:
        return Reason.USER_DELETED if existed else Reason.UNKNOWN_USER
    if is_actor:
        return Reason.ACTOR
    if muted:
        return Reason.MUTED
    if not enabled:
        return Reason.TYPE_DISABLED
    if expired:
        return Reason.EXPIRED
    return Reason.ACCESS_DENIED if denied else None


def needless(
    unless: str | None, *, read: bool, seen: bool, acted: bool, snoozed: bool
) -> Reason | None:
    """Why a step's message is no longer needed. An answer anywhere settles every channel."""
    if acted:
        return Reason.ALREADY_ACTED
    if unless == Unless.SEEN and seen:
        return Reason.ALREADY_SEEN
    # Before `read`: a snooze's end makes the item unread, and makes up for what is skipped here.
    if snoozed:
        return Reason.SNOOZED
    return Reason.ALREADY_READ if unless is None and read else None
