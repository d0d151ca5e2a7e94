"""What the service's reply means. Its body is someone else's text, and is never kept."""

from http import HTTPStatus
from typing import Any

from channels.http_calls import Response, pause_asked_by
from channels.sending import SendError, provider_id

# A rule's statuses, the words for them and the flags of its SendError. The first match counts.
_VERDICTS: list[tuple[range | tuple[int, ...], str, dict[str, Any]]] = [
    (range(300, 400), "Redirects are not followed: give the final URL.", {"outage": True}),
    # Not `specific`: a service that refuses everyone is at fault itself, and is held.
    ((400, 413, 422), "It does not take this message.", {"permanent": True}),
    ((409, 423, 425), "It does not take this message yet.", {}),
    ((401, 403), "Check that it has the signing secret.", {"outage": True}),
    ((404, 405, 410), "Check the URL.", {"outage": True}),
    # It may have failed after it passed the message on.
    (range(500, 600), "It is not working.", {"outage": True, "maybe_accepted": True}),
]
_OTHERWISE = ("That is no answer to a message.", {"outage": True})


def accepted_id(response: Response) -> str | None:
    """The service's own id for a message that it has accepted. Otherwise raises SendError."""
    status, said = response.status, response.fields
    if response.succeeded:
        return provider_id(said.get("id"))
    answered = f"The relay answered {status}."
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        pause = pause_asked_by(response)
        raise SendError(answered, retry_after=pause, slow_down=pause is None)
    # No status alone says this, since a proxy or a framework could give it for everyone.
    if 400 <= status < 500 and said.get("unreachable") is True:
        raise SendError(f"{answered} It cannot reach this person.", bad_recipient=True)
    words, flags = next((rule[1:] for rule in _VERDICTS if status in rule[0]), _OTHERWISE)
    raise SendError(f"{answered} {words}", **flags)
