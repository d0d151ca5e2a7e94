"""Topics: how an event came to a person, and what is said of a topic or of someone in it."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import ConfigDict, StringConstraints, model_validator

from rules.errors import Invalid
from rules.fields import ONE_LINE, Body

MAX_TOPICS = 20
# A receipt stores `via` as a number: this, or a topic's place among the event's, from 1.
NAMED = 0
# What a template reads for `NAMED`.
BY_NAME = "to"


def topic_at(topics: Sequence[str], via: int | None) -> str | None:
    """None for someone in `to`. A receipt from when an event had one topic stores no number."""
    return topics[(via or 1) - 1] if topics and via != NAMED else None


class TopicFields(Body):
    name: Annotated[str, StringConstraints(min_length=1, max_length=255), ONE_LINE] | None


class Membership(Body):
    """A field that is left out keeps its value. With neither, the user watches the topic."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"muted": True}]})

    watching: bool | None = None
    muted: bool | None = None

    @model_validator(mode="after")
    def _has_no_null(self) -> Self:
        for name in self.model_fields_set:
            if getattr(self, name) is None:
                raise Invalid(f"`{name}` must be true or false")
        return self
