"""Stored words, times and counts, as the console says them."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from babel.dates import format_timedelta
from jinja2 import pass_context

from api.console.times import moment
from models.operations.overview import COUNT_UP_TO
from rules.reasons import explain
from rules.types import BUILT_IN

# An event that has been due for this long is late.
LATE_AFTER = timedelta(minutes=1)

_HEADLINES = {
    (None, "skipped"): "Left out",
    (None, "waiting"): "On hold",
    (None, "snooze_ended"): "The snooze ended",
    ("inbox", "snoozed"): "Snoozed in the inbox",
    ("email", "snoozed"): "Snoozed from the email",
    ("toast", "snoozed"): "Snoozed on the toast",
    ("api", "acted"): "Resolved",
    ("inbox", "added"): "Put in the inbox",
    ("inbox", "skipped"): "No inbox item",
    ("inbox", "read"): "Read in the inbox",
    ("inbox", "unread"): "Marked unread",
    ("inbox", "unarchived"): "Moved back from the archive",
    ("inbox", "acted"): "Answered in the inbox",
    ("email", "skipped"): "No email",
    ("email", "waiting"): "Email on hold",
    ("email", "attempt_failed"): "An attempt to email failed",
    ("email", "counted"): "Counted in a digest, not listed",
    ("email", "replanned"): "Moved to another email",
    ("email", "complained"): "Email marked as spam",
    ("email", "acted"): "Answered from the email",
    ("toast", "skipped"): "No toast",
    ("toast", "waiting"): "Toast on hold",
    ("toast", "dispatched"): "Toast sent to the laptop",
    ("toast", "attempt_failed"): "The toast could not be shown",
    ("toast", "acted"): "Answered on the toast",
}
# For any other channel, with its label.
_OTHER_HEADLINES = {
    "skipped": "Nothing sent by {}",
    "waiting": "{} on hold",
    "attempt_failed": "An attempt to send by {} failed",
    "sent": "Sent by {}",
    "replanned": "Moved to another {} message",
    "complained": "{} message marked as spam",
    "acted": "Answered from {}",
    "snoozed": "Snoozed from {}",
    "updated": "{} message updated",
    "removed": "{} message removed",
    "not_updated": "The {} message could not be updated",
    "not_removed": "The {} message could not be removed",
}
_TONES = {
    "good": "sent added read seen acted displayed emailed online working",
    "bad": "failed attempt_failed bounced complained held suppressed late not_updated not_removed",
    "warn": "pending sending waiting dispatched not_reached paused snoozed",
}
_TONE_OF = {word: tone for tone, listed in _TONES.items() for word in listed.split()}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith((".", "?", "!")) else ".")


def label(word: str) -> str:
    return capital(word.replace("_", " "))


def headline(event: str, channel: str | None, channel_label: str) -> str:
    if channel and channel not in BUILT_IN and (channel, event) not in _HEADLINES:
        if event in _OTHER_HEADLINES:
            return _OTHER_HEADLINES[event].format(channel_label)
        return f"{channel_label} {event.replace('_', ' ')}"
    return _HEADLINES.get((channel, event)) or label(f"{channel or ''} {event}".strip())


def tone(word: str) -> str:
    return _TONE_OF.get(word, "plain")


def span(length: timedelta) -> str:
    return format_timedelta(length, threshold=2, locale="en")


def ago(at: datetime) -> str:
    distance = at - datetime.now(UTC)
    if abs(distance) < timedelta(seconds=10):
        return "just now"
    return format_timedelta(distance, threshold=1, add_direction=True, locale="en")


def is_late(due_at: datetime) -> bool:
    return due_at < datetime.now(UTC) - LATE_AFTER


def bounded(count: int) -> str:
    return f"{COUNT_UP_TO:,}+" if count > COUNT_UP_TO else f"{count:,}"


def pretty(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


FILTERS: dict[str, Callable[..., Any]] = {
    "ago": ago,
    "bounded": bounded,
    "explain": explain,
    "headline": headline,
    "is_late": is_late,
    "label": label,
    "moment": pass_context(lambda context, at: moment(at, context["zone"])),
    "number": "{:,}".format,
    "pretty": pretty,
    "sentence": sentence,
    "span": span,
    "tone": tone,
}
