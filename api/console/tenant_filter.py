"""The field in which an operator names a tenant. There may be too many to list."""

from api.console.forms import Fields
from models.db import Db
from models.tenants import tenants
from rules.errors import Invalid

SUGGESTED = 20


async def tenant_called(db: Db, fields: Fields) -> str | None:
    """By its id, or by a name that only it has. None if the field is empty."""
    if not (typed := fields.get("tenant").strip()):
        return None
    found = await tenants.search(db, typed, SUGGESTED) if typed.isprintable() else []
    named = [tenant for tenant in found if (tenant.name or "").lower() == typed.lower()]
    meant = [tenant for tenant in found if tenant.id == typed] or named
    if len(meant) == 1:
        return meant[0].id
    hint = f". Did you mean {', '.join(t.id for t in (meant or found)[:5])}?" if found else ""
    cause = "several tenants have this name" if meant else "no tenant has this id or name"
    raise Invalid(cause + hint, "tenant")
