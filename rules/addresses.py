"""Email addresses: the form that is stored, and the form that is sent."""

import re
from functools import lru_cache

import idna
from email_validator import EmailNotValidError, validate_email
from email_validator.rfc_constants import CASE_INSENSITIVE_MAILBOX_NAMES

from rules.errors import Invalid

MAX_LENGTH = 254
_LOCAL_DOMAINS = ("@localhost", ".localhost", ".local")
# So short and plain that only its domain can be wrong.
_PLAIN = re.compile(r"(?=.{,64}@)([\w+'-]+(?:\.[\w+'-]+)*)@([A-Za-z0-9.-]{1,60})", re.ASCII)


def clean_address(text: str) -> str:
    """The bare address to store: trimmed, in NFC, with its domain in lower case. Asks no DNS."""
    address = text.strip()
    plain = _PLAIN.fullmatch(address)
    if plain and plain[1].lower() not in CASE_INSENSITIVE_MAILBOX_NAMES:
        return plain[1] + _at_domain(plain[2])
    return _validated(address)


@lru_cache(maxsize=4096)
def _at_domain(domain: str) -> str:
    """The domain is most of the validator's work, and an import has few different ones."""
    return _validated(f"a@{domain}").removeprefix("a")


def _validated(address: str) -> str:
    if not address:
        raise _invalid("It is empty.")
    if len(address) > MAX_LENGTH:
        raise _invalid(f"It is longer than {MAX_LENGTH} characters.")
    if "=?" in address:
        # Some mail software would decode this into another address.
        raise _invalid("It contains '=?', which starts an encoded word.")
    # The validator takes no reserved domain but .test, so the others are checked under that one.
    suffix = ".test" if address.lower().endswith(_LOCAL_DOMAINS) else ""
    try:
        checked = validate_email(
            address + suffix, check_deliverability=False, test_environment=True, strict=True
        )
    except EmailNotValidError as error:
        raise _invalid(str(error)) from None
    return checked.normalized.removesuffix(suffix)


def with_ascii_domain(address: str) -> str:
    """The address as providers take it. The built-in codec would turn faß.de into fass.de."""
    if address.isascii():
        return address
    local, _, domain = address.rpartition("@")
    return f"{local}@{idna.encode(domain, uts46=True).decode()}"


def _invalid(cause: str) -> Invalid:
    return Invalid(f"Not a valid email address. {cause}", field="email")
