"""Chooses the adapter that an email URL names."""

import re
from typing import Protocol

from channels.email.message import Email
from channels.email.plugins import installed_plugins, open_plugin
from channels.email.smtp import SmtpAdapter
from channels.email.urls import bad_url
from config.settings import Settings

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://")


class Adapter(Protocol):
    """Hands emails to one provider. The caller retries, paces and limits concurrency."""

    rate: float | None
    """Sends a second that the provider allows by default."""
    idempotent: bool
    """Whether the provider drops a repeat that has the same idempotency key."""
    secrets: tuple[str, ...]
    """What to give `redact` along with the text of this adapter's errors."""

    takes_attachments: bool
    """Whether it sends `email.attachments`. One that does not is given no email that has any."""

    async def send(self, email: Email) -> str | None:
        """Returns the provider's id, if any. Raises only SendError, and ends in bounded time."""

    async def aclose(self) -> None: ...


def open_adapter(url: str, settings: Settings | None = None) -> Adapter:
    """Checks the URL and connects to nothing. Raises Invalid, which never quotes a secret."""
    url = url.strip()
    match = _SCHEME.match(url)
    scheme = match[1].lower() if match else None
    if scheme in ("smtp", "smtps"):
        return SmtpAdapter(url, settings)
    if scheme == "resend":
        # The package is slow to import, and most installations never need it.
        from channels.email.resend import ResendAdapter

        return ResendAdapter(url)
    plugins = installed_plugins()
    if scheme in plugins:
        return open_plugin(plugins[scheme], url)
    known = ", ".join(f"{name}://" for name in ("smtp", "smtps", "resend", *sorted(plugins)))
    cause = f"No adapter is installed for {scheme}://" if scheme else "It has no scheme"
    raise bad_url(f"{cause}. Use one of {known}.")
