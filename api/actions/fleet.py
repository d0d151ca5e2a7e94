"""Reading a Fleet server's hosts on request."""

from datetime import datetime

from pydantic import BaseModel, Field

from activities.fleet import sync as syncing
from activities.services import Services
from channels.fleet import FleetFault
from rules.errors import Conflict, Unavailable


class FleetSynced(BaseModel, from_attributes=True):
    hosts: int = Field(description="How many of Tocsin's hosts are Fleet's now.")
    added: int = Field(description="Hosts that are new to Tocsin.")
    removed: int = Field(description="Hosts that Fleet no longer has.")
    without_owner: int = Field(description="Fleet's hosts that belong to no user.")
    users_created: int = Field(description="Owners for whom there was no user yet.")

    def __str__(self) -> str:
        return f"{self.hosts:,} in all, {self.added:,} added and {self.removed:,} removed"


async def sync(app: Services, now: datetime) -> FleetSynced:
    if app.fleet is None:
        raise Conflict(syncing.NOT_SET_UP)
    try:
        return FleetSynced.model_validate(await syncing.sync(app, now))
    except FleetFault as fault:
        raise Unavailable(f"no host was changed: {fault}") from None
