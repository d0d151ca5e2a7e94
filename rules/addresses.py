"""Email addresses: the form that is stored, and the form that is sent."""

import idna
from email_validator import EmailNotValidError, validate_email

from rules.errors import Invalid

MAX_LENGTH = 254
_LOCAL_DOMAINS = ("@localhost", ".localhost", ".local")


def clean_address(text: str) -> str:
    """The bare address to store: trimmed, in NFC, with its domain in lower case. Asks no DNS."""
    address = text.strip()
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
