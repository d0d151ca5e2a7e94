"""Posts to the push services, and sorts their answers.

There are several, and one user's endpoint may be bad. So every refusal here is `specific`: none
holds or pauses the channel, which would keep everybody else's notices back.
"""

import time
from collections.abc import Callable, Mapping
from http import HTTPStatus

from channels.http_calls import Response, Unreachable, pause_asked_by
from channels.pool import Pool
from channels.push.hosts import Service
from channels.sending import SendError

REPLY_SECONDS = 10
# A service that has kept silent is left alone for so long, and then tried with one message.
REST_SECONDS = 30
_USUAL_PAUSE = 60


class Services:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        # By origin, on the monotonic clock.
        self._answered_at: dict[str, float] = {}
        self._resting_until: dict[str, float] = {}

    async def post(
        self, service: Service, endpoint: str, headers: Mapping[str, str], body: Callable[[], bytes]
    ) -> None:
        """Raises SendError, which names the service's host and never the endpoint."""
        origin, began = service.origin, time.monotonic()
        # Requests to one that hangs would take every connection from those that work.
        if origin in self._resting_until:
            if began < self._resting_until[origin]:
                # As a wait, since each failed attempt would need a workflow of its own.
                silent = f"{service.host} has stopped answering."
                raise SendError(silent, specific=True, retry_after=REST_SECONDS)
            self._resting_until[origin] = began + REPLY_SECONDS
        try:
            response = await self._pool.ask("POST", endpoint, headers, body(), REPLY_SECONDS)
        except Unreachable as error:
            now = time.monotonic()
            if now - began > REPLY_SECONDS / 2 and self._answered_at.get(origin, 0) < began:
                self._resting_until[origin] = now + REST_SECONDS
            raise SendError(
                f"{service.host} did not answer: {error}.",
                specific=True,
                maybe_accepted=error.maybe_received,
            ) from None
        self._answered_at[origin] = time.monotonic()
        self._resting_until.pop(origin, None)
        if not response.succeeded:
            raise _refusal(service, response)


def _refusal(service: Service, response: Response) -> SendError:
    """The reply's body may quote the endpoint, and is never kept."""
    status = response.status
    answered = f"{service.host} answered {status}."
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return SendError(f"{answered} This browser's subscription has ended.", bad_recipient=True)
    # Microsoft's service throttles with 406.
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE):
        pause = pause_asked_by(response) or _USUAL_PAUSE
        return SendError(answered, specific=True, retry_after=pause)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        why = "The browser subscribed with another key, or this machine's clock is wrong."
    elif status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        why = "It does not take this message."
    elif 300 <= status < 400:
        why = "Redirects are not followed."
    else:
        return SendError(f"{answered} It is not working.", specific=True)
    return SendError(f"{answered} {why}", specific=True, permanent=True)
