"""Topics: their names, who watches each, and who has muted it."""

from types import NoneType

from tocsin_client.calls import Call, listing, operation, path
from tocsin_client.inputs import TenantId, UserId
from tocsin_client.results import Subscriber, Topic, UserTopic

_MEMBER = "/v1/topics/{}/users/{}"


class Topics:
    @listing
    def topics(self) -> Call[Topic]:
        """Each that has a name, a watcher or a mute."""
        return Call("GET", "/v1/topics", Topic)

    @operation
    def put_topic(self, topic: str, name: str | None) -> Call[None]:
        """Gives it the name by which people know it. None takes the name away."""
        return Call("PUT", path("/v1/topics/{}", topic), NoneType, json={"name": name})

    @operation
    def get_topic(self, topic: str) -> Call[Topic]:
        return Call("GET", path("/v1/topics/{}", topic), Topic)

    @operation
    def delete_topic(self, topic: str) -> Call[None]:
        """Removes its name, its watchers and its mutes. Its events stay."""
        return Call("DELETE", path("/v1/topics/{}", topic), NoneType)

    @operation
    def subscribe(
        self, topic: str, user: UserId, *, tenant: TenantId | None = None, muted: bool | None = None
    ) -> Call[None]:
        """A mute of theirs stays, unless `muted` is False."""
        body = None if muted is None else {"watching": True, "muted": muted}
        return Call("PUT", path(_MEMBER, topic, user), NoneType, {"tenant": tenant}, json=body)

    @operation
    def unsubscribe(self, topic: str, user: UserId) -> Call[None]:
        return Call("DELETE", path(_MEMBER, topic, user), NoneType)

    @operation
    def mute(self, topic: str, user: UserId, *, tenant: TenantId | None = None) -> Call[None]:
        """Stops its events for this user, whatever else they watch, unless `to` names them."""
        return Call(
            "PUT", path(_MEMBER, topic, user), NoneType, {"tenant": tenant}, json={"muted": True}
        )

    @operation
    def unmute(self, topic: str, user: UserId, *, tenant: TenantId | None = None) -> Call[None]:
        """It does not subscribe them."""
        return Call(
            "PUT", path(_MEMBER, topic, user), NoneType, {"tenant": tenant}, json={"muted": False}
        )

    @listing
    def subscribers(self, topic: str, *, muted: bool | None = None) -> Call[Subscriber]:
        """Its watchers. With `muted=True`, all who have muted it, watchers or not."""
        query = {"muted": muted, "limit": 1000}
        return Call("GET", path("/v1/topics/{}/users", topic), Subscriber, query)

    @listing
    def user_topics(
        self, user: UserId, *, tenant: TenantId | None = None, muted: bool | None = None
    ) -> Call[UserTopic]:
        """Those that the user watches or has muted."""
        query = {"muted": muted, "limit": 1000}
        return Call("GET", path("/v1/users/{}/topics", user), UserTopic, query | {"tenant": tenant})
