"""Reads Twilio's requests: what became of a message, and what people text back."""

import hmac
import re
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from channels.callbacks import Callback, Heard, News, OptIn, OptOut, Reply, Report
from channels.sms.errors import CODES, STOPPED, Fault, code_of, explained
from channels.sms.spelling import unaccented
from rules.bounces import Fate
from rules.errors import Unauthorized

# In the query of a message's own callback URL. A callback can overtake the record of its send.
DELIVERY = "delivery"

# Twilio's own keywords, in English and French.
_STOP = re.compile(r"stop(all)?|unsubscribe|cancel|end|quit|revoke|optout|arr[eé]t[te]?")
_START = re.compile(r"start|unstop|yes")
# Twilio logs an error for an answer that is not TwiML. This one texts nothing back.
_NOTHING = Reply("<Response/>", headers={"Content-Type": "text/xml"})
_FATES: Mapping[Fault | None, Fate] = {
    Fault.RECIPIENT: Fate.BOUNCED,
    Fault.LATER: Fate.SOFT_BOUNCED,
}


def read(request: Callback, token: str) -> Heard:
    pairs = parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True)
    if not _is_signed(request, pairs, token):
        raise Unauthorized(
            "the X-Twilio-Signature header does not match the auth token and the public URL"
        )
    said = dict(pairs)
    status = said.get("MessageStatus") or said.get("SmsStatus") or "received"
    news = _wish(said) if status == "received" else _report(status, said, request.query)
    return [news, _NOTHING] if news else [_NOTHING]


def _is_signed(request: Callback, pairs: list[tuple[str, str]], token: str) -> bool:
    given = request.headers.get("x-twilio-signature", "").encode(errors="replace")
    fields = "".join(name + value for name, value in sorted(set(pairs)))
    # Twilio signs the URL now with its port and now without.
    url = urlsplit(request.url)
    host, port = re.sub(r":\d+$", "", url.netloc), url.port or (80, 443)[url.scheme == "https"]
    signed = (url._replace(netloc=at).geturl() + fields for at in (host, f"{host}:{port}"))
    digests = (hmac.digest(token.encode(), text.encode(), "sha1") for text in signed)
    return any(hmac.compare_digest(b64encode(digest), given) for digest in digests)


def _wish(said: Mapping[str, str]) -> News | None:
    # A Messaging Service may have keywords of its own, and then says what one meant.
    word = said.get("OptOutType") or unaccented(said.get("Body", "").lower())
    word = re.sub(r"[\W_]", "", word.lower())
    if _STOP.fullmatch(word):
        return OptOut(said.get("From", ""))
    return OptIn(said.get("From", "")) if _START.fullmatch(word) else None


def _report(status: str, said: Mapping[str, str], query: Mapping[str, str]) -> Report | None:
    """The statuses on the way come in any order, and say no more than that it was accepted."""
    code = code_of(said.get("ErrorCode"))
    if status in ("delivered", "read"):
        fate = Fate.DELIVERED
    elif status not in ("undelivered", "failed", "canceled"):
        return None
    elif code == STOPPED:
        fate = Fate.SUPPRESSED
    else:
        fate = _FATES.get(CODES[code][0] if code in CODES else None, Fate.FAILED)
    return Report(
        fate,
        explained(code) or None,
        delivery_id=query.get(DELIVERY),
        provider_id=said.get("MessageSid"),
    )
