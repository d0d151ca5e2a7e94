"""The console's sessions and chart, and the log of what operators changed."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from models.tables.columns import default, index, serial


class ConsoleSession(SQLModel, table=True):
    __tablename__ = "console_sessions"

    digest: bytes = Field(primary_key=True)
    key_id: UUID = Field(foreign_key="api_keys.id", ondelete="CASCADE")
    expires_at: datetime


class AuditEntry(SQLModel, table=True):
    __tablename__ = "audit_log"
    __table_args__ = (
        index("audit_log_by_subject", "subject", "id"),
        index("audit_log_by_key", "key_id", "id"),
        index("audit_log_by_action", "action", "id"),
    )

    id: int = serial()
    at: datetime = default("now()")
    # Null for a command that was run on the database itself.
    key_id: UUID | None
    key_name: str | None
    via: str
    action: str
    summary: str
    # What it is about: see `models.operations.audit`.
    subject: str | None


class DeliveryCount(SQLModel, table=True):
    """A share of the deliveries created in one hour that are now in one state.

    Triggers on `deliveries` keep these. Only the sum of an hour's shares means anything.
    """

    __tablename__ = "delivery_counts"
    __table_args__ = (index("delivery_counts_by_state", "state", "hour"),)

    id: int = serial()
    hour: datetime
    # A delivery's status, or `waiting` for as long as it is going to be tried.
    state: str
    count: int = Field(sa_type=BigInteger)
