"""One call's attempts: what to send, what an answer means, and whether to try again. No I/O."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from types import NoneType
from typing import Any, Generic, cast

import httpx

from tocsin_client.calls import Call, Result
from tocsin_client.errors import BY_STATUS, ApiError, NoAnswer, TocsinError
from tocsin_client.results import Problem
from tocsin_client.wire import decode, encode, query

FIRST_WAIT = 0.5
LONGEST_WAIT = 8.0
LONGEST_RETRY_AFTER = 60.0
SLOW_TIMEOUT = httpx.Timeout(600, connect=10)
# The server takes larger bodies in turns, and 100,000 recipients can need half a minute.
LARGE_BODY = 128 * 1024

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_PASSING = (500, 502, 503, 504)
_NOT_TOCSIN = "is the URL that of Tocsin's API, and is Tocsin running?"


class Exchange(Generic[Result]):
    _response: httpx.Response

    def __init__(self, call: Call[Result], retries: int) -> None:
        self._call, self._retries = call, retries
        self._failures = 0
        self._maybe_done = False
        # Written once, so that each attempt sends the same bytes.
        self._json = None if call.json is None else encode(call.json)

    def request(self, upload: object) -> dict[str, Any]:
        """The arguments of httpx's `request`."""
        call = self._call
        kind = {"Content-Type": "application/json"} if self._json else {}
        slow = call.slow or len(self._json or b"") > LARGE_BODY
        return {
            "method": call.method,
            "url": call.path,
            "params": query(call.query),
            "headers": {**kind, **call.headers},
            "content": self._json or upload,
            "timeout": SLOW_TIMEOUT if slow else httpx.USE_CLIENT_DEFAULT,
        }

    def wait_after(self, outcome: httpx.Response | httpx.RequestError) -> float | None:
        """Seconds until the next attempt, or None when the call has succeeded. Else it raises."""
        if isinstance(outcome, httpx.RequestError):
            reached = not isinstance(outcome, _NEVER_SENT)
            self._maybe_done |= reached
            cause = f"{type(outcome).__name__} {outcome}".strip()
            lost = NoAnswer(f"no answer from Tocsin: {cause}", self._maybe_done)
            lost.__cause__ = outcome
            return self._wait_or_raise(lost, harmless=not reached)
        if outcome.is_success or self._deleted_by_earlier_attempt(outcome):
            self._response = outcome
            return None
        status, asked = outcome.status_code, _retry_after(outcome)
        error = BY_STATUS.get(status, ApiError)(_problem_of(outcome), asked)
        if status not in (429, *_PASSING) or (asked or 0) > LONGEST_RETRY_AFTER:
            raise self._marked(error)
        self._maybe_done |= status != 429
        return max(self._wait_or_raise(error, harmless=status == 429), asked or 0)

    def result(self) -> Result:
        shape, pick = self._call.shape, self._call.pick
        if shape is NoneType:
            return cast(Result, None)
        with self._reading() as response:
            body = response.json()
            if hasattr(shape, "etag"):
                body["etag"] = response.headers.get("etag")
            return cast(Result, decode(shape, body[pick] if pick else body))

    def page(self) -> tuple[list[Result], str | None]:
        with self._reading() as response:
            body = response.json()
            return [decode(self._call.shape, item) for item in body["items"]], body["next"]

    @contextmanager
    def _reading(self) -> Iterator[httpx.Response]:
        try:
            yield self._response
        except (ValueError, TypeError, KeyError) as error:
            raise self._marked(NoAnswer(f"the answer is not understood: {_NOT_TOCSIN}")) from error

    def _deleted_by_earlier_attempt(self, response: httpx.Response) -> bool:
        return self._call.method == "DELETE" and response.status_code == 404 and self._maybe_done

    def _wait_or_raise(self, error: TocsinError, *, harmless: bool) -> float:
        safe = harmless or self._call.method != "POST" or self._call.repeatable
        if not safe or self._failures >= self._retries:
            raise self._marked(error)
        wait: float = min(FIRST_WAIT * 2 ** min(self._failures, 10), LONGEST_WAIT)
        self._failures += 1
        return wait * random.uniform(0.5, 1)

    def _marked(self, error: TocsinError) -> TocsinError:
        error.idempotency_key = self._call.headers.get("Idempotency-Key")
        return error


def _problem_of(response: httpx.Response) -> Problem:
    if response.headers.get("content-type", "").startswith("application/problem+json"):
        with suppress(ValueError, TypeError):
            problem: Problem = decode(Problem, dict(response.json(), status=response.status_code))
            return problem
    moved = (
        f"it leads to {response.headers['location']}: " if response.has_redirect_location else ""
    )
    return Problem(response.reason_phrase, response.status_code, moved + _NOT_TOCSIN)


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("retry-after", "")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    return None
