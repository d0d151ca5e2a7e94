"""What Twilio's error codes mean. Its own sentences quote phone numbers, and are never kept."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from channels.http_calls import Response, pause_asked_by
from channels.sending import SendError

BAD_CALLBACK = "21609"
STOPPED = "21610"


class Fault(Enum):
    RECIPIENT = auto()
    MESSAGE = auto()
    INSTALLATION = auto()
    LATER = auto()
    TOO_FAST = auto()


CODES = {
    "21211": (Fault.RECIPIENT, "The number is not valid."),
    STOPPED: (Fault.RECIPIENT, "They have replied STOP, and only their START undoes that."),
    "21614": (Fault.RECIPIENT, "It is not a mobile number."),
    "30005": (Fault.RECIPIENT, "The carrier does not know the number."),
    "30006": (Fault.RECIPIENT, "It is a landline, or its carrier cannot be reached."),
    "21602": (Fault.MESSAGE, "The message is empty."),
    "21612": (Fault.MESSAGE, "This sender cannot send to that number."),
    "21617": (Fault.MESSAGE, "The message is too long."),
    "30007": (Fault.MESSAGE, "The message was filtered out as unwanted."),
    "30036": (Fault.MESSAGE, "The message expired in Twilio's queue."),
    # The operator can mend these three, but other numbers get their texts meanwhile.
    "21408": (Fault.MESSAGE, "The account's geo permissions leave out the number's country."),
    "21608": (Fault.MESSAGE, "A trial account sends only to numbers that it has verified."),
    "30034": (Fault.MESSAGE, "The sender is not registered for the US (A2P 10DLC)."),
    "20003": (Fault.INSTALLATION, "Check the SID, the auth token and the account's balance."),
    "21212": (Fault.INSTALLATION, "The sender is not valid."),
    "21606": (Fault.INSTALLATION, "The sender is not a number of this account that can send SMS."),
    "21659": (Fault.INSTALLATION, "The sender is not a Twilio number."),
    "21660": (Fault.INSTALLATION, "The sender belongs to another account."),
    "21701": (Fault.INSTALLATION, "The Messaging Service does not exist."),
    "30002": (Fault.INSTALLATION, "The account is suspended."),
    "30003": (Fault.LATER, "The phone is off or out of reach."),
    "20429": (Fault.TOO_FAST, "There are too many requests."),
    "21611": (Fault.TOO_FAST, "The sender's queue is full."),
    "30001": (Fault.TOO_FAST, "The sender's queue is full."),
}
_FLAGS: Mapping[Fault, dict[str, Any]] = {
    Fault.RECIPIENT: {"bad_recipient": True},
    Fault.MESSAGE: {"permanent": True, "specific": True},
    Fault.INSTALLATION: {"outage": True},
    Fault.LATER: {"specific": True},
    Fault.TOO_FAST: {"slow_down": True},
}


def code_of(value: object) -> str:
    """Empty unless it looks like one, so that nothing else of Twilio's is kept."""
    code = str(value)
    return code if code.isascii() and code.isdecimal() and len(code) <= 6 else ""


def explained(code: str) -> str:
    if code in CODES:
        return f"Error {code}: {CODES[code][1]}"
    return f"Error {code}: see https://www.twilio.com/docs/errors/{code}" if code else ""


def refusal(reply: Response) -> SendError:
    status, code = reply.status, code_of(reply.fields.get("code"))
    said = f"Twilio answered {status}. {explained(code)}".strip()
    if status >= 500:
        return SendError(said, outage=True, maybe_accepted=True)
    if status == 429:
        pause = pause_asked_by(reply)
        return SendError(said, retry_after=pause, slow_down=pause is None)
    if code in CODES:
        return SendError(said, **_FLAGS[CODES[code][0]])
    if status == 400 and code:
        # Twilio adds codes. Not `specific`, so one that meets everybody holds the channel.
        return SendError(said, permanent=True)
    advice = "" if code else " That is not how its API answers: check `api_url` and any proxy."
    return SendError(said + advice, outage=True, maybe_accepted=reply.succeeded)
