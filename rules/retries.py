"""What becomes of an email whose attempt failed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from rules.reasons import Reason

MAX_ATTEMPTS = 5
# An email that has spent those goes on being tried, and only an attempt whose outcome is unknown
# still counts: over SMTP each of them may put another copy in the mailbox.
MAX_ATTEMPTS_AFTER_OUTAGE = 10
FIRST_WAIT = timedelta(seconds=10)
LONGEST_PROBE_WAIT = timedelta(minutes=5)
RESUME_WITHIN = timedelta(hours=24)


class Status(StrEnum):
    PENDING = "pending"
    SENDING = "sending"
    SENT = "sent"
    FAILED = "failed"
    SKIPPED = "skipped"


class Runner(StrEnum):
    """The workflow that makes a delivery's next attempt."""

    EVENT = "event"
    DIGEST = "digest"
    DELIVERY = "delivery"
    PROVIDER = "provider"


@dataclass(frozen=True, slots=True)
class Failure:
    reason: Reason
    # Sending again may give the recipient a second copy.
    may_repeat: bool = False


@dataclass(frozen=True, slots=True)
class Next:
    status: Status
    reason: Reason
    attempts: int
    runner: Runner | None = None
    at: datetime | None = None
    resume_until: datetime | None = None


def probe_wait(down_for: timedelta) -> timedelta:
    """A tenth of the outage so far: short faults end quickly, and long ones cost little."""
    return min(max(down_for / 10, FIRST_WAIT), LONGEST_PROBE_WAIT)


def look_again_in(waited: timedelta) -> timedelta:
    """For work that is due, and that waits only for its turn."""
    return min(max(waited / 4, timedelta(seconds=1)), timedelta(minutes=1))


def after_failure(
    failure: Failure, attempts: int, resume_until: datetime | None, held: bool, now: datetime
) -> Next:
    """`attempts` does not count this one. `held` says that no provider can take the email now."""
    reason = failure.reason
    if reason is Reason.PERMANENT_REFUSAL:
        return Next(Status.FAILED, reason, attempts + 1)

    outage = reason is Reason.PROVIDER_DOWN
    is_probe = (outage and held) or resume_until is not None
    attempts += 1 if failure.may_repeat or not is_probe else 0
    if attempts >= MAX_ATTEMPTS_AFTER_OUTAGE:
        return Next(Status.FAILED, reason, attempts)
    if resume_until is None:
        if outage and held:
            return Next(Status.PENDING, Reason.PROVIDER_HELD, attempts, Runner.PROVIDER, now)
        if attempts < MAX_ATTEMPTS:
            wait = FIRST_WAIT * 2 ** (attempts - 1)
            return Next(Status.PENDING, reason, attempts, Runner.DELIVERY, now + wait)
        resume_until = now + RESUME_WITHIN
    at = min(now + probe_wait(now - (resume_until - RESUME_WITHIN)), resume_until)
    return Next(Status.FAILED, reason, attempts, Runner.PROVIDER, at, resume_until)


def doubted(attempts: int, latest: str | None) -> Reason:
    """For a transactional message that is refused for good, in words that may be about the sender.

    Once it ends it is wiped, and no hold could bring it back. So it gets the usual attempts first.
    """
    is_last = latest == Reason.DOUBTFUL_REFUSAL and attempts + 1 >= MAX_ATTEMPTS
    return Reason.PERMANENT_REFUSAL if is_last else Reason.DOUBTFUL_REFUSAL


def after_crashes(attempts: int, resume_until: datetime | None, now: datetime) -> Next | None:
    """For an email whose worker died in an attempt, which counts. None if it may go again now."""
    if attempts < (MAX_ATTEMPTS_AFTER_OUTAGE if resume_until else MAX_ATTEMPTS):
        return None
    crash = Failure(Reason.INTERRUPTED, may_repeat=True)
    return after_failure(crash, attempts - 1, resume_until, False, now)


def last_reason(latest: str | None) -> Reason:
    """Why an email has failed for good when its day of tries is over."""
    own = (Reason.TEMPORARY_REFUSAL, Reason.DOUBTFUL_REFUSAL, Reason.UNEXPECTED_ERROR)
    return next((reason for reason in own if reason == latest), Reason.PROVIDER_DOWN)
