"""A tenant: one of the application's own customers, whose messages are kept apart."""

from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from pydantic import ConfigDict, StringConstraints

from rules.brand import BrandFields
from rules.fields import ONE_LINE, STORABLE, Body, Key
from rules.tokens import Handle, InTenant

TenantName = Annotated[str, StringConstraints(min_length=1, max_length=100), ONE_LINE, STORABLE]


class TenantFields(Body):
    """A field that is left out keeps its value, in `brand` too. Null clears it."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"name": "Acme", "brand": {"color": "#b4232c"}}]}
    )

    name: TenantName | None = None
    brand: BrandFields | None = None
    layout: Key | None = None


@dataclass(frozen=True, slots=True)
class Tenant:
    id: str
    handle: UUID
    name: str | None
    # The fields of `BrandFields` that were set, as the API names them.
    brand: dict[str, Any]
    layout: str | None

    def brand_over(self, general: BrandFields) -> BrandFields:
        """Not checked again: a later release may be stricter than the one that stored it."""
        own: dict[str, Any] = ({"name": self.name} if self.name else {}) | self.brand
        return BrandFields.model_construct(**general.model_dump(warnings=False) | own)


def handle_in(tenant: Tenant | None, user: UUID) -> Handle:
    """What a token or a link names its holder by."""
    return InTenant(user, tenant.handle) if tenant else user


def group_key(type_key: str, tenant: str | None, group: str) -> str:
    """What events fold by. Neither a type's key nor a tenant's id has a slash or a space."""
    return f"{type_key}/{tenant} {group}" if tenant else f"{type_key} {group}"


def naming(tenant: str | None) -> dict[str, str]:
    """Its part of a call to the application's system, which has none if there is no tenant."""
    return {"tenant": tenant} if tenant else {}
