"""The application's own customers, and their policies."""

from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.columns import default, index, prefix_index, user_key


class StoredTenant(SQLModel, table=True):
    __tablename__ = "tenants"
    __table_args__ = (
        prefix_index("tenants_by_name", "name"),
        index("tenants_by_layout", "layout", "id", where="layout IS NOT NULL"),
        index("tenants_deleted", "id", where="deleted"),
    )

    id: str = user_key(primary_key=True)
    # Names it in tokens and links, which so die with it, whoever has the id next.
    handle: UUID = default("gen_random_uuid()", unique=True)
    name: str | None
    # Only the fields that were set.
    brand: dict[str, Any] = default("'{}'", sa_type=JSONB)
    layout: str | None
    # The row stays until all that was its own is gone.
    deleted: bool = default("false")


class TenantPolicy(SQLModel, table=True):
    __tablename__ = "tenant_policies"

    tenant: str = user_key(primary_key=True, foreign_key="tenants.id", ondelete="CASCADE")
    type: str = Field(primary_key=True, foreign_key="types.key")
    # Only the fields that were set.
    policy: dict[str, Any] = Field(sa_type=JSONB)
