"""Messages on disk: in each file, a line of JSON about the message, then its bytes as they came."""

import json
import re
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage, MIMEPart
from email.parser import BytesParser
from functools import lru_cache
from itertools import islice
from pathlib import Path

from tocsin.local.files import write_private

_PARSER = BytesParser(EmailMessage, policy=policy.default)
_END_OF_HEADERS = re.compile(rb"\n\r?\n")


@dataclass(frozen=True)
class Summary:
    id: int
    received_at: str
    sender: str
    to: list[str]
    subject: str
    # The id of the first message of its thread.
    thread: str = ""


@dataclass(frozen=True)
class Attachment:
    filename: str
    content_type: str
    size: int


@dataclass(frozen=True)
class MailParts:
    headers: list[tuple[str, str]]
    text: str | None
    html: str | None
    attachments: list[Attachment]


@dataclass(frozen=True)
class Listing:
    items: list[Summary]
    next: int | None
    total: int


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder = folder
        self._summaries: dict[int, Summary] = {}
        for path in sorted(folder.glob("*.message")):
            with path.open("rb") as file:
                summary = Summary(**json.loads(file.readline()))
            self._summaries[summary.id] = summary

    def add(self, to: list[str], raw: bytes) -> None:
        headers = _PARSER.parsebytes(_END_OF_HEADERS.split(raw, 1)[0], headersonly=True)
        ids = " ".join(
            headers.get(name, "") for name in ("References", "In-Reply-To", "Message-ID")
        )
        summary = Summary(
            id=next(reversed(self._summaries), 0) + 1,
            received_at=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            sender=str(headers.get("From", "")),
            to=to,
            subject=str(headers.get("Subject", "")),
            thread=next(iter(ids.split()), ""),
        )
        write_private(self._path(summary.id), json.dumps(asdict(summary)).encode() + b"\n" + raw)
        self._summaries[summary.id] = summary

    def page(self, to: str, cursor: int | None, limit: int) -> Listing:
        """Newest first: the messages for the address `to`, or for anyone if it is empty."""
        to = to.strip().casefold()
        matches = [
            summary
            for summary in reversed(self._summaries.values())
            if not to or to in map(str.casefold, summary.to)
        ]
        found = list(islice((s for s in matches if cursor is None or s.id < cursor), limit + 1))
        return Listing(found[:limit], found[limit - 1].id if found[limit:] else None, len(matches))

    def summary(self, message_id: int) -> Summary | None:
        return self._summaries.get(message_id)

    def thread(self, summary: Summary) -> list[Summary]:
        """Oldest first, as its recipient would see it: without other people's copies."""
        if not summary.thread:
            return [summary]
        key = (summary.thread, summary.to)
        return [other for other in self._summaries.values() if (other.thread, other.to) == key]

    def raw(self, summary: Summary) -> bytes:
        return _raw(self._path(summary.id))

    def content(self, summary: Summary) -> MailParts:
        return _content(self._path(summary.id))

    def attachment(self, summary: Summary, number: int) -> bytes:
        return _bytes_of(list(_PARSER.parsebytes(self.raw(summary)).iter_attachments())[number])

    def _path(self, message_id: int) -> Path:
        return self._folder / f"{message_id:09}.message"


def _raw(path: Path) -> bytes:
    return path.read_bytes().partition(b"\n")[2]


@lru_cache(maxsize=256)
def _content(path: Path) -> MailParts:
    """Kept, since a message never changes and one with large files is slow to read."""
    message = _PARSER.parsebytes(_raw(path))
    headers = [(name, str(value)) for name, value in message.items()]
    files = [
        Attachment(part.get_filename() or "unnamed", part.get_content_type(), len(_bytes_of(part)))
        for part in message.iter_attachments()
    ]
    return MailParts(headers, _body(message, "plain"), _body(message, "html"), files)


def _bytes_of(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    # An attached email has parts, and no bytes of its own.
    return data if isinstance(data, bytes) else part.as_bytes().partition(b"\n\n")[2]


def _body(message: EmailMessage, subtype: str) -> str | None:
    part = message.get_body((subtype,))
    return None if part is None else str(part.get_content())
