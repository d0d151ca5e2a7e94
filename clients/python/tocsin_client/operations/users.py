"""Users, their preferences and tokens."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from types import EllipsisType, NoneType
from typing import Any, Literal, Unpack, cast

from tocsin_client.calls import Call, listing, operation, path
from tocsin_client.errors import Misuse
from tocsin_client.inputs import Choice, Id, Profile, TenantId, UserId
from tocsin_client.results import (
    Guest,
    Imported,
    Preference,
    PushSubscription,
    PushSubscriptions,
    User,
    UserToken,
)

_MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "ndjson": "application/jsonl",
}


class Users:
    @operation
    def put_user(self, user: UserId, **profile: Unpack[Profile]) -> Call[User]:
        """Creates or changes a user. A field that is left out is kept, and None clears it."""
        return Call("PUT", path("/v1/users/{}", user), User, json=profile)

    @operation
    def get_user(self, user: UserId) -> Call[User]:
        return Call("GET", path("/v1/users/{}", user), User)

    @operation
    def delete_user(self, user: UserId) -> Call[None]:
        """Removes the profile, preferences and inbox, and stops whatever is still unsent."""
        return Call("DELETE", path("/v1/users/{}", user), NoneType)

    @operation
    def export_user(self, user: UserId) -> Call[dict[str, list[dict[str, Any]]]]:
        """All that is stored about the user, by section."""
        return Call("GET", path("/v1/users/{}/export", user), dict, slow=True)

    @operation
    def erase_user(self, user: UserId) -> Call[dict[str, int]]:
        """Removes the user from every table, for good. It returns the rows touched, by table."""
        where = path("/v1/users/{}/erase", user)
        return Call("POST", where, dict, pick="rows", repeatable=True, slow=True)

    @listing
    def users(self, *, email: str | None = None) -> Call[User]:
        """Everyone, or those who have this address, in any letter case."""
        return Call("GET", "/v1/users", User, {"email": email, "limit": 1000})

    @listing
    def guests(self, email: str) -> Call[Guest]:
        """Each time that an event named this address with no id, newest first."""
        return Call("GET", "/v1/guests", Guest, {"email": email, "limit": 1000})

    @operation
    def import_users(
        self,
        source: str | PathLike[str] | bytes,
        *,
        format: Literal["csv", "tsv", "xlsx", "jsonl"] | None = None,
        charset: str | None = None,
        topic: str | None = None,
        id_column: str | None = None,
        sheet: str | None = None,
        dry_run: bool = False,
    ) -> Call[Imported]:
        """Imports a file, by its path or as its bytes. Rows that fail are listed, not raised."""
        upload = source if isinstance(source, bytes) else Path(source)
        suffix = upload.suffix.lower()[1:] if isinstance(upload, Path) else ""
        if (media_type := _MEDIA_TYPES.get(format or suffix)) is None:
            raise Misuse("say what the file holds, with format='csv', 'tsv', 'xlsx' or 'jsonl'")
        headers = {"Content-Type": f"{media_type}; charset={charset}" if charset else media_type}
        query = {"topic": topic, "id_column": id_column, "sheet": sheet, "dry_run": dry_run or None}
        return Call(
            "POST", "/v1/users/import", Imported, query, upload=upload, headers=headers, slow=True
        )

    @operation
    def create_token(
        self, user: UserId, *, tenant: TenantId | EllipsisType = ...
    ) -> Call[UserToken]:
        """A short-lived token for the browser, which opens this user's inbox and preferences.

        With `tenant` it opens only that tenant's. None is refused, since it would open them all.
        """
        body = None if tenant is ... else {"tenant": tenant}
        return Call(
            "POST", path("/v1/users/{}/tokens", user), UserToken, json=body, repeatable=True
        )

    @listing
    def preferences(self, user: UserId, *, tenant: TenantId | None = None) -> Call[Preference]:
        """What is in effect for each listed type."""
        return Call("GET", path("/v1/users/{}/preferences", user), Preference, {"tenant": tenant})

    @operation
    def optional_email(self, user: UserId, *, tenant: TenantId | None = None) -> Call[bool]:
        """The user's switch for all email that a type does not require."""
        return Call(
            "GET",
            path("/v1/users/{}/preferences", user),
            bool,
            {"tenant": tenant},
            pick="optional_email",
        )

    @operation
    def set_optional_email(
        self, user: UserId, on: bool | None, *, tenant: TenantId | None = None
    ) -> Call[bool | None]:
        """Each type's own choice is kept. None has a tenant follow the general switch again."""
        where, body = path("/v1/users/{}/preferences", user), {"optional_email": on}
        as_sent = cast("type[bool | None]", bool | None)
        return Call("PUT", where, as_sent, {"tenant": tenant}, json=body, pick="optional_email")

    @operation
    def get_preference(
        self, user: UserId, type: str, *, tenant: TenantId | None = None
    ) -> Call[Preference]:
        return Call(
            "GET", path("/v1/users/{}/preferences/{}", user, type), Preference, {"tenant": tenant}
        )

    @operation
    def put_preference(
        self,
        user: UserId,
        type: str,
        *,
        tenant: TenantId | None = None,
        switches: Mapping[str, bool | None] | None = None,
        **choice: Unpack[Choice],
    ) -> Call[Preference]:
        """A field that is left out is kept, and None returns it to the default.

        `switches` turns the server's other channels on or off, by their names.
        """
        where = path("/v1/users/{}/preferences/{}", user, type)
        return Call(
            "PUT", where, Preference, {"tenant": tenant}, json={**(switches or {}), **choice}
        )

    @operation
    def push_subscriptions(
        self, user: UserId, *, tenant: TenantId | None = None
    ) -> Call[PushSubscriptions]:
        """The browsers in which the user has turned push on, and the key to subscribe with."""
        return Call(
            "GET",
            path("/v1/users/{}/push-subscriptions", user),
            PushSubscriptions,
            {"tenant": tenant},
        )

    @operation
    def add_push_subscription(
        self, user: UserId, subscription: Mapping[str, Any], *, tenant: TenantId | None = None
    ) -> Call[PushSubscription]:
        """Takes what the browser's `PushSubscription.toJSON()` gave, and an optional `label`."""
        where = path("/v1/users/{}/push-subscriptions", user)
        return Call(
            "POST", where, PushSubscription, {"tenant": tenant}, json=subscription, repeatable=True
        )

    @operation
    def remove_push_subscription(
        self, user: UserId, id: Id, *, tenant: TenantId | None = None
    ) -> Call[None]:
        return Call(
            "DELETE",
            path("/v1/users/{}/push-subscriptions/{}", user, id),
            NoneType,
            {"tenant": tenant},
        )

    @operation
    def remove_push_subscriptions(
        self, user: UserId, *, tenant: TenantId | None = None
    ) -> Call[None]:
        """All of this user's, as when they sign out everywhere."""
        return Call(
            "DELETE", path("/v1/users/{}/push-subscriptions", user), NoneType, {"tenant": tenant}
        )
