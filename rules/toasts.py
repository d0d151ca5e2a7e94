"""A toast's statuses, and what each exit code of its script means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from rules.reasons import Reason
from rules.redaction import HIDDEN, hide

SHORT_WAIT = timedelta(minutes=1)
LONG_WAIT = timedelta(hours=1)
SCRIPT_TIME_LIMIT = timedelta(minutes=5)
# The script's own limit, and the longest that orbit backs off.
RESULT_TIME_LIMIT = SCRIPT_TIME_LIMIT + timedelta(minutes=5)
WINDOW_LIFETIME = timedelta(minutes=10)
MAX_OUTPUT = 10_000
DEVICE_TOKEN = re.compile(r"[A-Za-z0-9_.~-]{1,255}")

# The codes that the server records itself. Only the last is not Fleet's.
TIMED_OUT = -1
URL_UNRESOLVED = -5
CANCELLED = -6
# The script's own code for a Mac that has another serial than its host.
WRONG_MACHINE = 102
# These two are also recorded for a script that Fleet will not queue.
SCRIPTS_OFF = -2
BAD_CONFIGURATION = 20


class Status(StrEnum):
    PENDING = "pending"
    DISPATCHED = "dispatched"
    DISPLAYED = "displayed"
    FAILED = "failed"
    EXPIRED = "expired"
    ACTED = "acted"


UNDELIVERED = (Status.PENDING, Status.DISPATCHED)
ALIVE = (*UNDELIVERED, Status.DISPLAYED)


@dataclass(frozen=True, slots=True)
class HostFacts:
    """What a kind may know of a host."""

    id: int
    hostname: str
    hardware_uuid: str
    owner: str | None
    language: str | None
    online: bool
    platform: str = ""
    agent: str | None = None
    conflict: str | None = None
    # Set for a host that is reached through a Fleet server.
    fleet_id: int | None = None
    scripts_off: bool = False


@dataclass(frozen=True, slots=True)
class Failure:
    reason: Reason
    # None when another try would end the same way.
    retry_in: timedelta | None


NO_RESULT = Failure(Reason.NO_RESULT, SHORT_WAIT)
_UNEXPECTED = Failure(Reason.UNEXPECTED_FAILURE, SHORT_WAIT)
_FAILURES = {
    2: Failure(Reason.BAD_INVOCATION, None),
    BAD_CONFIGURATION: Failure(Reason.BAD_CONFIGURATION, None),
    30: Failure(Reason.PAGE_LOAD_FAILED, SHORT_WAIT),
    31: Failure(Reason.HTTP_ERROR, SHORT_WAIT),
    40: Failure(Reason.NO_GUI_USER, SHORT_WAIT),
    41: Failure(Reason.SCREEN_LOCKED, SHORT_WAIT),
    42: Failure(Reason.NO_DISPLAY, SHORT_WAIT),
    50: Failure(Reason.DEFERRED, SHORT_WAIT),
    70: Failure(Reason.INTERNAL_ERROR, SHORT_WAIT),
    100: Failure(Reason.FLEET_DESKTOP_MISSING, LONG_WAIT),
    101: Failure(Reason.FLEET_DESKTOP_TOO_OLD, LONG_WAIT),
    WRONG_MACHINE: Failure(Reason.WRONG_MACHINE, SHORT_WAIT),
    SCRIPTS_OFF: Failure(Reason.SCRIPTS_DISABLED, LONG_WAIT),
    URL_UNRESOLVED: Failure(Reason.URL_UNRESOLVED, LONG_WAIT),
}


def failure_of(exit_code: int) -> Failure | None:
    """None means that the toast is on the screen."""
    return _FAILURES.get(exit_code, _UNEXPECTED) if exit_code else None


_TOKEN_IN_URL = re.compile(r"(?<=/device/)[\w.~-]+")


def kept_output(output: str, tokens: Iterable[str | None]) -> str:
    """The end of a script's output. Cutting comes last: half a token would not be recognised."""
    # The URL may hold a token that the host has replaced more than once since.
    output = _TOKEN_IN_URL.sub(HIDDEN, output)
    return hide(output, filter(None, tokens))[-MAX_OUTPUT:]
