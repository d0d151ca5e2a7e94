"""What the service worker is given to show, cut to what one push message holds."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import UUID

from channels.letters import Letter, Notice
from channels.push.encoding import encoded
from channels.wording import wording_language
from rules.languages import is_right_to_left

# 4,096 bytes, less what the encryption adds.
MAX_BYTES = 3993
# For the message's id and proof, which are added at each attempt and never stored.
_ENVELOPE_BYTES = 128
_TITLE_BYTES = 600
# Links give way until the body has this much room.
_LEAST_BODY_BYTES = 400
# A laptop that is closed on Friday still gets it on Monday.
USUAL_LIFE = timedelta(days=3)
_LONGEST_LIFE = timedelta(days=28)


@dataclass(frozen=True, slots=True)
class Payload:
    """As it is stored."""

    notice: dict[str, Any]
    urgency: str
    expires_at: str | None
    deadline: str | None

    def seconds_left(self, written_at: datetime, now: datetime) -> int:
        """How long a push service should keep it for a browser that is not running."""
        ends = [datetime.fromisoformat(self.expires_at)] if self.expires_at else []
        # What is overdue can still be answered, and a reminder may say so.
        if self.deadline and (deadline := datetime.fromisoformat(self.deadline)) > now:
            ends.append(deadline)
        end = min(ends, default=written_at + USUAL_LIFE)
        return int(min(max(end - now, timedelta(0)), _LONGEST_LIFE).total_seconds())

    def plaintext(self, delivery_id: UUID, proof: str) -> bytes:
        return _as_json({"tocsin": self.notice | {"id": delivery_id.hex, "proof": proof}})


def payload_of(letter: Letter, title: str, body: str, note: str | None) -> Payload:
    """`note` follows the body, and is never cut."""
    event = next(iter(letter.notices), None)
    words = event.words if event else None
    language = wording_language(letter.language)
    notice: dict[str, Any] = {
        "title": _cut(title, _TITLE_BYTES),
        "tag": _tag(letter, event),
        # Ids sort by time, so a retry cannot replace a later notice of its group.
        "order": (event.id if event else letter.id).hex,
        "language": language,
        "dir": words.direction if words else "rtl" if is_right_to_left(language) else "ltr",
        "icon": letter.brand.logo_url,
        "url": event and event.url,
        "answer_url": event and event.answer_url,
        "buttons": [
            {"id": button.id, "label": button.label, "url": button.url}
            for button in (event.buttons if event else ())
        ],
    }
    ending = f"\n{note}" if note else ""
    _make_room(notice, min(_size(body), _LEAST_BODY_BYTES) + _size(ending))
    notice["body"] = (_cut(body, _room(notice) - _size(ending)) + ending).strip()
    expiry, deadline = (event.expires_at, event.deadline) if event else (None, None)
    return Payload(
        notice,
        urgency="high" if event is None or event.urgent else "normal",
        expires_at=expiry.isoformat() if expiry else None,
        deadline=deadline.isoformat() if deadline else None,
    )


def _tag(letter: Letter, event: Notice | None) -> str:
    """Notices with one tag replace each other. As in the inbox, a question stands alone.

    It is also the `Topic`, which the push service can read. The handle differs by tenant.
    """
    is_grouped = event and event.group and not event.answer_url
    about = f"{event.type} {event.group}" if event and is_grouped else (event or letter).id
    return encoded(sha256(f"{letter.link_handle} {about}".encode(errors="replace")).digest()[:24])


def _make_room(notice: dict[str, Any], wanted: int) -> None:
    """A URL cannot be cut, so it goes whole. The page at `answer_url` still has every answer."""
    answers = [button for button in notice["buttons"] if not button["url"]]
    for name, less in [("icon", None), ("buttons", answers), ("buttons", []), ("url", None)]:
        if _room(notice) < wanted:
            notice[name] = less


def _room(notice: dict[str, Any]) -> int:
    return MAX_BYTES - _ENVELOPE_BYTES - len(_as_json(notice | {"body": ""}))


def _cut(text: str, most: int) -> str:
    """To so many bytes of JSON."""
    if len(text) <= most and _size(text) <= most:
        return text
    fitting = bisect_right(range(min(len(text), most)), most, key=lambda n: _size(f"{text[:n]}…"))
    return f"{text[: fitting - 1].rstrip()}…" if fitting else ""


def _size(text: str) -> int:
    return len(_as_json(text)) - len('""')


def _as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
