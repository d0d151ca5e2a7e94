"""What an operator or a Fleet server asks of the connection to Fleet."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from activities.fleet import sync as syncing
from activities.services import Services
from channels.fleet import FleetFault
from models.fleet import mirror
from models.laptops import hosts, toasts
from rules.errors import Conflict, Unavailable
from rules.fields import STORABLE
from rules.fleet import FleetId, OrEmpty
from rules.hosts import why_no_toasts
from rules.ids import id_of_request

# Fleet does not say when a host passes again, so old news is not shown.
POLICY_TOAST_LIFETIME = timedelta(days=7)


class FleetSynced(BaseModel, from_attributes=True):
    hosts: int = Field(description="How many of Tocsin's hosts are Fleet's now.")
    added: int = Field(description="Hosts that are new to Tocsin.")
    removed: int = Field(description="Hosts that Fleet no longer has.")
    without_owner: int = Field(description="Fleet's hosts that belong to no user.")
    users_created: int = Field(description="Owners for whom there was no user yet.")

    def __str__(self) -> str:
        return f"{self.hosts:,} in all, {self.added:,} added and {self.removed:,} removed"


class FleetPolicy(BaseModel):
    id: FleetId = Field(description="Fleet's id of the policy.")
    name: Annotated[str, STORABLE] = Field(pattern=r"\S", examples=["FileVault is on"])
    resolution: Annotated[str, STORABLE] | None = Field(None, description="How to mend it.")


class FailingHost(BaseModel):
    id: FleetId = Field(description="Fleet's id of the host.")


class FailingPolicy(BaseModel):
    """Fleet sends more, which is ignored."""

    policy: FleetPolicy
    hosts: Annotated[list[FailingHost], OrEmpty] = Field(description="Those that newly fail it.")


async def sync(app: Services, now: datetime) -> FleetSynced:
    if app.fleet is None:
        raise Conflict(syncing.NOT_SET_UP)
    try:
        return FleetSynced.model_validate(await syncing.sync(app, now))
    except FleetFault as fault:
        raise Unavailable(f"no host was changed: {fault}") from None


async def raise_policy_toasts(app: Services, failing: FailingPolicy, now: datetime) -> int:
    """How many are new. A toast's uuid comes from its host and policy, so a repeat makes none."""
    policy, fleet_ids = failing.policy, {host.id for host in failing.hosts}
    async with app.database.connect() as db:
        unknown = fleet_ids - (await mirror.by_fleet_id(db)).keys()
    if unknown:
        # Fleet names a host again only if this request fails.
        await sync(app, now)
    item = {"name": " ".join(policy.name.split())[:200], "resolution": policy.resolution or None}
    shared = {
        "kind": app.kinds.of_policies.name,
        "payload": {"policies": [item]},
        "expires_at": now + POLICY_TOAST_LIFETIME,
    }
    async with app.transaction() as db:
        new = [
            shared | {"uuid": id_of_request(["fleet", host.id, policy.id], ""), "host_id": host.id}
            for host in await hosts.in_fleet(db, list(fleet_ids))
            if not why_no_toasts(host)
        ]
        return len(await toasts.create(db, new, now))
