"""Laptops."""

from datetime import datetime

from sqlalchemy import BigInteger, Index, LargeBinary
from sqlmodel import Field, SQLModel

from models.tables.columns import array, default, index, prefix_index, serial, user_key


class Host(SQLModel, table=True):
    __tablename__ = "hosts"
    __table_args__ = (
        index("hosts_by_owner", "owner"),
        prefix_index("hosts_by_name", "hostname"),
        prefix_index("hosts_by_hardware", "hardware_uuid"),
        prefix_index("hosts_by_serial", "hardware_serial"),
        index("hosts_by_identity", "identity"),
        index("hosts_in_conflict", "id", where="conflict IS NOT NULL"),
        Index("hosts_by_old_key", "old_key_digests", postgresql_using="gin"),
    )

    id: int = serial()
    # What it enrols as: osquery's identifier, else the hardware's. Clones share one.
    identity: str
    hardware_uuid: str
    hardware_serial: str = default("''")
    hostname: str
    platform: str
    owner: str | None = user_key(foreign_key="users.id", ondelete="SET NULL")
    # Whether an operator set or cleared the owner. Nothing automatic may change it then.
    owner_by_hand: bool = default("false")
    # Null until a host from before this column polls.
    agent: str | None
    conflict: str | None
    scripts_enabled: bool = default("true")
    # Null for a host of a Fleet server.
    node_key_digest: bytes | None = Field(unique=True)
    # True from enrolling again until the new key polls. After that, an old key is another machine.
    key_unused: bool = default("false")
    old_key_digests: list[bytes] = array(LargeBinary)
    # In clear, since the page's URL is built from it.
    token: str | None = Field(unique=True)
    token_expires_at: datetime | None
    previous_token: str | None = Field(unique=True)
    previous_token_expires_at: datetime | None
    seen_at: datetime = default("now()")
    created_at: datetime = default("now()")

    # Its id in the Fleet server through which it is reached. The rest is only for such a host.
    fleet_id: int | None = Field(sa_type=BigInteger, unique=True)
    online_in_fleet: bool = default("false")
    scripts_off: bool = default("false")
    # A 16-bit checksum of the address that Fleet last gave for it.
    owner_mark: int | None
    # It gets no script before this, since its last one showed nothing.
    rests_until: datetime | None
