"""A typed client for the Tocsin notification server."""

from tocsin_client.clients import AsyncTocsin, Tocsin
from tocsin_client.errors import (
    ApiError,
    BadSignature,
    Conflict,
    Forbidden,
    Invalid,
    Misuse,
    NoAnswer,
    NotFound,
    TocsinError,
    Unauthorized,
)
from tocsin_client.signatures import verify

__all__ = [
    "ApiError",
    "AsyncTocsin",
    "BadSignature",
    "Conflict",
    "Forbidden",
    "Invalid",
    "Misuse",
    "NoAnswer",
    "NotFound",
    "Tocsin",
    "TocsinError",
    "Unauthorized",
    "verify",
]
