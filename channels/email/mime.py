"""An Email as the bytes that SMTP carries.

Put together from prepared parts, because the standard library's generator would cost more than all
the rest of a send. Equal emails give equal bytes.
"""

import re
from base64 import encodebytes
from binascii import b2a_base64, b2a_qp
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import lru_cache
from urllib.parse import quote

from channels.email.headers import extra_headers, one_line, parse_sender, wire_address
from channels.email.message import Email
from channels.sending import Attachment

# "=_" can occur in neither quoted-printable text nor base64.
_BOUNDARY = b"\n--=_tocsin"
_FILES_BOUNDARY = "\n--=_files"
_MIXED = f'Content-Type: multipart/mixed; boundary="=_files"\n{_FILES_BOUNDARY}\n'
_ALTERNATIVES = b'Content-Type: multipart/alternative; boundary="=_tocsin"\n'
_PART = b"%b\nContent-Type: text/%b; charset=utf-8\nContent-Transfer-Encoding: %b\n\n%b"

_LONGEST_PLAIN_TEXT = 900
_PLAIN_BYTES = b"\t\n" + bytes(range(0x20, 0x7F))
# Whole UTF-8 characters, few enough that "Subject: " and one encoded word fit in 76 columns.
_WORD_OF_BYTES = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)


def to_parts(email: Email) -> list[bytes]:
    """Lines end in CRLF. All is 7-bit, but for an address whose local part is not.

    A file is a part of its own, which all its recipients share. Only the first part has lines that
    can start with a dot.
    """
    sender = parse_sender(email.sender)
    head = (
        f"From: {_mailbox(email.sender)}\n"
        f"To: {wire_address(email.to)}\n"
        f"Subject: {_text(one_line(email.subject))}\n"
        f"Date: {_date(email.date)}\n"
        f"Message-ID: <{email.id}@{sender.domain}>\n"
    )
    for name, value in extra_headers(email.headers).items():
        # Never folded or encoded when ASCII: either would spoil a List-Unsubscribe URL.
        plain = value if value.isascii() else _encoded_words(value)
        head += f"{name}: {_mailbox(value) if name == 'Reply-To' else plain}\n"
    head += "MIME-Version: 1.0\n" + (_MIXED if email.attachments else "")
    text, html = _part(b"plain", email.text), _part(b"html", email.html)
    parts = [_crlf(b"".join((head.encode(), _ALTERNATIVES, text, html, _BOUNDARY, b"--\n")))]
    for file in email.attachments:
        parts += [_crlf(_file_head(file).encode()), file.mime_body]
    return [*parts, _crlf(f"{_FILES_BOUNDARY}--\n".encode())] if email.attachments else parts


def _crlf(data: bytes) -> bytes:
    return data.replace(b"\n", b"\r\n")


def _file_head(file: Attachment) -> str:
    # These two may not be sent in base64.
    is_container = file.content_type.lower().startswith(("message/", "multipart/"))
    return (
        f"{_FILES_BOUNDARY}\n"
        f"Content-Type: {'application/octet-stream' if is_container else file.content_type}\n"
        f"Content-Disposition: attachment;\n {_file_name(file.filename)}\n"
        "Content-Transfer-Encoding: base64\n\n"
    )


def _file_name(name: str) -> str:
    if re.fullmatch(r"[\w .,()+#-]+", name, re.ASCII):
        return f'filename="{name}"'
    # RFC 2231, in sections, since a long name would pass the limit for a line.
    sections = [quote(name[at : at + 40], safe="") for at in range(0, len(name), 40)]
    if len(sections) == 1:
        return f"filename*=utf-8''{sections[0]}"
    sections[0] = f"utf-8''{sections[0]}"
    return ";\n ".join(f"filename*{number}*={part}" for number, part in enumerate(sections))


@lru_cache(maxsize=16)
def _mailbox(text: str) -> str:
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


def _part(subtype: bytes, text: str) -> bytes:
    return _PART % (_BOUNDARY, subtype, *encoded(text))


def encoded(text: str) -> tuple[bytes, bytes]:
    """The transfer encoding that keeps a body smallest, and the body in it."""
    data = text.encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    others = len(data.translate(None, _PLAIN_BYTES))
    if not (others or b"--=_" in data or _has_long_line(data)):
        return b"7bit", data
    # Quoted-printable adds two bytes for each of those, and base64 one for every three of any.
    if 6 * (others + data.count(b"=")) < len(data):
        return b"quoted-printable", b2a_qp(data)
    return b"base64", encodebytes(data.replace(b"\n", b"\r\n"))


def _has_long_line(data: bytes) -> bool:
    start = 0
    while (end := start + _LONGEST_PLAIN_TEXT) < len(data):
        if not (start := data.rfind(b"\n", start, end) + 1):
            return True
    return False
