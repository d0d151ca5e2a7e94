"""Users, the types that they can be sent, and what they chose."""

from datetime import datetime, time
from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.columns import (
    default,
    document,
    index,
    prefix_index,
    tenant_key,
    tenant_key_index,
    user_key,
)

# What else a user is searched by, each with the rows in which it differs from their id or name.
OTHER_NAMES = {
    "users_by_folded_id": ('id COLLATE "default"', 'id <> lower(id COLLATE "default")'),
    "users_by_last_name": ("split_part(name, ' ', -1)", "name ~ ' '"),
    "users_by_second_name": ("substr(name, strpos(name, ' ') + 1)", "name ~ ' .* '"),
}


class User(SQLModel, table=True):
    __tablename__ = "users"
    __table_args__ = (
        prefix_index("users_by_name", "name"),
        prefix_index("users_by_email", "email"),
        *(prefix_index(name, *parts) for name, parts in OTHER_NAMES.items()),
        # With a plain unique key, a new address would lock the row as a deletion does, and an
        # import would hold up every fan-out to its users.
        index("users_by_link_handle", "link_handle", where="link_handle IS NOT NULL", unique=True),
    )

    id: str = user_key(primary_key=True)
    handle: UUID = default("gen_random_uuid()", unique=True)
    # Names them in the links of their email. A trigger changes it with their address.
    link_handle: UUID
    email: str | None
    name: str | None
    avatar_url: str | None
    language: str | None
    time_zone: str | None
    quiet_start: time | None
    quiet_end: time | None
    # The application's own fields.
    data: dict[str, Any] = default("'{}'", sa_type=JSONB)
    created_at: datetime = default("now()")

    @property
    def user_id(self) -> str:
        """The name that the id has in every other row, so that rules can take any of them."""
        return self.id


class Address(SQLModel, table=True):
    """On any channel but email."""

    __tablename__ = "addresses"

    user_id: str = user_key(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    channel: str = Field(primary_key=True)
    address: str = Field(primary_key=True)
    # It was looked up by their email, and a trigger removes it when that changes.
    found: bool = default("false")
    created_at: datetime = default("now()")


class TypeVersion(SQLModel, table=True):
    """Never changed: an event keeps the version that it was posted under."""

    __tablename__ = "type_versions"

    id: UUID = Field(primary_key=True)
    spec: dict[str, Any] = document()


class NotificationType(SQLModel, table=True):
    __tablename__ = "types"

    key: str = Field(primary_key=True)
    version_id: UUID = Field(foreign_key="type_versions.id")
    policy: dict[str, Any] = document()
    # The row stays, disabled: old inbox items need its access check, and choices refer to it.
    deleted: bool = default("false")


class Preference(SQLModel, table=True):
    """Null means that the user has not chosen, and follows the default."""

    __tablename__ = "preferences"
    __table_args__ = (tenant_key_index("preferences"),)

    user_id: str = user_key(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    type: str = Field(primary_key=True, foreign_key="types.key")
    tenant: str = tenant_key()
    email_mode: str | None
    inbox: bool | None
    toast: bool | None
    # For every other channel, by its name.
    switches: dict[str, bool] = default("'{}'", sa_type=JSONB)
    # By channel, the `Origin` of its last change.
    origins: dict[str, Any] = default("'{}'", sa_type=JSONB)


class GeneralPreference(SQLModel, table=True):
    """What a user chose for all types at once."""

    __tablename__ = "general_preferences"
    __table_args__ = (tenant_key_index("general_preferences"),)

    user_id: str = user_key(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    tenant: str = tenant_key()
    optional_email: bool
    origin: dict[str, Any] = Field(sa_type=JSONB)


class Subscription(SQLModel, table=True):
    __tablename__ = "subscriptions"
    __table_args__ = (index("subscriptions_by_user", "user_id"),)

    topic: str = Field(primary_key=True)
    user_id: str = user_key(primary_key=True, foreign_key="users.id", ondelete="CASCADE")


class Mute(SQLModel, table=True):
    """Apart from a subscription, so that neither makes or ends the other."""

    __tablename__ = "mutes"
    __table_args__ = (index("mutes_by_user", "user_id", "topic"), tenant_key_index("mutes"))

    topic: str = Field(primary_key=True)
    user_id: str = user_key(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    tenant: str = tenant_key()
    origin: dict[str, Any] = Field(sa_type=JSONB)
    # A tenant's exception to the general mute. It goes when that one does.
    lifted: bool = default("false")


class TopicName(SQLModel, table=True):
    __tablename__ = "topic_names"

    topic: str = Field(primary_key=True)
    name: str
