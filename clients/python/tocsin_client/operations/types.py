"""Notification types, their policies, and the secret that their access checks are signed with."""

from types import NoneType
from typing import Unpack

from tocsin_client import inputs
from tocsin_client.calls import Call, listing, operation, path, unchanged_since
from tocsin_client.inputs import TenantId
from tocsin_client.results import NotificationType, Policy


class Types:
    @operation
    def put_type(
        self, key: str, *, if_match: str | None = None, **spec: Unpack[inputs.TypeSpec]
    ) -> Call[NotificationType]:
        """Creates or replaces a type, so a field that is left out takes its default."""
        headers = unchanged_since(if_match)
        return Call("PUT", path("/v1/types/{}", key), NotificationType, json=spec, headers=headers)

    @operation
    def get_type(self, key: str) -> Call[NotificationType]:
        return Call("GET", path("/v1/types/{}", key), NotificationType)

    @operation
    def delete_type(self, key: str) -> Call[None]:
        """It is refused while any of its events waits. Its old events and inbox items stay."""
        return Call("DELETE", path("/v1/types/{}", key), NoneType)

    @listing
    def types(self) -> Call[NotificationType]:
        return Call("GET", "/v1/types", NotificationType)

    @operation
    def put_policy(
        self, key: str, *, tenant: TenantId | None = None, **policy: Unpack[inputs.Policy]
    ) -> Call[Policy]:
        """Applies to whatever is still unsent too. A field that is left out is kept."""
        return Call(
            "PUT", path("/v1/types/{}/policy", key), Policy, {"tenant": tenant}, json=policy
        )

    @operation
    def get_policy(self, key: str, *, tenant: TenantId | None = None) -> Call[Policy]:
        return Call("GET", path("/v1/types/{}/policy", key), Policy, {"tenant": tenant})

    @operation
    def delete_tenant_policy(self, key: str, tenant: TenantId) -> Call[None]:
        """The tenant follows the installation's policy for this type again."""
        return Call("DELETE", path("/v1/types/{}/policy", key), NoneType, {"tenant": tenant})

    @operation
    def signing_secret(self) -> Call[str]:
        """What `verify` needs for access checks."""
        return Call("GET", "/v1/signing-secret", str, pick="secret")
