"""How messages look, and what an event carries beyond its own row."""

from typing import Any
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.columns import default, document, index, prefix_index, user_key


def _of_event() -> Any:
    return Field(primary_key=True, foreign_key="notifications.id", ondelete="CASCADE")


class StoredBrand(SQLModel, table=True):
    """The installation's has an empty id."""

    __tablename__ = "brands"

    id: str = Field(primary_key=True)
    fields: dict[str, Any] = document()


class LayoutVersion(SQLModel, table=True):
    """Never changed: an event keeps the version that it was posted under."""

    __tablename__ = "layout_versions"

    id: UUID = Field(primary_key=True)
    source: str
    is_mjml: bool


class NamedLayout(SQLModel, table=True):
    __tablename__ = "layouts"

    key: str = Field(primary_key=True)
    version_id: UUID = Field(foreign_key="layout_versions.id")


class HiddenContent(SQLModel, table=True):
    """A transactional event's, kept apart so that only the writer of its messages meets it."""

    __tablename__ = "hidden_contents"

    notification_id: UUID = _of_event()
    data: dict[str, Any] = document()
    url: str | None
    reply_to: str | None
    headers: dict[str, str] | None = document()


class StoredAttachment(SQLModel, table=True):
    __tablename__ = "attachments"

    notification_id: UUID = _of_event()
    number: int = Field(primary_key=True)
    filename: str
    content_type: str
    content: bytes


class RecipientData(SQLModel, table=True):
    """It lies over the event's, for this person only."""

    __tablename__ = "recipient_data"
    __table_args__ = (index("recipient_data_by_user", "user_id"),)

    notification_id: UUID = Field(primary_key=True)
    user_id: str = user_key(primary_key=True)
    data: dict[str, Any] = document()
    # The address that a transactional event gave for them, where its email goes whatever happens.
    email: str | None


class Guest(SQLModel, table=True):
    """Someone whom one transactional event names by address alone. The id serves as a user's.

    With no event, a type's test was sent to them.
    """

    __tablename__ = "guests"
    __table_args__ = (
        index("guests_by_event", "notification_id"),
        prefix_index("guests_by_email", "email"),
    )

    id: str = user_key(primary_key=True)
    notification_id: UUID | None
    handle: UUID = default("gen_random_uuid()")
    email: str
    name: str | None
    language: str | None
    time_zone: str | None
