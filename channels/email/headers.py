"""Header values made safe for any provider. What cannot be made safe raises SendError."""

import re
from dataclasses import dataclass
from email.utils import quote as escape_quotes
from functools import lru_cache
from hashlib import sha256
from string import punctuation
from urllib.parse import quote

from channels.sending import SendError
from rules.addresses import with_ascii_domain
from rules.errors import Invalid
from rules.mail import split_mailbox

_MAX_LINE = 998
_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
_ADDRESS = re.compile(r"[^\x00-\x20\x7f<>@,\ud800-\udfff]+@[^\x00-\x20\x7f<>@,]+")
_NAME = re.compile(r"[A-Za-z0-9-]{1,60}")
_RESERVED = re.compile(r"(?i)from|to|cc|bcc|subject|date|message-id|mime-version|content-t.*")


@dataclass(frozen=True, slots=True)
class Sender:
    name: str
    address: str
    domain: str

    def __str__(self) -> str:
        return f'"{escape_quotes(self.name)}" <{self.address}>' if self.name else self.address


def one_line(text: str) -> str:
    """Controls and line separators become a space, so that text cannot start another header."""
    return (text if text.isprintable() else _BREAKS.sub(" ", text)).strip()


@lru_cache(maxsize=16)
def parse_sender(text: str) -> Sender:
    """Reads `address` or `Name <address>`, where the name may be quoted or hold commas."""
    try:
        name, address = split_mailbox(one_line(text))
        address = with_ascii_domain(address)
    except Invalid as error:
        # It hits every email until an operator mends it, and none of them should be lost.
        raise SendError(f"The sender is wrong. {error}", outage=True) from None
    return Sender(name, address, address.rpartition("@")[2])


def thread_root(group: str, sender: str) -> str:
    """The id that all emails of a group refer to. None has it, since providers replace an id."""
    domain = parse_sender(sender).domain if sender else "localhost"
    return f"<group.{sha256(group.encode()).hexdigest()[:32]}@{domain}>"


def wire_address(address: str) -> str:
    """Addresses are validated when stored. This only keeps one from carrying a command."""
    try:
        if _ADDRESS.fullmatch(address):
            return with_ascii_domain(address)
    except UnicodeError:
        pass
    raise SendError("The recipient is not a bare email address.", permanent=True, specific=True)


def extra_headers(headers: dict[str, str]) -> dict[str, str]:
    """In order of name, since a dict that went through a database may come back in another."""
    safe = {}
    for name in sorted(headers):
        if not _is_free(name):
            raise SendError(f"{name!r} cannot be set as a header.", permanent=True)
        value = one_line(headers[name])
        if not value.isascii() and name.lower().startswith("list-"):
            value = quote(value, safe=punctuation + " ")
        if len(name) + len(": ") + len(value) > _MAX_LINE:
            cause = f"The {name} header is over {_MAX_LINE} characters."
            raise SendError(cause, permanent=True, specific=True)
        safe[name] = value
    return safe


@lru_cache(maxsize=64)
def _is_free(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _RESERVED.fullmatch(name)
