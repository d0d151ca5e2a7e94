"""Events: post one, follow it, withdraw it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import datetime
from types import NoneType
from typing import Literal, Unpack

from tocsin_client.attachments import attached
from tocsin_client.calls import Call, listing, once, operation, path
from tocsin_client.inputs import EventDetails, Id, InlineRecipient, TenantId, UserId
from tocsin_client.results import (
    Accepted,
    Coverage,
    Decision,
    DryRun,
    EventSummary,
    Notification,
    Recipient,
    Story,
)

Reach = Literal["acted", "seen", "emailed", "sent", "not_reached"]
Audience = UserId | InlineRecipient | Iterable[UserId | InlineRecipient] | None


class Events:
    @operation
    def notify(
        self,
        type: str,
        to: Audience = None,
        *,
        idempotency_key: str | None = None,
        **details: Unpack[EventDetails],
    ) -> Call[Accepted]:
        """Posts one event to a user, several users, the watchers of `topics`, or both.

        Retries never make a second event. Give your own key to extend that to your own repeats.
        """
        event, headers = _event(type, to, details), once(idempotency_key)
        return Call(
            "POST", "/v1/notifications", Accepted, json=event, headers=headers, repeatable=True
        )

    @operation
    def dry_run(
        self, type: str, to: Audience = None, **details: Unpack[EventDetails]
    ) -> Call[DryRun]:
        """Who would get this event, and who would not. It stores and sends nothing."""
        event = _event(type, to, details)
        return Call(
            "POST", "/v1/notifications/dry-run", DryRun, json=event, repeatable=True, slow=True
        )

    @listing
    def notifications(
        self,
        *,
        tenant: TenantId | None = None,
        type: str | None = None,
        topic: str | None = None,
        user: UserId | None = None,
        actor: UserId | None = None,
        group: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        state: Literal["scheduled", "routing", "routed", "withdrawn"] | None = None,
    ) -> Call[EventSummary]:
        """The events that match every filter, newest first."""
        about = {"type": type, "topic": topic, "user": user, "actor": actor, "group": group}
        query = {**about, "since": since, "until": until, "state": state}
        return Call("GET", "/v1/notifications", EventSummary, query | {"tenant": tenant})

    @operation
    def get_notification(self, id: Id) -> Call[Notification]:
        """The event, with its counts by channel and status."""
        return Call("GET", path("/v1/notifications/{}", id), Notification)

    @operation
    def withdraw(self, id: Id) -> Call[None]:
        """Removes its inbox items, and stops whatever is still unsent."""
        return Call("DELETE", path("/v1/notifications/{}", id), NoneType)

    @operation
    def resolve(self, id: Id, user: UserId) -> Call[None]:
        """Says that this person is done: it counts as their answer, unless they have given one."""
        where = path("/v1/notifications/{}/users/{}/resolve", id, user)
        return Call("POST", where, NoneType, repeatable=True)

    @listing
    def timeline(self, id: Id, *, user: UserId | None = None) -> Call[Decision]:
        """Each decision about the event, with its reason."""
        return Call("GET", path("/v1/notifications/{}/timeline", id), Decision, {"user": user})

    @listing
    def user_timeline(self, user: UserId) -> Call[Story]:
        """The user's events, newest first, each with its decisions."""
        return Call("GET", path("/v1/users/{}/timeline", user), Story)

    @operation
    def coverage(self, id: Id) -> Call[Coverage]:
        """How many have acted, seen it, been emailed or sent it, or not been reached."""
        return Call("GET", path("/v1/notifications/{}/coverage", id), Coverage, {"limit": 1})

    @listing
    def recipients(self, id: Id, *, status: Reach | Sequence[Reach] = ()) -> Call[Recipient]:
        """Each recipient with how far the event got, and what stood in its way."""
        query = {"status": status, "limit": 1000}
        return Call("GET", path("/v1/notifications/{}/coverage", id), Recipient, query)


def _event(type: str, to: Audience, details: EventDetails) -> dict[str, object]:
    event: dict[str, object] = {"type": type, **details}
    if (files := details.get("attachments")) is not None:
        event["attachments"] = attached(files)
    if to is None:
        return event
    # A string or a mapping is iterable too, and would go to one user for each letter or key.
    users = [to] if isinstance(to, str | Mapping) or not isinstance(to, Iterable) else to
    # A set's order differs between processes, and the same key must come with the same body.
    return event | {"to": users if isinstance(users, Set) else list(users)}
