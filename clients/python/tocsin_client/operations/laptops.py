"""Hosts, and the toasts that are sent straight to them."""

from collections.abc import Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import Any, Unpack

from tocsin_client.calls import Call, listing, once, operation, path
from tocsin_client.inputs import HostChange, Id, Redispatch, UserId
from tocsin_client.results import Activity, FleetSynced, Host, OwnersImported, Toast, ToastAccepted


class Laptops:
    @listing
    def hosts(
        self,
        *,
        owner: UserId | None = None,
        hardware_uuid: str | None = None,
        hardware_serial: str | None = None,
        conflict: bool | None = None,
    ) -> Call[Host]:
        hardware = {"hardware_uuid": hardware_uuid, "hardware_serial": hardware_serial}
        return Call("GET", "/v1/hosts", Host, {"owner": owner, "conflict": conflict, **hardware})

    @operation
    def sync_fleet(self) -> Call[FleetSynced]:
        """Reads the Fleet server's hosts now, and returns when it has."""
        return Call("POST", "/v1/fleet/sync", FleetSynced, repeatable=True, slow=True)

    @operation
    def import_owners(
        self,
        source: str | PathLike[str] | bytes,
        *,
        charset: str = "utf-8",
        sheet: str | None = None,
    ) -> Call[OwnersImported]:
        """From CSV or .xlsx, by its path or as its bytes. Rows that fail are listed, not raised."""
        upload = source if isinstance(source, bytes) else Path(source)
        headers = {"Content-Type": f"text/csv; charset={charset}"}
        return Call(
            "POST",
            "/v1/hosts/owners",
            OwnersImported,
            {"sheet": sheet},
            upload=upload,
            headers=headers,
        )

    @operation
    def settle_host_conflict(self, host: int) -> Call[None]:
        """Says that the machine which is this host now has the right owner."""
        return Call("DELETE", path("/v1/hosts/{}/conflict", host), NoneType)

    @operation
    def get_host(self, host: int) -> Call[Host]:
        return Call("GET", path("/v1/hosts/{}", host), Host)

    @operation
    def change_host(self, host: int, **change: Unpack[HostChange]) -> Call[Host]:
        """A field that is left out is kept, and `owner=None` leaves it with no owner."""
        return Call("PATCH", path("/v1/hosts/{}", host), Host, json=change)

    @operation
    def delete_host(self, host: int) -> Call[None]:
        """Deletes its toasts too."""
        return Call("DELETE", path("/v1/hosts/{}", host), NoneType)

    @listing
    def activities(self, host: int) -> Call[Activity]:
        """What the host's toasts did, newest first."""
        return Call("GET", path("/v1/hosts/{}/activities", host), Activity)

    @operation
    def send_toast(
        self,
        host: int,
        kind: str,
        payload: Mapping[str, Any],
        *,
        expires_at: datetime | None = None,
        idempotency_key: str | None = None,
    ) -> Call[ToastAccepted]:
        """Retries never make a second toast. Give your own key to extend that to your repeats."""
        toast = {"kind": kind, "payload": payload, "expires_at": expires_at}
        url, headers = path("/v1/hosts/{}/notifications", host), once(idempotency_key)
        return Call("POST", url, ToastAccepted, json=toast, headers=headers, repeatable=True)

    @listing
    def toasts(self, host: int) -> Call[Toast]:
        """Newest first."""
        return Call("GET", path("/v1/hosts/{}/notifications", host), Toast)

    @listing
    def all_toasts(
        self, *, kind: str | None = None, status: str | None = None, owner: UserId | None = None
    ) -> Call[Toast]:
        """Those of every host, newest first."""
        query = {"kind": kind, "status": status, "owner": owner}
        return Call("GET", "/v1/end-user-notifications", Toast, query)

    @operation
    def cancel_toast(self, uuid: Id) -> Call[None]:
        """It is not shown again, and its kind does no more. An answered one is a conflict."""
        return Call("DELETE", path("/v1/end-user-notifications/{}", uuid), NoneType)

    @operation
    def get_toast(self, uuid: Id) -> Call[Toast]:
        return Call("GET", path("/v1/end-user-notifications/{}", uuid), Toast)

    @operation
    def redispatch_toast(self, uuid: Id, **change: Unpack[Redispatch]) -> Call[Toast]:
        """Shows it again under the same uuid."""
        where = path("/v1/end-user-notifications/{}/redispatch", uuid)
        return Call("POST", where, Toast, json=change)

    @operation
    def set_toast_item_status(self, uuid: Id, name: str, status: str) -> Call[Toast]:
        """Sets the status beside one of the toast's items."""
        where = path("/v1/end-user-notifications/{}/items/{}", uuid, name)
        return Call("PUT", where, Toast, json={"status": status})
