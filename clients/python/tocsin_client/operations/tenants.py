"""Tenants: your own customers, each with its brand, and kept apart from the others."""

from types import NoneType
from typing import Unpack

from tocsin_client.calls import Call, listing, operation, path, unchanged_since
from tocsin_client.inputs import TenantFields, TenantId
from tocsin_client.results import Tenant
from tocsin_client.wire import api_names


class Tenants:
    @operation
    def put_tenant(
        self, id: TenantId, *, if_match: str | None = None, **fields: Unpack[TenantFields]
    ) -> Call[Tenant]:
        """A field that is left out is kept, in `brand` too, and None clears it."""
        body: dict[str, object] = {**fields}
        if brand := fields.get("brand"):
            body["brand"] = api_names(brand)
        headers = unchanged_since(if_match)
        return Call("PUT", path("/v1/tenants/{}", id), Tenant, json=body, headers=headers)

    @operation
    def get_tenant(self, id: TenantId) -> Call[Tenant]:
        return Call("GET", path("/v1/tenants/{}", id), Tenant)

    @operation
    def delete_tenant(self, id: TenantId) -> Call[None]:
        """Removes its events, messages and settings, and ends its tokens and links."""
        return Call("DELETE", path("/v1/tenants/{}", id), NoneType, slow=True)

    @listing
    def tenants(self) -> Call[Tenant]:
        return Call("GET", "/v1/tenants", Tenant, {"limit": 1000})
