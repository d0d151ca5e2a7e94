"""What a provider is handed, and how it says no. It is the same on every channel."""

import math
from base64 import b64encode, encodebytes
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Protocol
from uuid import UUID

from rules.errors import Invalid

DEFAULT_TIMEOUT = 30.0
_DEFAULT_PAUSE = 1.0
# Asking again after this long costs one request and no attempt.
_LONGEST_PAUSE = 3600.0
_LONGEST_ID = 256


@dataclass(frozen=True, slots=True)
class Content:
    """What a channel writes for one person. It is stored once, and never edited."""

    # The console shows these two.
    subject: str
    text: str
    # Whatever else `send` needs, as JSON values.
    payload: dict[str, Any] | None = None
    # For a message that has them, as an email does.
    sender: str = ""
    html: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    # What it costs, in the channel's `unit`.
    units: int = 1


@dataclass(frozen=True)
class Attachment:
    """One value serves many recipients, so what is made from it is made once."""

    filename: str
    content_type: str
    content: bytes = field(repr=False)

    @cached_property
    def base64(self) -> str:
        return b64encode(self.content).decode()

    @cached_property
    def mime_body(self) -> bytes:
        """In base64, in lines that end in CRLF."""
        # By whole lines, of 57 bytes each, and so few that little else is held meanwhile.
        step = 57 * 1024
        pieces = (self.content[at : at + step] for at in range(0, len(self.content), step))
        return b"".join([encodebytes(piece).replace(b"\n", b"\r\n") for piece in pieces])


@dataclass(frozen=True, slots=True)
class Message:
    """One message for one recipient. Every attempt gets an equal value."""

    id: UUID
    idempotency_key: str
    to: str
    date: datetime
    content: Content
    # Its event's, on a channel that carries files. They are stored once, with the event.
    attachments: tuple[Attachment, ...] = ()
    # On a channel that takes subscriptions: the details of the one that `to` names.
    subscription: dict[str, Any] | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Change:
    """What has become of the event of a message that was sent."""

    # If so the message should be removed, and the other fields are empty.
    withdrawn: bool = False
    # Plain text in the reader's language, such as "Your answer is recorded: Approve".
    note: str = ""
    # The ids of the buttons that are of no use any more.
    spent: frozenset[str] = frozenset()
    # No answer is wanted any more, as one still is during a snooze.
    settled: bool = False


def as_message(row: tuple[Any, ...]) -> Message:
    """From the fields of a message, and then of its content, in their order."""
    id_, key, to, date, *content = row
    return Message(id_, key, to, date, Content(*content))


def upload_seconds(attachments: tuple[Attachment, ...]) -> float:
    """What a send may take beyond its usual timeout, for a line of about a megabit a second."""
    return sum(len(file.content) for file in attachments) // 100_000


class SendError(Exception):
    """A provider did not confirm a message. With no flag set, Tocsin tries again later.

    permanent: this message will never be taken.
    bad_recipient: permanent, and the mailbox is at fault, so its address is suppressed.
    specific: it is known to concern this mailbox or this message alone, as greylisting does. Any
        other refusal holds the provider once several recipients in a row have met one.
    outage: the provider is at fault (no connection, bad credentials, quota), whatever the message.
    bad_sender: an outage, as the provider does not take this `From`. If that is a tenant's own,
        only its messages fail, and the provider is not held.
    slow_down: the provider asked for fewer sends a second or, with `outage`, fewer connections.
        Tocsin finds how many it takes. No attempt is spent.
    retry_after: the provider asked for this many seconds of quiet. No attempt is spent. With
        `specific`, only this message waits.
    maybe_accepted: the provider may have the message, so no other provider may be given it.

    Plugins pass all sorts of values. Whatever they are, the attributes have the types named here.
    """

    def __init__(
        self,
        message: str,
        *,
        permanent: bool = False,
        bad_recipient: bool = False,
        specific: bool = False,
        outage: bool = False,
        slow_down: bool = False,
        retry_after: float | timedelta | str | None = None,
        maybe_accepted: bool = False,
        bad_sender: bool = False,
    ) -> None:
        super().__init__(text_of(message))
        self.bad_sender = bool(bad_sender)
        self.outage = bool(outage or bad_sender)
        self.slow_down = bool(slow_down)
        self.retry_after = None if retry_after is None else _pause(retry_after)
        self.maybe_accepted = bool(maybe_accepted)
        # Of flags that contradict each other, those that lose no message win.
        final = not (self.outage or self.slow_down or self.retry_after)
        self.bad_recipient = final and bool(bad_recipient)
        self.permanent = final and bool(permanent or bad_recipient)
        self.specific = not self.outage and bool(specific or bad_recipient)


class DoesNotFit(Invalid):
    """A channel cannot carry a message. The sentence is stored, so it must not quote the text."""


class Provider(Protocol):
    """Hands messages to one service. The engine retries, paces and limits concurrency."""

    # Requests a second that it allows, where that is known.
    rate: float | None
    # Whether it drops a repeat that has the same idempotency key.
    idempotent: bool
    # What to take out of the text of its errors.
    secrets: tuple[str, ...]
    # The most messages that it takes in one request.
    batch_size: int
    takes_attachments: bool

    async def send(self, message: Message) -> str | None:
        """Returns the service's id, if any. Raises only SendError, and ends in bounded time."""

    async def send_batch(self, messages: list[Message], key: str) -> list[str | SendError | None]:
        """An answer for each, or SendError for all. A repeat of `key` must send nothing more.

        A repeat may lack some of the first request's messages, and never has others.
        """

    async def aclose(self) -> None: ...


def text_of(value: object) -> str:
    try:
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    except Exception:
        return type(value).__name__


def named(error: BaseException) -> str:
    return f"{type(error).__name__}: {text_of(error)}"


def positive_number(value: Any) -> float | None:
    """From a number, its text or a timedelta in seconds. It may be infinite."""
    try:
        number = value.total_seconds() if isinstance(value, timedelta) else float(value)
    except OverflowError:
        number = math.inf if value > 0 else 0
    except (TypeError, ValueError):
        return None
    return number if number > 0 else None


def provider_id(value: object) -> str | None:
    """None for what cannot be stored and looked up, such as a client's response object."""
    if isinstance(value, UUID) or (type(value) is int and value.bit_length() <= _LONGEST_ID):
        return str(value)
    text = value.strip() if isinstance(value, str) else ""
    return text if 0 < len(text) <= _LONGEST_ID and text.isprintable() else None


def _pause(asked: object) -> float:
    return min(positive_number(asked) or _DEFAULT_PAUSE, _LONGEST_PAUSE)
