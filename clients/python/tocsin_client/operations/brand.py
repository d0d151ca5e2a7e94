"""The brand, and the layouts that emails are set in."""

from types import NoneType
from typing import Unpack

from tocsin_client.calls import Call, listing, operation, path, unchanged_since
from tocsin_client.inputs import BrandFields, LayoutFields
from tocsin_client.results import Brand, Layout
from tocsin_client.wire import api_names


class Branding:
    @operation
    def put_brand(
        self, *, if_match: str | None = None, **fields: Unpack[BrandFields]
    ) -> Call[Brand]:
        """A field that is left out is kept, and None returns it to its default."""
        headers = unchanged_since(if_match)
        return Call("PUT", "/v1/brand", Brand, json=api_names(fields), headers=headers)

    @operation
    def get_brand(self) -> Call[Brand]:
        """As it is in effect, with defaults filled in."""
        return Call("GET", "/v1/brand", Brand)

    @operation
    def put_layout(
        self, key: str, *, if_match: str | None = None, **source: Unpack[LayoutFields]
    ) -> Call[Layout]:
        """Takes `html` or `mjml`. The key `default` serves every type that names no other."""
        headers = unchanged_since(if_match)
        return Call("PUT", path("/v1/layouts/{}", key), Layout, json=source, headers=headers)

    @operation
    def get_layout(self, key: str) -> Call[Layout]:
        return Call("GET", path("/v1/layouts/{}", key), Layout)

    @operation
    def delete_layout(self, key: str) -> Call[None]:
        """It is a `Conflict` while a type names the layout."""
        return Call("DELETE", path("/v1/layouts/{}", key), NoneType)

    @listing
    def layouts(self) -> Call[Layout]:
        return Call("GET", "/v1/layouts", Layout)
