"""A user's inbox. Each change returns the number of unread items."""

from tocsin_client.calls import Call, listing, operation, path
from tocsin_client.inputs import Id, UserId
from tocsin_client.results import Inbox, InboxItem


class Inboxes:
    @operation
    def inbox(self, user: UserId, *, cursor: str | None = None, limit: int = 50) -> Call[Inbox]:
        """One page, newest first. Pass its `next` as the `cursor` of the following one."""
        query = {"cursor": cursor, "limit": limit}
        return Call("GET", path("/v1/users/{}/inbox", user), Inbox, query)

    @listing
    def inbox_items(self, user: UserId) -> Call[InboxItem]:
        return Call("GET", path("/v1/users/{}/inbox", user), InboxItem)

    @operation
    def unread_count(self, user: UserId) -> Call[int]:
        return Call("GET", path("/v1/users/{}/inbox/count", user), int, pick="unread")

    @operation
    def mark_read(self, user: UserId, item: Id) -> Call[int]:
        """Also stops the item's email, if that has not gone yet."""
        return _change(user, item, "read")

    @operation
    def mark_unread(self, user: UserId, item: Id) -> Call[int]:
        return _change(user, item, "unread")

    @operation
    def archive(self, user: UserId, item: Id) -> Call[int]:
        return _change(user, item, "archive")

    @operation
    def answer(self, user: UserId, item: Id, action: str) -> Call[int]:
        """Presses one of the item's buttons. The first answer stands."""
        return _change(user, item, "actions", {"action": action})

    @operation
    def mark_all_read(self, user: UserId) -> Call[int]:
        # Not repeatable: a later attempt would mark items that came since, and stop their email.
        return Call("POST", path("/v1/users/{}/inbox/read-all", user), int, pick="unread")


def _change(user: UserId, item: Id, how: str, body: object = None) -> Call[int]:
    where = path("/v1/users/{}/inbox/{}/{}", user, item, how)
    return Call("POST", where, int, json=body, pick="unread", repeatable=True)
