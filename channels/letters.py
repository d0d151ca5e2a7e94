"""What a channel is given to write a message from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Self
from uuid import UUID

from channels.wording.events import Button
from rules.brand import Brand, Layout
from rules.content import Words
from rules.events import Event
from rules.tokens import Handle

_NO_BRAND = Brand("Tocsin")


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str | None
    email: str | None
    language: str | None
    time_zone: str | None
    data: Mapping[str, Any]
    # By channel.
    addresses: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Watching:
    """Why an event came to its reader, for a type that offers to mute."""

    # A sentence in their language.
    why: str
    # A page that mutes its first topic. None if they have muted that already.
    mute_url: str | None


@dataclass(frozen=True, slots=True)
class Notice:
    """One event in the reader's language. Its title and body are plain text."""

    id: UUID
    type: str
    title: str
    body: str
    url: str | None
    # Answers, snoozes, and links, which have a `url`.
    buttons: Sequence[Button]
    # A page on which the reader can answer. None if nothing is asked.
    answer_url: str | None
    deadline: datetime | None
    reminder: bool
    # The title and body with their markup, and the rest of what the template gave.
    words: Words | None = None
    group: str | None = None
    reply_to: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    expires_at: datetime | None = None
    urgent: bool = False
    # Its type's options, by channel.
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    watching: Watching | None = None

    @classmethod
    def of(
        cls,
        event: Event,
        words: Words,
        buttons: Sequence[Button],
        answer_url: str | None,
        *,
        reminder: bool = False,
    ) -> Self:
        return cls(
            *(event.id, event.type, words.title, words.body, event.url, buttons, answer_url),
            *(event.deadline, reminder, words, event.group, event.reply_to, event.headers or {}),
            *(event.expires_at, event.spec.goes_first, event.spec.channels),
        )


@dataclass(frozen=True, slots=True)
class Letter:
    """All that there is to say to one person in one message."""

    id: UUID
    key: str
    # `immediate`, or on a channel that has digests `daily` or `weekly`, or `test`.
    mode: str
    user: Person
    # Theirs, else the installation's.
    language: str
    # One, unless it is a digest or a test, which has none. Newest first.
    notices: Sequence[Notice]
    # How many more events it stands for, and the types of all of them.
    more: int
    types: frozenset[str]
    # Whether the person may turn any of those off.
    optional: bool
    # Names the person, and their tenant, in signed links.
    link_handle: Handle
    brand: Brand = _NO_BRAND
    # None for the built-in one.
    layout: Layout | None = None
    transactional: bool = False
    # Its id. All the letter's events have the same one.
    tenant: str | None = None
    # The date that a digest bears.
    day: date | None = None
