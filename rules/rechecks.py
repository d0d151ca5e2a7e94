"""The questions that are asked again right before each attempt."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, Protocol, TypeVar

from rules.preferences import Switch
from rules.reasons import Reason
from rules.routes import needless
from rules.types import BuiltIn

_NEEDLESS = (
    Reason.ALREADY_READ,
    Reason.ALREADY_SEEN,
    Reason.ALREADY_ACTED,
    Reason.ALREADY_QUEUED,
    Reason.SNOOZED,
)
_OUT_OF_REACH = frozenset(
    {
        Reason.NO_ADDRESS,
        Reason.SUPPRESSED,
        Reason.PERMANENT_REFUSAL,
        Reason.EMAIL_OFF,
        Reason.ALL_EMAIL_OFF,
        Reason.EMAIL_DISABLED,
        Reason.TENANT_EMAIL_DISABLED,
        Reason.EMAIL_NOT_CONFIGURED,
        Reason.CHANNEL_OFF,
        Reason.CHANNEL_NOT_SET_UP,
        Reason.TOAST_OFF,
        Reason.DAILY_CAP,
        Reason.DOES_NOT_FIT,
        Reason.NO_LAPTOP,
    }
)


class ItemFacts(Protocol):
    withdrawn: bool
    has_receipt: bool
    read: bool
    seen: bool
    acted: bool
    snoozed_until: datetime | None
    carried: bool
    unless: str | None
    reminder: bool
    deadline: datetime | None
    expires_at: datetime | None


class ToastFacts(Protocol):
    withdrawn: bool
    has_receipt: bool
    owns_host: bool
    read: bool
    seen: bool
    acted: bool
    snoozed_until: datetime | None


Item = TypeVar("Item")


@dataclass(slots=True)
class Verdict(Generic[Item]):
    """`skip` is None when the email goes, with the items in `keep`."""

    skip: Reason | None = None
    keep: list[Item] = field(default_factory=list)
    drop: list[tuple[Item, Reason]] = field(default_factory=list)
    replan: list[tuple[Item, Reason]] = field(default_factory=list)


def recheck_item(item: ItemFacts, switch: Switch, mode: str, now: datetime) -> Reason | None:
    """Why one event should not be in a message of this mode. The access check comes after."""
    if item.withdrawn:
        return Reason.WITHDRAWN
    if not item.has_receipt:
        return Reason.USER_DELETED
    if item.expires_at and now >= item.expires_at:
        return Reason.EXPIRED
    if not switch.on:
        return switch.reason
    # Its inbox item holds none of its content, so to have read that is to have read nothing.
    read = item.read and switch.reason is not Reason.TRANSACTIONAL
    snoozed = item.snoozed_until is not None
    if reason := needless(
        item.unless, read=read, seen=item.seen, acted=item.acted, snoozed=snoozed
    ):
        return reason
    if item.carried:
        return Reason.ALREADY_QUEUED
    if item.reminder and item.deadline and now >= item.deadline:
        return Reason.DEADLINE_PASSED
    return Reason.MODE_CHANGED if switch.mode != mode else None


def toast_forbidden(person: ToastFacts) -> Reason | None:
    """Why a laptop must not show an event, not even in a window that is open."""
    if person.withdrawn:
        return Reason.WITHDRAWN
    if not person.has_receipt:
        return Reason.USER_DELETED
    return None if person.owns_host else Reason.OWNER_CHANGED


def recheck_toast(
    person: ToastFacts, switch: Switch, unless: str | None, deadline: datetime | None, now: datetime
) -> Reason | None:
    """Why an event's toast should not go out. Quiet hours and the access check come after."""
    if reason := toast_forbidden(person):
        return reason
    if not switch.on:
        return switch.reason
    snoozed = person.snoozed_until is not None
    if reason := needless(
        unless, read=person.read, seen=person.seen, acted=person.acted, snoozed=snoozed
    ):
        return reason
    return Reason.DEADLINE_PASSED if deadline and now >= deadline else None


def recheck_recipient(
    channel: str, *, exists: bool, has_address: bool, suppressed: bool, configured: bool
) -> Reason | None:
    """Why nothing at all can go to a person on this channel."""
    if not exists:
        return Reason.USER_DELETED
    if not configured:
        return not_set_up(channel)
    if not has_address:
        return Reason.NO_ADDRESS
    return Reason.SUPPRESSED if suppressed else None


def not_set_up(channel: str) -> Reason:
    return Reason.EMAIL_NOT_CONFIGURED if channel == BuiltIn.EMAIL else Reason.CHANNEL_NOT_SET_UP


def is_out_of_reach(reason: str | None) -> bool:
    """Whether a message that ended so calls for the route's next step at once."""
    return reason in _OUT_OF_REACH


def forbids(reason: Reason) -> bool:
    """Whether an item must not be emailed, rather than merely need not be."""
    return reason not in _NEEDLESS and reason is not Reason.MODE_CHANGED


def judge_unwritten(items: list[tuple[Item, Reason | None]], is_digest: bool) -> Verdict[Item]:
    """Before the first attempt, an email is written from whatever still stands."""
    verdict = Verdict[Item]()
    for item, reason in items:
        if reason is None:
            verdict.keep.append(item)
        elif reason is Reason.MODE_CHANGED:
            verdict.replan.append((item, reason))
        else:
            verdict.drop.append((item, reason))
    if not verdict.keep:
        verdict.skip = Reason.EMPTY if is_digest or not items else items[0][1]
    return verdict


def judge_written(
    items: list[tuple[Item, Reason | None]], *, address_changed: bool, maybe_accepted: bool
) -> Verdict[Item]:
    """A written email is never edited: it goes as it is, or not at all."""
    reasons = [reason for _, reason in items]
    if maybe_accepted:
        # Sent another way it could arrive twice, and dropped it could be lost.
        reasons = [None if reason is Reason.MODE_CHANGED else reason for reason in reasons]
    skip = next((r for r in reasons if r is not None and r not in _NEEDLESS), None)
    if skip is None and all(reasons):
        skip = reasons[0] if reasons else Reason.EMPTY
    if skip is None and not address_changed:
        return Verdict(keep=[item for item, _ in items])

    verdict = Verdict[Item](skip or Reason.ADDRESS_CHANGED)
    for item, reason in items:
        sendable = reason in (None, Reason.MODE_CHANGED)
        cause = reason or (Reason.ITEM_REMOVED if skip else Reason.ADDRESS_CHANGED)
        (verdict.replan if sendable and not maybe_accepted else verdict.drop).append((item, cause))
    return verdict
