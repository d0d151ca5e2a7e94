"""What a plugin's exception means, whichever client library raised it."""

import re
import socket
import ssl
import traceback

from channels.sending import SendError, named, text_of

_FIELDS = (
    "permanent",
    "bad_recipient",
    "specific",
    "outage",
    "bad_sender",
    "slow_down",
    "retry_after",
    "maybe_accepted",
)
# Clients share no base class for these, but they agree on the names.
_NETWORK = re.compile(r"Connect|Disconnect|Timeout|Transport|Network")
_CONNECTING = re.compile(
    r"Connect(Error|Timeout|or)|(New|Endpoint)Connection|(Connection|Pool)Timeout"
)


def as_send_error(error: Exception, plugin: str) -> SendError:
    if isinstance(error, SendError):
        # Built anew, since a subclass or an assignment can get past the constructor's checks.
        given = {name: getattr(error, name) for name in _FIELDS if hasattr(error, name)}
        return SendError(text_of(error), **given)
    faults = [links for links in _failures(error) if any(map(_is_network_error, links))]
    never_connected = bool(faults) and all(any(map(_was_connecting, links)) for links in faults)
    return SendError(
        f"The {plugin} failed. {named(error)}",
        outage=bool(faults),
        maybe_accepted=not never_connected,
    )


def _failures(error: BaseException) -> list[list[BaseException]]:
    """The chain of causes, in runs of exceptions that wrap one another.

    One that was only being handled starts a new run. It may be an earlier try, and that a second
    try could not connect does not undo the first.
    """
    failures = [[error]]
    seen = {id(error)}
    while (earlier := error.__cause__ or error.__context__) is not None and id(earlier) not in seen:
        seen.add(id(earlier))
        if error.__cause__ is None and not any(earlier is argument for argument in error.args):
            failures.append([])
        failures[-1].append(error := earlier)
    return failures


def _is_network_error(error: BaseException) -> bool:
    return isinstance(error, OSError) or _is_named(error, _NETWORK)


def _was_connecting(error: BaseException) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return (
        isinstance(error, ConnectionRefusedError | socket.gaierror | ssl.SSLCertVerificationError)
        or _is_named(error, _CONNECTING)
        # The name under which socket, asyncio and urllib3 connect.
        or any(frame.f_code.co_name == "create_connection" for frame, _ in frames)
    )


def _is_named(error: BaseException, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(kind.__name__) for kind in type(error).__mro__)
