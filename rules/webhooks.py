"""Webhooks out: who gets an event, and what follows an attempt."""

import base64
import re
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from http import HTTPStatus
from urllib.parse import urlsplit

from rules.errors import Invalid

# What Tocsin itself sends. Toast kinds add their own.
EVENT_TYPES = (
    "email.bounced",
    "email.complained",
    "email.failed",
    "notification.acted",
    "notification.overdue",
    "toast.acted",
    "toast.displayed",
    "toast.failed",
    "webhook.test",
)
# No family takes these in: a single mailing would flood an endpoint that asked for `*`.
BY_NAME_ONLY = ("email.sent", "notification.read", "user.unsubscribed")
# Each stands for every event type that ends in it.
BARE_WORDS = ("displayed", "acted", "failed", "bounced")
# Nine attempts in about 28 hours.
WAITS = [timedelta(seconds=s) for s in (5, 60, 300, 1800, 7200, 18_000, 36_000, 36_000)]
SECRET_PREFIX = "whsec_"
MAX_HEADERS = 20
MAX_HEADER_VALUE = 8192

_HEADER_NAME = re.compile(r"[A-Za-z0-9_-]{1,100}")
_HEADER_VALUE = re.compile(r"[!-~]([ -~]*[!-~])?")
# The signature's, and those that say how the request and its reply travel.
_OWN_HEADER = re.compile(
    r"(webhook|content)-.*|host|accept-encoding|transfer-encoding|connection|keep-alive"
    r"|te|trailer|upgrade|expect"
)
_DOTTED = re.compile(r"([a-z0-9_-]+\.)+([a-z0-9_-]+|\*)")


class MessageStatus(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


@dataclass(frozen=True)
class WebhookTally:
    """How attempts went, for Temporal's web UI. An error's own words could name the receiver."""

    delivered: int = 0
    to_retry: int = 0
    given_up: int = 0
    last_failure: str = ""

    @classmethod
    def of(cls, status: MessageStatus, status_code: int | None) -> "WebhookTally":
        if status is MessageStatus.DELIVERED:
            return cls(delivered=1)
        failure = f"HTTP {status_code}" if status_code else "no answer"
        if status is MessageStatus.PENDING:
            return cls(to_retry=1, last_failure=failure)
        return cls(given_up=1, last_failure=failure)

    def __add__(self, later: "WebhookTally") -> "WebhookTally":
        return WebhookTally(
            self.delivered + later.delivered,
            self.to_retry + later.to_retry,
            self.given_up + later.given_up,
            later.last_failure or self.last_failure,
        )

    def why_wait(self) -> str:
        return "Wait for the next attempt" + (f": {self.last_failure}" if self.to_retry else "")

    def summary(self) -> str:
        parts = [f"delivered {self.delivered}"]
        if self.given_up:
            parts.append(f"gave up on {self.given_up}")
        if failures := self.to_retry + self.given_up:
            attempts = "1 attempt" if failures == 1 else f"{failures} attempts"
            parts.append(f"{attempts} failed (last: {self.last_failure})")
        return ", ".join(parts)


def subscriptions_to(event_type: str) -> list[str]:
    """Every way in which an endpoint can ask for this type."""
    if event_type in BY_NAME_ONLY or event_type.endswith(".sent"):
        return [event_type]
    parts = event_type.split(".")
    families = (".".join([*parts[:length], "*"]) for length in range(len(parts)))
    return [event_type, *families, *(word for word in BARE_WORDS if word == parts[-1])]


def subscriptions_of(channels: Iterable[str]) -> set[str]:
    """Every way in which an endpoint can ask for what becomes of these channels' messages."""
    endings = ("sent", "failed", "bounced", "complained")
    return {name for on in channels for end in endings for name in subscriptions_to(f"{on}.{end}")}


def check_subscriptions(
    names: Iterable[str], of_kinds: Collection[str], *, open_ended: bool = False
) -> None:
    """Refuses a name that nothing would ever be sent for.

    It is `open_ended` where a kind does not say what it sends, so that any type may come.
    """
    types = sorted({*EVENT_TYPES, *BY_NAME_ONLY, *of_kinds})
    live = {name for event_type in types for name in subscriptions_to(event_type)}
    for name in names:
        if name not in live and not (open_ended and _DOTTED.fullmatch(name)):
            groups = sorted(live.difference(types))
            raise Invalid(
                f"nothing is ever sent for {name!r}. The types are {', '.join(types)}."
                f" These stand for several: {', '.join(groups)}."
                " Every installed channel has those of email, under its own name",
                "events",
            )


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def clean_secret(secret: str) -> str:
    try:
        key = base64.b64decode(secret.removeprefix(SECRET_PREFIX), validate=True)
    except ValueError:
        key = b""
    if not secret.startswith(SECRET_PREFIX) or not 24 <= len(key) <= 64:
        raise Invalid(f"it must be {SECRET_PREFIX} and then 24 to 64 bytes in base64")
    return secret


def clean_headers(headers: dict[str, str]) -> dict[str, str]:
    """No refusal quotes a value, or a name that may be a whole header."""
    if len(headers) > MAX_HEADERS:
        raise Invalid(f"there can be at most {MAX_HEADERS} headers")
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise Invalid("a header's name is up to 100 letters, digits, `-` and `_`")
        if _OWN_HEADER.fullmatch(name.lower().replace("_", "-")):
            raise Invalid(f"{name} is Tocsin's own to set")
        if len(value) > MAX_HEADER_VALUE or not _HEADER_VALUE.fullmatch(value):
            raise Invalid(
                f"the value of {name} must be 1 to {MAX_HEADER_VALUE:,} printable ASCII"
                " characters, with no space at either end"
            )
    if len(set(map(str.lower, headers))) < len(headers):
        raise Invalid("a header is given twice, in different letter case")
    return headers


def origin_of(url: str) -> str:
    """The part of a URL that is fit for a log: its login, path and query can each be a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def after_attempt(
    status_code: int | None, failures: int, now: datetime
) -> tuple[MessageStatus, datetime | None]:
    """The message's status and its next attempt. `failures` are those before this attempt."""
    if status_code and 200 <= status_code < 300:
        return MessageStatus.DELIVERED, None
    if status_code == HTTPStatus.GONE or failures >= len(WAITS):
        return MessageStatus.FAILED, None
    return MessageStatus.PENDING, now + WAITS[failures]
