"""API keys, erasures, and the workflows that are committed but not yet started."""

from datetime import datetime
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.columns import array, default, document, index, serial


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_keys"

    id: UUID = Field(primary_key=True)
    name: str
    digest: bytes = Field(unique=True)
    # The key's first characters, by which a person can tell keys apart.
    prefix: str
    scopes: list[str] = array()
    created_at: datetime = default("now()")
    revoked_at: datetime | None


class Erasure(SQLModel, table=True):
    """That a user was erased, and not who. A fan-out learns from it that its page is stale."""

    __tablename__ = "erasures"

    id: int = serial()
    at: datetime = default("now()")


class Wakeup(SQLModel, table=True):
    __tablename__ = "wakeups"
    __table_args__ = (index("wakeups_by_queue", "queue", "due_at"),)

    id: int = serial()
    workflow: str
    workflow_id: str
    argument: UUID
    queue: str
    summary: str
    attributes: dict[str, str] = document()
    # When the reconciler takes it over.
    due_at: datetime
