"""What an email adapter is handed."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from channels.sending import Attachment


@dataclass(frozen=True, slots=True)
class Email:
    """One message for one recipient. Every attempt gets an equal value."""

    id: UUID
    idempotency_key: str
    sender: str
    to: str
    subject: str
    html: str
    text: str
    headers: dict[str, str]
    date: datetime
    # Only for an adapter that has `takes_attachments`.
    attachments: tuple[Attachment, ...] = ()

    @property
    def reply_to(self) -> str | None:
        """For a provider that has a field for it. It is among the headers too."""
        return self.headers.get("Reply-To")
