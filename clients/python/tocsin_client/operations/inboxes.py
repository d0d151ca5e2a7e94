"""A user's inbox. Each change returns the number of unread items."""

from collections.abc import Sequence
from typing import Any

from tocsin_client.calls import Call, listing, operation, path
from tocsin_client.inputs import Id, TenantId, UserId
from tocsin_client.results import Inbox, InboxItem

#: One type's key, or several.
Types = str | Sequence[str] | None


class Inboxes:
    @operation
    def inbox(
        self,
        user: UserId,
        *,
        tenant: TenantId | None = None,
        unread: bool | None = None,
        archived: bool | None = None,
        type: Types = None,
        cursor: str | None = None,
        limit: int = 50,
    ) -> Call[Inbox]:
        """One page, newest first. Pass its `next` as the `cursor` of the following one."""
        query = {
            "unread": unread,
            "archived": archived,
            "type": type,
            "cursor": cursor,
            "limit": limit,
        }
        return Call("GET", path("/v1/users/{}/inbox", user), Inbox, query | {"tenant": tenant})

    @listing
    def inbox_items(
        self,
        user: UserId,
        *,
        tenant: TenantId | None = None,
        unread: bool | None = None,
        archived: bool | None = None,
        type: Types = None,
    ) -> Call[InboxItem]:
        query = {"unread": unread, "archived": archived, "type": type}
        return Call("GET", path("/v1/users/{}/inbox", user), InboxItem, query | {"tenant": tenant})

    @operation
    def unread_count(
        self, user: UserId, *, tenant: TenantId | None = None, type: Types = None
    ) -> Call[int]:
        return Call(
            "GET",
            path("/v1/users/{}/inbox/count", user),
            int,
            {"tenant": tenant, "type": type},
            pick="unread",
        )

    @operation
    def mark_read(
        self, user: UserId, item: Id, *, tenant: TenantId | None = None, up_to: Id | None = None
    ) -> Call[int]:
        """Also stops the item's email, if that has not gone yet.

        `up_to` is the `notification_id` that the user saw. Newer events of its group stay unread.
        """
        return _change(user, item, "read", {"tenant": tenant, "up_to": up_to and str(up_to)})

    @operation
    def mark_unread(self, user: UserId, item: Id, *, tenant: TenantId | None = None) -> Call[int]:
        return _change(user, item, "unread", {"tenant": tenant})

    @operation
    def archive(
        self, user: UserId, item: Id, *, tenant: TenantId | None = None, up_to: Id | None = None
    ) -> Call[int]:
        """`up_to` is as for `mark_read`."""
        return _change(user, item, "archive", {"tenant": tenant, "up_to": up_to and str(up_to)})

    @operation
    def unarchive(self, user: UserId, item: Id, *, tenant: TenantId | None = None) -> Call[int]:
        return _change(user, item, "unarchive", {"tenant": tenant})

    @operation
    def answer(
        self,
        user: UserId,
        item: Id,
        action: str,
        *,
        tenant: TenantId | None = None,
        notification_id: Id | None = None,
    ) -> Call[int]:
        """Presses one of the item's buttons. The first answer stands, and another is a conflict."""
        body = {"action": action, "notification_id": notification_id and str(notification_id)}
        return _change(user, item, "actions", {"tenant": tenant}, body)

    @operation
    def mark_all_read(
        self,
        user: UserId,
        *,
        tenant: TenantId | None = None,
        type: Types = None,
        up_to: Id | None = None,
    ) -> Call[int]:
        """`up_to` is the newest `notification_id` that the user saw. Newer events stay unread."""
        return _read_all(user, tenant, type, up_to)

    @operation
    def mark_group_read(
        self,
        user: UserId,
        group: str,
        *,
        tenant: TenantId | None = None,
        type: Types = None,
        up_to: Id | None = None,
    ) -> Call[int]:
        """For when the user opens the page that the group's events are about."""
        return _read_all(user, tenant, type, up_to, {"group": group})


def _read_all(
    user: UserId, tenant: TenantId | None, type: Types, up_to: Id | None, body: object = None
) -> Call[int]:
    where = path("/v1/users/{}/inbox/read-all", user)
    query = {"tenant": tenant, "type": type, "up_to": up_to and str(up_to)}
    # With no bound, a later attempt would mark items that came since, and stop their email.
    return Call("POST", where, int, query, json=body, pick="unread", repeatable=up_to is not None)


def _change(
    user: UserId, item: Id, how: str, query: dict[str, Any], body: object = None
) -> Call[int]:
    where = path("/v1/users/{}/inbox/{}/{}", user, item, how)
    return Call("POST", where, int, query, json=body, pick="unread", repeatable=True)
