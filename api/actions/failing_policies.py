"""Toasts for the hosts that a Fleet server reports as failing a policy."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, FailFast, Field

from activities.services import Services
from api.actions.fleet import sync
from models.db import in_batches
from models.fleet import mirror
from models.laptops import hosts, toasts
from rules.fields import UNSTORABLE
from rules.fleet import FleetId, OrEmpty
from rules.hosts import why_no_toasts
from rules.ids import id_of_request
from rules.text import shortened

# Fleet does not say when a host passes again, so old news is not shown.
POLICY_TOAST_LIFETIME = timedelta(days=7)
LONGEST_NAME = 255
# Each host's toast has a copy.
LONGEST_RESOLUTION = 2000


def _storable(value: Any) -> Any:
    return UNSTORABLE.sub("", value) if isinstance(value, str) else value


_AnyText = Annotated[str, BeforeValidator(_storable)]


class FleetPolicy(BaseModel):
    """No text is refused, since Fleet would only send it again."""

    id: FleetId = Field(description="Fleet's id of the policy.")
    name: _AnyText = Field(examples=["FileVault is on"])
    resolution: _AnyText | None = Field(None, description="How to mend it.")

    def as_shown(self) -> dict[str, str | None]:
        return {
            "name": shortened(" ".join(self.name.split()), LONGEST_NAME) or f"#{self.id}",
            "resolution": shortened((self.resolution or "").strip(), LONGEST_RESOLUTION) or None,
        }


class FailingHost(BaseModel):
    id: FleetId = Field(description="Fleet's id of the host.")


class FailingPolicy(BaseModel):
    """Fleet sends more, which is ignored."""

    policy: FleetPolicy
    hosts: Annotated[list[FailingHost], FailFast(), OrEmpty] = Field(
        description="Those that newly fail it."
    )


async def raise_policy_toasts(app: Services, failing: FailingPolicy, now: datetime) -> int:
    """How many are new. A toast's uuid comes from its host and policy, so a repeat makes none."""
    policy, fleet_ids = failing.policy, {host.id for host in failing.hosts}
    async with app.database.connect() as db:
        unknown = fleet_ids - (await mirror.by_fleet_id(db)).keys()
    created = await _raise_on(app, policy, fleet_ids - unknown, now)
    if unknown:
        # Fleet names a host again only if this request fails.
        await sync(app, now)
        created += await _raise_on(app, policy, unknown, now)
    return created


async def _raise_on(app: Services, policy: FleetPolicy, fleet_ids: set[int], now: datetime) -> int:
    shared = {
        "kind": app.kinds.of_policies.name,
        "payload": {"policies": [policy.as_shown()]},
        "expires_at": now + POLICY_TOAST_LIFETIME,
    }
    created = 0
    for batch in in_batches(sorted(fleet_ids)):
        async with app.transaction() as db:
            new = [
                shared | {"uuid": id_of_request(["fleet", h.id, policy.id], ""), "host_id": h.id}
                for h in await hosts.in_fleet(db, list(batch))
                if not why_no_toasts(h)
            ]
            created += len(await toasts.create(db, new, now))
    return created
