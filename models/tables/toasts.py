"""The toasts that laptops are to show, and the scripts that show them."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from models.tables.columns import array, default, document, index, serial, user_key


def _host_key() -> Any:
    return Field(sa_type=BigInteger, foreign_key="hosts.id", ondelete="CASCADE")


class EndUserNotification(SQLModel, table=True):
    """One toast for one host, through all its attempts."""

    __tablename__ = "end_user_notifications"
    __table_args__ = (
        index("toasts_by_host", "host_id", "id"),
        index("toasts_by_kind", "kind", "id"),
        index("toasts_by_status", "status", "id"),
        index("toasts_in_line", "host_id", "id", where="status = 'pending'"),
        index("toasts_by_event", "notification_id", "user_id", where="notification_id IS NOT NULL"),
        index(
            "toasts_undelivered",
            *("user_id", "notification_id", "host_id"),
            where="notification_id IS NOT NULL AND status IN ('pending', 'dispatched')",
            unique=True,
        ),
    )

    id: int = serial()
    uuid: UUID = Field(unique=True)
    host_id: int = _host_key()
    kind: str
    payload: dict[str, Any] = document()
    status: str = default("'pending'")
    attempt_count: int = default("0")
    # Null in a pending row that waits for the host to be free.
    next_attempt_at: datetime | None
    # Whether `next_attempt_at` is the kind's wish, which it may take back, and not a backoff.
    held: bool = default("false")
    execution_id: UUID | None
    last_exit_code: int | None = Field(sa_type=BigInteger)
    last_reason: str | None
    displayed_at: datetime | None
    acted_at: datetime | None
    action: str | None
    expires_at: datetime | None
    created_at: datetime
    updated_at: datetime
    # Counts changes. A kind is asked with no lock held, and its answer stands if this is the same.
    revision: int = default("0")

    # The kind's own memory and alarm, and the calls that it is still owed.
    state: dict[str, Any] = document(sa_column_kwargs={"server_default": "{}"})
    wake_at: datetime | None
    calls: list[Any] = document(sa_column_kwargs={"server_default": "[]"})
    item_statuses: dict[str, str] = document(sa_column_kwargs={"server_default": "{}"})

    # Set where the toast is a step of an event's route.
    notification_id: UUID | None
    user_id: str | None = user_key()
    # The reasons to wait that are on the timeline, so that a locked screen is there once.
    noted: list[str] = array()


class ScriptExecution(SQLModel, table=True):
    """One attempt. It holds its host from `created_at` to `finished_at`."""

    __tablename__ = "script_executions"
    __table_args__ = (
        index("one_script_at_a_time", "host_id", where="finished_at IS NULL", unique=True),
        index("executions_by_toast", "toast_uuid"),
    )

    id: UUID = Field(primary_key=True)
    host_id: int = Field(sa_type=BigInteger)
    toast_uuid: UUID = Field(foreign_key="end_user_notifications.uuid", ondelete="CASCADE")
    created_at: datetime = default("clock_timestamp()")
    fetched_at: datetime | None
    times_out_at: datetime | None
    finished_at: datetime | None
    exit_code: int | None = Field(sa_type=BigInteger)
    output: str = default("''")
    runtime: int = default("0")


class HostActivity(SQLModel, table=True):
    __tablename__ = "host_activities"
    __table_args__ = (index("activities_by_host", "host_id", "id"),)

    id: int = serial()
    host_id: int = _host_key()
    created_at: datetime
    kind: str
    notification_uuid: UUID
    execution_id: UUID | None
    text: str
