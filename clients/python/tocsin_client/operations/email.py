"""Digests, deliveries, providers and suppressed addresses."""

from datetime import datetime
from types import NoneType
from typing import Literal, Unpack

from tocsin_client.calls import Call, listing, operation, path
from tocsin_client.inputs import Id, RetryFilter, UserId
from tocsin_client.results import Delivery, Digest, Period, Provider, Suppression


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
        user: UserId | None = None,
        status: Literal["pending", "sending", "sent", "failed", "skipped"] | None = None,
        notification_id: Id | None = None,
    ) -> Call[Delivery]:
        """Newest first."""
        query = {"user": user, "status": status, "notification_id": notification_id}
        return Call("GET", "/v1/deliveries", Delivery, query)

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
    def send_test_email(self, user: UserId) -> Call[Delivery]:
        """Emails a user whatever their preferences are."""
        return Call("POST", "/v1/deliveries/test", Delivery, json={"user": user})

    @listing
    def providers(self) -> Call[Provider]:
        """Whether each email provider is held or has asked for a pause."""
        return Call("GET", "/v1/providers", Provider)

    @listing
    def suppressions(self, *, prefix: str | None = None) -> Call[Suppression]:
        return Call("GET", "/v1/suppressions", Suppression, {"prefix": prefix})

    @operation
    def suppress(self, address: str) -> Call[Suppression]:
        """Stops all email to an address, including what is waiting to go."""
        return Call("PUT", path("/v1/suppressions/{}", address), Suppression)

    @operation
    def lift_suppression(self, address: str) -> Call[None]:
        return Call("DELETE", path("/v1/suppressions/{}", address), NoneType)
