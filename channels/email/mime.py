"""An Email as the bytes that SMTP carries.

Put together from prepared parts, because the standard library's generator would cost more than all
the rest of a send. Equal emails give equal bytes.
"""

import re
from binascii import b2a_base64, b2a_qp
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import lru_cache

from channels.email.headers import extra_headers, one_line, parse_sender, wire_address
from channels.email.message import Email

# "=_" cannot occur in quoted-printable text, so no body can contain the boundary.
_TEXT_PART = (
    b"MIME-Version: 1.0\n"
    b'Content-Type: multipart/alternative; boundary="=_tocsin"\n'
    b"\n--=_tocsin\n"
    b"Content-Type: text/plain; charset=utf-8\n"
    b"Content-Transfer-Encoding: quoted-printable\n\n"
)
_HTML_PART = (
    b"\n--=_tocsin\n"
    b"Content-Type: text/html; charset=utf-8\n"
    b"Content-Transfer-Encoding: quoted-printable\n\n"
)
_END = b"\n--=_tocsin--\n"

_LONGEST_PLAIN_TEXT = 900
# Whole UTF-8 characters, few enough that "Subject: " and one encoded word fit in 76 columns.
_WORD_OF_BYTES = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)


def to_bytes(email: Email) -> bytes:
    """Lines end in CRLF. All is 7-bit, but for an address whose local part is not."""
    sender = parse_sender(email.sender)
    head = (
        f"From: {_from(email.sender)}\n"
        f"To: {wire_address(email.to)}\n"
        f"Subject: {_text(one_line(email.subject))}\n"
        f"Date: {_date(email.date)}\n"
        f"Message-ID: <{email.id}@{sender.domain}>\n"
    )
    for name, value in extra_headers(email.headers).items():
        # Never folded or encoded when ASCII: either would spoil a List-Unsubscribe URL.
        head += f"{name}: {value if value.isascii() else _encoded_words(value)}\n"
    parts = (head.encode(), _TEXT_PART, _body(email.text), _HTML_PART, _body(email.html), _END)
    return b"".join(parts).replace(b"\n", b"\r\n")


@lru_cache(maxsize=16)
def _from(text: str) -> str:
    sender = parse_sender(text)
    if _is_plain(sender.name):
        return str(sender)
    return f"{_encoded_words(sender.name)}\n <{sender.address}>"


@lru_cache(maxsize=16)
def _date(moment: datetime) -> str:
    return format_datetime(moment.astimezone(UTC))


def _text(value: str) -> str:
    return value if _is_plain(value) else _encoded_words(value)


def _is_plain(value: str) -> bool:
    # Text that looks like an encoded word is itself encoded, so that it is shown as written.
    return value.isascii() and "=?" not in value and len(value) <= _LONGEST_PLAIN_TEXT


def _encoded_words(value: str) -> str:
    words = _WORD_OF_BYTES.findall(value.encode())
    return "\n ".join(f"=?utf-8?b?{b2a_base64(word, newline=False).decode()}?=" for word in words)


def _body(text: str) -> bytes:
    data = text.encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return b2a_qp(data)
