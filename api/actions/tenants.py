"""Saving and deleting tenants."""

from collections.abc import Awaitable, Callable
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from activities.services import Services
from activities.tenants import remove_tenant
from api.actions.audit import Auditor
from api.paging import Page, split_page
from models.content import layouts
from models.db import Db
from models.tenants import removal, tenants
from rules.brand import DEFAULT_LAYOUT
from rules.errors import Invalid
from rules.tenants import Tenant, TenantFields

# How long a deletion waits for a message that is on its way.
PATIENCE = 10


class TenantBrand(BaseModel):
    """As it was set. Where a field is null, the installation's serves."""

    model_config = ConfigDict(
        serialize_by_alias=True, json_schema_serialization_defaults_required=True
    )

    name: str | None = Field(None, description="If null, the tenant's `name` comes first.")
    logo_url: str | None = None
    color: str | None = None
    footer: str | dict[str, str] | None = None
    sender: str | None = Field(None, alias="from")
    reply_to: str | None = None


class TenantOut(BaseModel):
    id: str
    name: str | None
    brand: TenantBrand
    layout: str | None

    @classmethod
    def of(cls, tenant: Tenant) -> Self:
        brand = TenantBrand.model_validate(tenant.brand)
        return cls(id=tenant.id, name=tenant.name, brand=brand, layout=tenant.layout)


async def list_page(db: Db, cursor: str | None, limit: int) -> Page[TenantOut]:
    found = await tenants.list_page(db, cursor, limit + 1)
    rows, next_ = split_page(found, limit, lambda tenant: tenant.id)
    return Page(items=list(map(TenantOut.of, rows)), next=next_)


async def save(
    db: Db, tenant_id: str, fields: TenantFields, audit: Auditor
) -> tuple[TenantOut | None, TenantOut]:
    """As it was, and as it is."""
    if fields.layout not in (None, DEFAULT_LAYOUT) and not await layouts.hold(db, fields.layout):
        raise Invalid(f"there is no layout {fields.layout!r}: create it first", "layout")
    held = await tenants.hold(db, tenant_id)
    before = TenantOut.of(held) if held else None
    after = TenantOut.of(await tenants.save(db, tenant_id, fields))
    if before is None:
        await audit("tenant.created", f"Created the tenant {tenant_id}", tenant_id)
    elif changed := ", ".join(name for name, value in after if value != getattr(before, name)):
        await audit("tenant.changed", f"Changed the tenant {tenant_id} ({changed})", tenant_id)
    return before, after


async def delete(
    app: Services, tenant_id: str, auditor_in: Callable[[Db], Awaitable[Auditor]]
) -> None:
    async with app.transaction() as db:
        if await removal.begin(db, tenant_id):
            audit = await auditor_in(db)
            await audit("tenant.deleted", f"Deleted the tenant {tenant_id}")
    await remove_tenant(app, tenant_id, patience=PATIENCE)
