"""Whose fault an SMTP refusal is: the provider's, the mailbox's or the message's.

A reply that fits no rule keeps only its class, temporary or permanent. It is then not `specific`,
so the provider is held if every recipient meets it.
"""

import re
from enum import StrEnum

from channels.sending import SendError


class Phase(StrEnum):
    CONNECT = "the connection"
    EHLO = "the greeting"
    STARTTLS = "STARTTLS"
    LOGIN = "the login"
    MAIL = "the sender"
    RCPT = "the recipient"
    DATA = "the message"


# RFC 3463's class.subject.detail. The rules below leave out the class.
_STATUS = re.compile(r"[245]\.(\d{1,3}\.\d{1,3})\b")
_VAGUE_STATUSES = {"", "0.0", "1.0"}

_CONNECTION_LIMIT = re.compile(
    r"too many (\w+ ){0,2}(connections|sessions)|(connections?|thread) limit|frequent connects"
)
_SESSION_LIMIT = re.compile(r"too many messages|(this|per|one) (session|connection)")
_RATE_LIMIT = re.compile(
    r"throttl|rate.?limit|(sending|submission|message) rate|rate exceeded|\bpeak |slow down"
    r"|too (fast|quickly|much mail)|too many (messages|e?mails|recipients|requests)"
)
_SPENT_QUOTA = re.compile(
    r"\b(daily|monthly) |per day|credits|(sending|submission|message) ?quota|sending limit"
    r"|quotaexceeded"
)

# Closing down, and the ways to ask for a login or for TLS.
_OUTAGE_CODES = {421, 530, 534, 535, 538}
# A bad sender, congestion, bad credentials, and a failed DKIM, SPF or reverse DNS check.
_OUTAGE_STATUSES = re.compile(r"1\.[78]|4\.5|7\.([89]|2[0-7])")
# Servers hold back their verdict on the client and the sender until RCPT or later, and give it the
# same codes as a verdict on the recipient. Only the words tell them apart.
_SENDER_REFUSED = re.compile(
    r"relay(ing)? (is )?(denied|not |prohibited)|(to|not|n't|no|for) relay"
    r"|rcpthosts|auth(entication)? (is )?required|not authenticated|(must|please) authenticate"
    r"|requires authentication|(?<!rejected: )access denied|client host|\b(helo|ehlo) "
    r"|qualified hostname|sender (address )?(rejected|refused|verif|identity)|is not verified"
    r"|send ?as ?(denied|this sender)|to send from|sending (denied|paused|suspended)|sandbox "
)
# Of those, the ones that another `From` may not meet.
_FROM_STATUSES = re.compile(r"1\.[78]|7\.(2[0-4]|2[67]|60)")
_FROM_REFUSED = re.compile(r"sender|not verified|send ?as|send from|from address|dmarc")

_TOO_LARGE = re.compile(r"too (large|big|long)|message size|size limit")
_COME_BACK_LATER = re.compile(r"gr[ae]y.?list|receiving \w+ (too|at a rate)|receive limit")
_DEAD_STATUSES = {"1.1", "1.2", "1.6", "1.10"}
_NO_MAILBOX = re.compile(
    r"no such (user|mailbox|recipient)|(unknown|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient|account) (is )?(unknown|not found|does not exist)"
    r"|user doesn't have a|(user|mailbox|account|reach) (is )?(disabled|inactive)"
)
_FULL_OR_BUSY = re.compile(r"mailbox (is )?(full|busy|locked)|over ?quota|out of storage")


def refusal(step: Phase, code: int, text: str) -> SendError:
    """The first rule that fits gives the verdict."""
    message = f"The SMTP server refused {step}: {code} {' '.join(text.split())}"
    words = _words(text)
    status = match[1] if (match := _STATUS.match(text)) else ""
    temporary, permanent = code // 100 == 4, code // 100 == 5
    # Until RCPT the server knows nothing that sets this email apart from the others.
    knows_email = step in (Phase.RCPT, Phase.DATA) and (temporary or permanent)

    if knows_email and _COME_BACK_LATER.search(words):
        return SendError(message, specific=True)
    if knows_email and (status in ("2.3", "3.4", "6.7") or _TOO_LARGE.search(words)):
        return SendError(message, permanent=permanent, specific=True)
    if _CONNECTION_LIMIT.search(words):
        return SendError(message, outage=True, slow_down=True)
    if _SPENT_QUOTA.search(words):
        return SendError(message, outage=True)
    if _RATE_LIMIT.search(words):
        # A 5xx is a block, which a lower rate would not lift.
        return SendError(message, slow_down=temporary, outage=not temporary)
    if (
        not knows_email
        or code in _OUTAGE_CODES
        or _OUTAGE_STATUSES.fullmatch(status)
        or _SENDER_REFUSED.search(words)
    ):
        about_from = _FROM_STATUSES.fullmatch(status) or _FROM_REFUSED.search(words)
        knows_from = knows_email or step is Phase.MAIL
        is_bad = knows_from and code not in _OUTAGE_CODES and bool(about_from)
        return SendError(message, outage=True, bad_sender=is_bad)

    vague = status in _VAGUE_STATUSES
    no_mailbox = status in _DEAD_STATUSES or (
        (vague or status == "2.1") and bool(_NO_MAILBOX.search(words))
    )
    if step is Phase.DATA:
        # A full mailbox may now be the sender's, where Microsoft files a copy.
        return SendError(message, permanent=permanent, specific=no_mailbox)
    full_or_busy = code == 552 or bool(_FULL_OR_BUSY.search(words))
    about_mailbox = not vague and status.startswith(("1.", "2."))
    return SendError(
        message,
        permanent=permanent,
        specific=no_mailbox or full_or_busy or about_mailbox,
        bad_recipient=permanent and no_mailbox and not full_or_busy,
    )


def may_be_session_limit(step: Phase, code: int, text: str) -> bool:
    """Might a new connection be given another answer?"""
    if code < 500 and _SESSION_LIMIT.search(_words(text)):
        return True
    return step is Phase.MAIL and not refusal(step, code, text).slow_down


def _words(text: str) -> str:
    """Without the status of each line, and without the names that a reply quotes, whose spelling
    must not sway the verdict.
    """
    return " ".join(
        word
        for word in text.lower().split()
        if not ("@" in word or "://" in word or word.startswith("<") or _STATUS.fullmatch(word))
    )
