"""A provider's request to Tocsin, and what a channel can find in one."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from channels.sending import provider_id
from rules.bounces import Fate


@dataclass(frozen=True, slots=True)
class Callback:
    """Nothing in it is verified yet."""

    # As the provider was told it, with the query. Some providers sign it.
    url: str
    # Their names are in lower case.
    headers: Mapping[str, str]
    query: Mapping[str, str]
    body: bytes


@dataclass(frozen=True, kw_only=True)
class About:
    """Names a message by `Message.id` or by what `send` returned. Neither need be well formed."""

    delivery_id: UUID | str | None = None
    provider_id: str | int | None = None

    @property
    def ids(self) -> tuple[UUID | None, str | None]:
        ours = None
        # Another program on the provider's account may use the same field for something else.
        with suppress(ValueError):
            ours = UUID(str(self.delivery_id))
        return ours, provider_id(self.provider_id)


@dataclass(frozen=True)
class Report(About):
    """What became of a message after the provider had accepted it."""

    fate: Fate | str
    # For the timeline, such as the provider's error code.
    detail: str | None = None

    def __post_init__(self) -> None:
        Fate(self.fate)


@dataclass(frozen=True)
class Press(About):
    """The reader pressed the button with this id."""

    action: str
    # The address of whoever pressed, if the provider says. Only the message's own counts.
    by: str | None = None
    # For a provider that never repeats a press. Tocsin then keeps trying to record it for a while,
    # and calls this with a sentence for the person if it does not count.
    tell: Callable[[str], Awaitable[object]] | None = None


@dataclass(frozen=True, slots=True)
class OptOut:
    """Whoever has this address wants no more messages on the channel."""

    address: str


@dataclass(frozen=True, slots=True)
class OptIn:
    """They want them again."""

    address: str


@dataclass(frozen=True, slots=True)
class Unsubscribed:
    """The subscription with this `identity` has ended, whoever's it is."""

    identity: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Resubscribed:
    """It goes on under a new identity, with the same user and id."""

    identity: str = field(repr=False)
    new_identity: str = field(repr=False)
    details: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    """For a provider that wants an answer of its own. It is sent once all else is recorded."""

    body: bytes | str = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


News = Report | Press | OptOut | OptIn | Unsubscribed | Resubscribed
Heard = Sequence[News | Reply]
Hear = Callable[[Heard], Awaitable[object]]
