"""What all calls over HTTP share: trust, a login, and the reply or why none came."""

import json
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx

from channels.sending import positive_number

MAX_REPLY_BYTES = 1024 * 1024

# They are slow to load, so a process does it once.
trusted_certificates = cache(httpx.create_ssl_context)


class Unreachable(Exception):
    """No usable reply. The text never holds the URL, which may carry a secret."""

    def __init__(self, cause: str, *, maybe_received: bool = True) -> None:
        super().__init__(cause)
        self.maybe_received = maybe_received


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def fields(self) -> dict[str, Any]:
        """Empty unless the body is a JSON object."""
        with suppress(ValueError, RecursionError):
            if isinstance(said := json.loads(self.body), dict):
                return said
        return {}


def basic_login(user: str, password: str) -> str:
    """The value of an Authorization header."""
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()


def pause_asked_by(response: Response) -> float | None:
    """Its Retry-After is a number of seconds, or a date."""
    retry_after = response.headers.get("retry-after", "")
    with suppress(ValueError, TypeError, OverflowError):
        return positive_number(parsedate_to_datetime(retry_after) - datetime.now(UTC))
    return positive_number(retry_after)
