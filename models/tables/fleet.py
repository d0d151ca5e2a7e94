"""The connection to a Fleet server, and the scripts that go through it."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from models.tables.columns import default, index


class FleetConnection(SQLModel, table=True):
    """One row, from the first request on."""

    __tablename__ = "fleet_connection"

    id: bool = default("true", primary_key=True)
    # When any process may make the next request.
    next_request_at: datetime | None
    synced_at: datetime | None
    # When the reading that was last stored began, by the database's clock.
    read_at: datetime | None
    sync_failing_since: datetime | None
    sync_error: str | None
    held_since: datetime | None
    error: str | None
    retry_at: datetime | None


class FleetScript(SQLModel, table=True):
    """An execution on its way through Fleet. It outlives one that is deleted, to cancel it."""

    __tablename__ = "fleet_scripts"
    __table_args__ = (index("fleet_scripts_by_host", "fleet_host_id"),)

    execution_id: UUID = Field(primary_key=True)
    fleet_host_id: int = Field(sa_type=BigInteger)
    # Set before the request. With no `fleet_execution_id`, Fleet may or may not have the script.
    posted_at: datetime | None
    fleet_execution_id: str | None
    # Null is at once.
    due_at: datetime | None
    # Why Fleet refused the last request about it.
    refusal: str | None
