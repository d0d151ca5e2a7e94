"""Whose fault an SMTP refusal is: the server's, the mailbox's or the message's."""

import re
from enum import StrEnum

from channels.email.message import SendError


class Step(StrEnum):
    MAIL = "the sender"
    RCPT = "the recipient"
    DATA = "the message"


_STATUS = re.compile(r"[245]\.(\d{1,3}\.\d{1,3})\b")
# Closing down, and the ways to ask for a login or for TLS.
_OUTAGE_CODES = {421, 530, 534, 535, 538}
# RFC 3463 statuses without their class: a bad sender, and bad credentials.
_OUTAGE_STATUSES = {"1.7", "1.8", "7.8", "7.9"}
_MAILBOX_STATUSES = {"1.1", "1.2", "1.3", "1.6", "1.10", "2.1"}
# Servers hold back their verdict on the client and the sender until RCPT, and give it the same
# codes as a verdict on the recipient. Only the words tell them apart.
_OUTAGE_WORDS = re.compile(
    r"relay(ing)? (access )?(is )?(denied|not |prohibited)|(to|not|n't|no) relay|rcpthosts"
    r"|auth(entication)? (is )?required|not authenticated|(must|please) authenticate"
    r"|requires authentication|sender (address )?(rejected|refused|verif)|client host rejected"
    r"|send ?as ?(denied|this sender)|sending (limit|quota)"
)
_MAILBOX_WORDS = re.compile(
    r"no such (user|mailbox|recipient)|(unknown|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient|account) (is )?(unknown|not found|does not exist|disabled)"
)
_FULL_WORDS = re.compile(r"\bfull\b|quota|storage")
_SESSION_LIMIT_WORDS = re.compile(r"too many messages|(this|per|one) (session|connection)")


def refusal(step: Step, code: int, text: str) -> SendError:
    message = f"The SMTP server refused {step}: {code} {' '.join(text.split())}"
    words = _words(text)
    status = match[1] if (match := _STATUS.match(text)) else None
    if (
        step is Step.MAIL
        or not 400 <= code < 600
        or code in _OUTAGE_CODES
        or status in _OUTAGE_STATUSES
        or _OUTAGE_WORDS.search(words)
    ):
        return SendError(message, outage=True)
    if code < 500:
        return SendError(message)
    if status in (None, "0.0", "1.0"):
        no_mailbox = bool(_MAILBOX_WORDS.search(words))
    else:
        no_mailbox = status in _MAILBOX_STATUSES
    is_full = code == 552 or _FULL_WORDS.search(words)
    return SendError(
        message, permanent=True, bad_recipient=step is Step.RCPT and no_mailbox and not is_full
    )


def may_be_session_limit(step: Step, code: int, text: str) -> bool:
    """Might a new connection be given another answer?"""
    return step is Step.MAIL or (code < 500 and bool(_SESSION_LIMIT_WORDS.search(_words(text))))


def _words(text: str) -> str:
    # Replies quote the address, and its spelling must not sway the verdict.
    return " ".join(word for word in text.lower().split() if "@" not in word)
