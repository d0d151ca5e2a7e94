"""Digests, deliveries, providers and suppressed addresses."""

from datetime import datetime
from types import NoneType
from typing import Literal, Unpack

from tocsin_client.calls import Call, listing, operation, path
from tocsin_client.inputs import Id, RetryFilter, TenantId, UserId
from tocsin_client.results import Channel, Delivery, Digest, Period, Provider, Suppression


class Email:
    @listing
    def digests(self, *, overdue: bool = False) -> Call[Digest]:
        """Everyone's waiting digests, soonest first."""
        return Call("GET", "/v1/digests", Digest, {"overdue": overdue})

    @listing
    def user_digests(self, user: UserId) -> Call[Digest]:
        return Call("GET", path("/v1/users/{}/digests", user), Digest)

    @operation
    def send_digest(self, user: UserId, key: str) -> Call[None]:
        """Sends a waiting digest now."""
        return Call("POST", path("/v1/users/{}/digests/{}/send", user, key), NoneType)

    @operation
    def digest_period(
        self,
        time_zone: str = "UTC",
        mode: Literal["daily", "weekly"] = "daily",
        at: datetime | None = None,
    ) -> Call[Period]:
        """The period that an event at this time falls in."""
        query = {"time_zone": time_zone, "mode": mode, "at": at}
        return Call("GET", "/v1/digest-period", Period, query)

    @listing
    def deliveries(
        self,
        *,
        tenant: TenantId | None = None,
        user: UserId | None = None,
        status: Literal["pending", "sending", "sent", "failed", "skipped"] | None = None,
        notification_id: Id | None = None,
        channel: str | None = None,
    ) -> Call[Delivery]:
        """Newest first."""
        query = {"user": user, "status": status, "notification_id": notification_id}
        return Call(
            "GET", "/v1/deliveries", Delivery, query | {"tenant": tenant, "channel": channel}
        )

    @operation
    def get_delivery(self, id: Id) -> Call[Delivery]:
        return Call("GET", path("/v1/deliveries/{}", id), Delivery)

    @operation
    def retry_delivery(self, id: Id) -> Call[Delivery]:
        """Five more attempts for a failed delivery. Any other is a `Conflict`."""
        return Call("POST", path("/v1/deliveries/{}/retry", id), Delivery)

    @operation
    def retry_deliveries(self, **which: Unpack[RetryFilter]) -> Call[int]:
        """Retries every failed delivery that matches, and returns how many."""
        return Call("POST", "/v1/deliveries/retry", int, json=which, pick="retried")

    @operation
    def send_test_email(self, user: UserId, *, channel: str = "email") -> Call[Delivery]:
        """Sends a user a test, by email or on `channel`, whatever their preferences are."""
        test = {"user": user, "channel": channel}
        return Call("POST", "/v1/deliveries/test", Delivery, json=test)

    @listing
    def channels(self) -> Call[Channel]:
        """Those that are set up, beside the inbox and toasts."""
        return Call("GET", "/v1/channels", Channel)

    @listing
    def providers(self) -> Call[Provider]:
        """Whether each provider is held or has asked for a pause."""
        return Call("GET", "/v1/providers", Provider)

    @listing
    def suppressions(
        self, *, prefix: str | None = None, channel: str = "email"
    ) -> Call[Suppression]:
        return Call("GET", "/v1/suppressions", Suppression, {"prefix": prefix, "channel": channel})

    @operation
    def suppress(self, address: str, *, channel: str = "email") -> Call[Suppression]:
        """Stops all of a channel's messages to an address, including what is waiting to go."""
        return Call("PUT", path("/v1/suppressions/{}", address), Suppression, {"channel": channel})

    @operation
    def lift_suppression(self, address: str, *, channel: str = "email") -> Call[None]:
        return Call("DELETE", path("/v1/suppressions/{}", address), NoneType, {"channel": channel})
