"""Laptops."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from models.tables.columns import default, index, prefix_index, serial, user_key


class Host(SQLModel, table=True):
    __tablename__ = "hosts"
    __table_args__ = (
        index("hosts_by_owner", "owner"),
        prefix_index("hosts_by_name", "hostname"),
        prefix_index("hosts_by_hardware", "hardware_uuid"),
    )

    id: int = serial()
    # What enrolling again is recognised by: osquery's identifier, else the hardware's.
    identity: str = Field(unique=True)
    hardware_uuid: str
    hostname: str
    platform: str
    owner: str | None = user_key(foreign_key="users.id", ondelete="SET NULL")
    scripts_enabled: bool = default("true")
    node_key_digest: bytes = Field(unique=True)
    # In clear, since the page's URL is built from it.
    token: str | None = Field(unique=True)
    token_expires_at: datetime | None
    previous_token: str | None = Field(unique=True)
    previous_token_expires_at: datetime | None
    seen_at: datetime = default("now()")
    created_at: datetime = default("now()")
