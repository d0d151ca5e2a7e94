"""An event: as it is posted, and as it is kept."""

import hashlib
import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import ConfigDict, Field, model_validator

from rules.errors import Invalid
from rules.fields import Body, Data, Instant, Key, Name, UserId, WebUrl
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
    to: list[UserId] | None = Field(None, max_length=MAX_RECIPIENTS, fail_fast=True)
    topic: Name | None = None
    data: Data = Field(default_factory=dict)
    url: WebUrl | None = None
    actor: UserId | None = None
    group: Name | None = Field(None, description="Events with one key fold into one item.")
    send_at: Instant | None = None
    deadline: Instant | None = Field(None, description="When reminders to answer stop.")

    @model_validator(mode="after")
    def _has_audience(self) -> Self:
        if self.to is None and self.topic is None:
            raise Invalid("say who gets it with `to`, `topic` or both")
        return self

    def fingerprint(self) -> bytes:
        """Equal for bodies that mean the same, whatever the order of their keys."""
        body = json.dumps(self.model_dump(exclude_defaults=True), sort_keys=True, default=str)
        return hashlib.sha256(body.encode()).digest()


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
