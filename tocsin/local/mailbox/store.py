"""Messages on disk: in each file, a line of JSON about the message, then its bytes as they came.

For a message that a stand-in took, those bytes are its state as JSON.
"""

import json
import re
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage, MIMEPart
from email.parser import BytesParser
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from tocsin.local.files import write_private

EMAIL = "email"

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
    channel: str = EMAIL
    # What has become of a stand-in's message, such as "updated".
    status: str = ""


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
        # Counts changes, so that a page can tell when it is out of date.
        self.revision = 0
        self._facts_file = folder / "facts.json"
        self._facts: dict[str, str] = {}
        if self._facts_file.exists():
            self._facts = json.loads(self._facts_file.read_bytes())
        for path in sorted(folder.glob("*.message")):
            with path.open("rb") as file:
                summary = Summary(**json.loads(file.readline()))
            self._summaries[summary.id] = summary

    def add(self, to: list[str], raw: bytes) -> None:
        headers = _PARSER.parsebytes(_END_OF_HEADERS.split(raw, 1)[0], headersonly=True)
        ids = " ".join(
            headers.get(name, "") for name in ("References", "In-Reply-To", "Message-ID")
        )
        summary = self._new(to, str(headers.get("From", "")), str(headers.get("Subject", "")))
        self._save(replace(summary, thread=next(iter(ids.split()), "")), raw)

    def add_other(
        self, channel: str, to: list[str], sender: str, text: str, **state: Any
    ) -> Summary:
        summary = replace(self._new(to, sender, text.partition("\n")[0]), channel=channel)
        self._save(summary, json.dumps({"text": text, "notes": []} | state).encode())
        return summary

    def state(self, summary: Summary) -> dict[str, Any]:
        return dict(json.loads(self.raw(summary)))

    def change(self, summary: Summary, status: str | None = None, **state: Any) -> None:
        latest = self._summaries[summary.id]
        changed = replace(latest, status=status or latest.status)
        self._save(changed, json.dumps(self.state(latest) | state).encode())

    def remember(self, address: str, fact: str) -> None:
        """What a stand-in knows of an address: a Slack member's email, or a number's last STOP."""
        self._facts[address] = fact
        write_private(self._facts_file, json.dumps(self._facts).encode())

    def recall(self, address: str) -> str | None:
        return self._facts.get(address)

    def _new(self, to: list[str], sender: str, subject: str) -> Summary:
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return Summary(next(reversed(self._summaries), 0) + 1, now, sender, to, subject)

    def _save(self, summary: Summary, raw: bytes) -> None:
        write_private(self._path(summary.id), json.dumps(asdict(summary)).encode() + b"\n" + raw)
        self._summaries[summary.id] = summary
        self.revision += 1

    def page(self, to: str, cursor: int | None, limit: int, channel: str = "") -> Listing:
        """Newest first: the messages for the address `to`, or for anyone if it is empty."""
        to = to.strip().casefold()
        matches = [
            summary
            for summary in reversed(self._summaries.values())
            if (not to or to in map(str.casefold, summary.to)) and channel in ("", summary.channel)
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
        if summary.channel != EMAIL:
            return MailParts([], self.state(summary)["text"], None, [])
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
