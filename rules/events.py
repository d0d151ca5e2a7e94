"""An event: as it is posted, and as it is kept."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import ConfigDict, Field, model_validator

from rules.errors import Invalid
from rules.fields import Body, Data, Instant, Key, Name, TenantId, UserId, WebUrl
from rules.mail import EmailHeaders, Mailbox, NewAttachments
from rules.recipients import Addressed
from rules.topics import MAX_TOPICS, topic_at
from rules.types import TypeSpec

MAX_RECIPIENTS = 100_000


class NewEvent(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "type": "comment",
                    "to": ["42"],
                    "data": {"who": "Bo", "text": "Looks good."},
                    "url": "https://example.org/posts/1",
                }
            ]
        }
    )

    type: Key
    tenant: TenantId | None = None
    to: list[Addressed] | None = Field(None, max_length=MAX_RECIPIENTS, fail_fast=True)
    topic: Name | None = None
    topics: list[Name] | None = Field(None, max_length=MAX_TOPICS)
    exclude: list[UserId] | None = Field(None, max_length=MAX_RECIPIENTS, fail_fast=True)
    data: Data = Field(default_factory=dict)
    url: WebUrl | None = None
    actor: UserId | None = None
    group: Name | None = Field(None, description="Events with one key fold into one item.")
    send_at: Instant | None = None
    deadline: Instant | None = Field(None, description="When reminders to answer stop.")
    expires_at: Instant | None = Field(None, description="What is unsent by then is skipped.")
    reply_to: Mailbox | None = None
    headers: EmailHeaders | None = None
    attachments: NewAttachments | None = None

    @model_validator(mode="after")
    def _has_audience(self) -> Self:
        if self.to is None and self.topic is None and self.topics is None:
            raise Invalid("say who gets it with `to`, `topic` or both, or with `topics`")
        return self

    @property
    def all_topics(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.topic, *(self.topics or ())])))

    @property
    def describes_people(self) -> bool:
        return any(isinstance(item, dict) for item in self.to or ())

    def fingerprint(self) -> bytes:
        """Equal for bodies that mean the same, whatever the order of their keys."""
        # `to` is taken as it is, since a copy of it can be a hundred megabytes.
        fields = self.model_dump(exclude_defaults=True, exclude={"to"})
        fields |= {} if self.to is None else {"to": self.to}
        body = json.dumps(fields, sort_keys=True, default=_as_text)
        return hashlib.sha256(body.encode()).digest()


def _as_text(value: object) -> str:
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else str(value)


@dataclass(frozen=True, slots=True)
class Event:
    """`spec` is the type as it stood at posting, so a later change cannot break the event."""

    id: UUID
    type: str
    spec: TypeSpec
    data: dict[str, Any]
    url: str | None
    actor: str | None
    group: str | None
    starts_at: datetime
    deadline: datetime | None
    expires_at: datetime | None = None
    # The version of its layout. None for the built-in one.
    layout_id: UUID | None = None
    reply_to: str | None = None
    headers: dict[str, str] | None = None
    # Of all its files. None if it has none.
    attached_bytes: int | None = None
    # Whether some of its recipients have data of their own.
    personal: bool = False
    topics: Sequence[str] = ()
    tenant: str | None = None
    tenant_name: str | None = None
    # The first of them that has its reader. None if the reader is in `to`, or there is no reader.
    via: str | None = None
    # It is transactional, and its data, URL and headers are left out.
    hidden: bool = False

    def without_content(self) -> "Event":
        """As all but the writer of its messages get it."""
        if not self.spec.transactional:
            return self
        return replace(self, data={}, url=None, reply_to=None, headers=None, hidden=True)

    def with_data(self, own: dict[str, Any] | None) -> "Event":
        """As it is for one recipient."""
        return replace(self, data=self.data | own) if own else self

    def through(self, via: int | None) -> "Event":
        """As it came to the recipient whose receipt has this `via`."""
        return replace(self, via=topic_at(self.topics, via)) if self.topics else self

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and now >= self.expires_at
