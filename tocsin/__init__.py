"""Tocsin's command line and local stack, and the names that plugins may import."""

from channels.email.message import Email, SendError

__all__ = ["Email", "SendError"]
