"""How large an email is as sent. Gmail is seen to hide what comes after about 102 KB."""

from binascii import b2a_qp

from channels.email.mime import encoded

MOST_FOR_EMAIL = 98_000
# It leaves room for a message.
MOST_FOR_LAYOUT = 80_000


def html_size(html: str) -> int:
    """In quoted-printable, which is the largest that a provider may choose."""
    return _with_crlf(b2a_qp(html.encode(errors="replace")))


def is_clipped(html: str, text: str) -> bool:
    # A character is at most four bytes, and each of those three in quoted-printable.
    most_each = 4 if html.isascii() and text.isascii() else 13
    if (len(html) + len(text)) * most_each < MOST_FOR_EMAIL:
        return False
    over_smtp = sum(_with_crlf(encoded(part)[1]) for part in (html, text))
    return max(over_smtp, html_size(html)) > MOST_FOR_EMAIL


def _with_crlf(data: bytes) -> int:
    return len(data) + data.count(b"\n")
