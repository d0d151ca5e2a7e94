"""Beside a Fleet server: what it says of a host, whose that is, and how often to ask it."""

import zlib
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field

from rules.addresses import clean_address
from rules.errors import Invalid

# Its subscribers are the owners of Fleet's hosts. Each sync makes it so.
OWNERS_TOPIC = "fleet-owners"

# For all processes together.
REQUESTS_A_SECOND = 20
REQUEST_SECONDS = 15
# Within `hosts.ONLINE_WITHIN`, so that a host which stays online is always shown so.
SYNC_EVERY = timedelta(minutes=2)
# No script is queued on an older word of who is online.
SYNC_STALE_AFTER = timedelta(minutes=3)
# Each script is a line in Fleet's feed. After one that showed nothing, its host gets none for this.
REST = timedelta(minutes=10)
# By then a request whose reply was lost has ended, and has reached Fleet's replicas.
LOST_REPLY_WAIT = timedelta(seconds=2 * REQUEST_SECONDS)
REFUSED_WAIT = timedelta(minutes=5)
# Orbit asks for work every 30 s.
FIRST_LOOK = timedelta(seconds=40)
LOOK_AFTER_PAGE = timedelta(seconds=3)
# The window is open for ten minutes at most, unless the Mac sleeps meanwhile.
CREDENTIAL_AFTERLIFE = timedelta(hours=1)

_LONGEST_USER_ID = 128


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "")[:255]
    return "" if value is None else value


def _listed(value: Any) -> Any:
    """Go writes an empty list as null."""
    return [] if value is None else value


Words = Annotated[str, BeforeValidator(_storable)]
OrEmpty = BeforeValidator(_listed)
FleetId = Annotated[int, Field(ge=0, lt=2**63)]


class Mapped(BaseModel):
    email: Words = ""
    source: Words = ""


class EndUser(BaseModel):
    idp_username: Words = ""
    idp_full_name: Words = ""
    other_emails: Annotated[list[Mapped], OrEmpty] = []


class FleetHost(BaseModel):
    id: FleetId
    uuid: Words = ""
    hostname: Words = ""
    hardware_serial: Words = ""
    platform: Words = ""
    status: Words = ""
    seen_time: AwareDatetime | None = None
    # Fleet may know these only when it is asked for the one host.
    scripts_enabled: bool | None = None
    orbit_version: Words = ""
    device_mapping: Annotated[list[Mapped], OrEmpty] = []
    end_users: Annotated[list[EndUser], OrEmpty] = []

    @property
    def runs_scripts(self) -> bool:
        """An old orbit does not say, and is worth a try. Plain osquery is not."""
        return bool(self.orbit_version) if self.scripts_enabled is None else self.scripts_enabled

    def owner_address(self) -> str | None:
        """From the best source that names anyone, if it names one person.

        Anyone can add a profile to a browser, so those are no source.
        """
        mapped = [*self.device_mapping, *(m for user in self.end_users for m in user.other_emails)]
        for names in (
            [user.idp_username for user in self.end_users],
            [each.email for each in mapped if each.source in ("mdm_idp_accounts", "idp")],
            [each.email for each in mapped if each.source.startswith("custom")],
        ):
            if addresses := set(filter(None, map(_address, names))):
                return addresses.pop() if len(addresses) == 1 else None
        return None

    def name_of(self, address: str) -> str | None:
        theirs = (user for user in self.end_users if _address(user.idp_username) == address)
        return next((" ".join(user.idp_full_name.split())[:200] for user in theirs), "") or None


def _address(text: str) -> str | None:
    with suppress(Invalid):
        return clean_address(text).lower()
    return None


def owner_among(user_ids: list[str], address: str, current: str | None) -> str | None:
    """Of the users who have an address. An application's own goes before one that a sync made."""
    likely = [user_id for user_id in user_ids if user_id != address] or user_ids
    if len(likely) == 1:
        return likely[0]
    return current if current in likely else None


def can_be_user_id(address: str) -> bool:
    return len(address) <= _LONGEST_USER_ID


def mark_of(address: str | None) -> int | None:
    """Enough to notice that a host has changed hands, and too little to say whose it was."""
    return zlib.crc32(address.encode()) & 0xFFFF if address else None


def next_look(posted_at: datetime, now: datetime, *, page_loaded: bool) -> datetime:
    """A script can wait behind an install for hours, so it is asked after less and less often."""
    longest = timedelta(seconds=30) if page_loaded else timedelta(minutes=5)
    return now + min(max((now - posted_at) / 2, timedelta(seconds=10)), longest)
