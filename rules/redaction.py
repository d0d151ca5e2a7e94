"""Makes an error's text fit to store and log: no addresses, no secrets, and short."""

import re
from collections.abc import Iterable

from rules.text import shortened, storable

MAX_LENGTH = 500
HIDDEN = "[redacted]"
ADDRESS = "[address]"

# Each pattern consumes the run that it scans or looks a bounded way ahead, so time is linear.
_URL_TAIL = re.compile(r"(?<=://)[^\s<>\"]+")
_URL_TOKEN = re.compile(r"[^/?&#=]{16,}")
_AUTHORITY = re.compile(r"[^/?#]*")
_AUTHORIZATION = re.compile(r"(?i)\b(bearer|authorization\W{1,4}basic)\s+[^\s\"',;]+")
_ASSIGNMENT = re.compile(
    r"""(?ix)
    ( (?:key|token|secret|password|passwd|pwd|signature)
      (?: ["']?[ ]{0,3}= | ["'][ ]{0,3}: | :(?=[ ]{0,3}[\w+/.-]{16}) ) [ ]{0,3} )
    (?: "[^"]*"? | '[^']*'? | [^\s&,;]+ )
    """
)
_KNOWN_KEY = re.compile(r"(?<![A-Za-z0-9])(?:re_\w{8,}|whsec_\S+|tk_[\w-]{8,}|tu_[\w.-]{32,})")
# Where PostgreSQL quotes a row or a parameter, which can hold anyone's name or text.
# It may span lines, so it ends only with the error, or where a traceback goes on to the next.
_QUOTED_ROW = re.compile(
    r"(?ms)^([ |]*(?:DETAIL|CONTEXT):  ).*?(?=\n\n(?:The above exception|During handling)|\Z)"
)
_WORD = re.compile(r"[^ \t\r\n<>()\[\],;:\"]+")


def redact(text: str, secrets: Iterable[str] = (), *, cut: bool = True) -> str:
    """Cutting comes last: half of an address or key would no longer be recognised."""
    text = hide(storable(text), secrets)
    text = _QUOTED_ROW.sub(rf"\1{HIDDEN}", text)
    text = _URL_TAIL.sub(_hide_url_secrets, text)
    text = _AUTHORIZATION.sub(rf"\1 {HIDDEN}", text)
    text = _ASSIGNMENT.sub(rf"\1{HIDDEN}", text)
    text = _WORD.sub(_hide_address, text)
    text = _KNOWN_KEY.sub(HIDDEN, text)
    return shortened(text, MAX_LENGTH) if cut else text


def hide(text: str, secrets: Iterable[str]) -> str:
    """Only the secrets that are known, for a text that may give an address as an example."""
    # Longest first, since one secret may contain another.
    known = sorted(filter(None, secrets), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, known)), HIDDEN, text) if known else text


def quotations(error: str, subject: str, *others: str) -> list[str]:
    """What an error repeats of a message: its subject, and each word that could be a code."""
    words = set(re.findall(r"[\w-]{4,}", " ".join([subject, *others])))
    codes = [
        word for word in words if word in error and not (word.isalpha() and word[1:].islower())
    ]
    return [subject, *codes] if " " in subject else codes


def _hide_url_secrets(match: re.Match[str]) -> str:
    # Up to the last @, because people leave / and # unescaped in passwords.
    credentials, at, rest = match[0].rpartition("@")
    if at and "/" in credentials.partition(":")[0]:
        # The @ belongs to an address in the path or query.
        return f"{credentials.partition('/')[0]}/{HIDDEN}"
    host = _AUTHORITY.findall(rest)[0]
    return f"{HIDDEN + ' ' if at else ''}{host}{_URL_TOKEN.sub(HIDDEN, rest[len(host) :])}"


def _hide_address(match: re.Match[str]) -> str:
    return ADDRESS if "@" in match[0] or "%40" in match[0] else match[0]
