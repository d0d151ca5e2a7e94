"""Base64 as Web Push writes it: for URLs, and with no padding."""

from base64 import b64decode, urlsafe_b64encode


def encoded(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")


def decoded(text: str) -> bytes:
    """Raises ValueError. It takes the plain alphabet and padding too, as some libraries give."""
    text = text.rstrip("=")
    return b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
