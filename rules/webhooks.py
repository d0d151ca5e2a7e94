"""Webhooks out: who gets an event, and what follows an attempt."""

import base64
import re
import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from http import HTTPStatus
from urllib.parse import urlsplit

from rules.errors import Invalid

# Each stands for every event type that ends in it.
BARE_WORDS = ("displayed", "acted", "failed", "bounced")
# Nine attempts in about 28 hours.
WAITS = [timedelta(seconds=s) for s in (5, 60, 300, 1800, 7200, 18_000, 36_000, 36_000)]
SECRET_PREFIX = "whsec_"

_DOTTED = re.compile(r"([a-z0-9_-]+\.)+([a-z0-9_-]+|\*)")


class MessageStatus(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


def clean_subscription(name: str) -> str:
    if name != "*" and name not in BARE_WORDS and not _DOTTED.fullmatch(name):
        raise Invalid(
            "use an event type such as email.failed, a family such as email.*, * for all,"
            f" or one of {', '.join(BARE_WORDS)}"
        )
    return name


def subscriptions_to(event_type: str) -> list[str]:
    """Every way in which an endpoint can ask for this type."""
    parts = event_type.split(".")
    families = (".".join([*parts[:length], "*"]) for length in range(len(parts)))
    return [event_type, parts[-1], *families]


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
