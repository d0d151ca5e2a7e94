"""The workflows that rows call for: their fixed ids, queues and labels in the Temporal UI."""

import hashlib
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple
from uuid import UUID, uuid5

TYPE_ATTRIBUTE = "TocsinType"
USER_ATTRIBUTE = "TocsinUser"
NOTIFICATION_ATTRIBUTE = "TocsinNotification"
SEARCH_ATTRIBUTES = (TYPE_ATTRIBUTE, USER_ATTRIBUTE, NOTIFICATION_ATTRIBUTE)

# The lane of a workflow's route, beside those of its channels.
ROUTE = "the route"
# An event with more recipients than this is large: it goes by itself, and after the small ones.
SMALL_AUDIENCE = 50


class Rank(IntEnum):
    """Who goes first: for a workflow's start, a provider's next slot, and a connection."""

    URGENT = 0
    USUAL = 1
    # The messages of a large event, digests, and workflows that should find nothing left to do.
    LAST = 2


class Share(NamedTuple):
    """A part of a channel's lane. Each is worked on apart, so a slow one holds up no other."""

    rank: Rank
    name: str

    @classmethod
    def of_event(cls, type_key: str, *, urgent: bool, large: bool) -> "Share":
        rank = Rank.URGENT if urgent else Rank.LAST if large else Rank.USUAL
        return cls(rank, f"{type_key} in bulk" if large else type_key)


class Queue(StrEnum):
    INBOX = "inbox"
    EMAIL = "email"
    BULK = "bulk"
    DIGESTS = "digests"
    TOASTS = "toasts"
    WEBHOOKS = "webhooks"


@dataclass(frozen=True, slots=True)
class Run:
    """A workflow to start, or to wake if it is running. Its only argument is a row's id."""

    workflow: str
    workflow_id: str
    argument: UUID
    queue: str
    summary: str
    attributes: dict[str, str] = field(default_factory=dict)
    rank: Rank = Rank.USUAL
    # Set for a new event. Any run of the same lane routes it too, so few have to start at once.
    lane: str | None = None


def public_user(user_id: str) -> str:
    """A user id that is fit for Temporal, which shows ids in clear and bounds their bytes."""
    encoded = user_id.encode()
    if "@" in user_id or len(encoded) > 128:
        return "sha256-" + hashlib.sha256(encoded).hexdigest()[:32]
    return user_id


def _public_key(key: str, user_id: str) -> str:
    mode, _, rest = key.partition(":")
    if mode in ("daily", "weekly", "test"):
        return f"{mode}:{public_user(user_id)}{rest.removeprefix(user_id)}"
    return key.removesuffix(user_id) + public_user(user_id)


def notification_workflow_id(notification_id: UUID) -> str:
    return f"notification:{notification_id}"


def notification_run(notification_id: UUID, type_key: str) -> Run:
    return Run(
        "Notification",
        notification_workflow_id(notification_id),
        notification_id,
        Queue.INBOX,
        f"Deliver one `{type_key}` event",
        {TYPE_ATTRIBUTE: type_key, NOTIFICATION_ATTRIBUTE: str(notification_id)},
    )


def delivery_run(delivery_id: UUID, key: str, user_id: str, notification_id: UUID | None) -> Run:
    attributes = {USER_ATTRIBUTE: public_user(user_id)}
    if notification_id:
        attributes[NOTIFICATION_ATTRIBUTE] = str(notification_id)
    return Run(
        "Delivery",
        f"delivery:{_public_key(key, user_id)}",
        delivery_id,
        Queue.EMAIL,
        f"Send one message ({key.partition(':')[0]}), with retries",
        attributes,
    )


def digest_run(digest_id: UUID, key: str, user_id: str) -> Run:
    return Run(
        "Digest",
        f"digest:{_public_key(key, user_id)}",
        digest_id,
        Queue.DIGESTS,
        f"The {key.partition(':')[0]} digest for {key.rpartition(':')[2].partition('~')[0]}",
        {USER_ATTRIBUTE: public_user(user_id)},
    )


def webhooks_run(runner_id: UUID) -> Run:
    return Run(
        "Webhooks",
        f"webhooks:{runner_id}",
        runner_id,
        Queue.WEBHOOKS,
        "Send one receiver's webhooks, with retries",
    )


def toast_workflow_id(uuid: UUID) -> str:
    return f"toast:{uuid}"


def toast_run(uuid: UUID, notification_id: UUID | None) -> Run:
    attributes = {NOTIFICATION_ATTRIBUTE: str(notification_id)} if notification_id else {}
    return Run("Toast", toast_workflow_id(uuid), uuid, Queue.TOASTS, "Show one toast", attributes)


def provider_id(channel: str) -> UUID:
    """A channel's Provider workflow has no row of its own."""
    return UUID(int=0) if channel == "email" else uuid5(UUID(int=0), channel)


def provider_run(channel: str) -> Run:
    return Run(
        "Provider",
        f"provider:{channel}",
        provider_id(channel),
        Queue.BULK,
        f"Probe the {channel} provider and send what waits for it",
    )


def amendments_run(channel: str) -> Run:
    return Run(
        "Amendments",
        f"amendments:{channel}",
        provider_id(channel),
        Queue.BULK,
        f"Change or remove {channel} messages that were sent",
    )


def fleet_run() -> Run:
    """There is one Fleet server, so its workflow needs no row's id."""
    return Run("Fleet", "fleet:scripts", UUID(int=0), Queue.BULK, "Run toast scripts through Fleet")
