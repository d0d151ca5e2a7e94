"""Which machine a host is, and whether it can show toasts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from rules.reasons import Reason

# What firmware says when its maker left the serial blank.
_NO_SERIAL = re.compile(
    r"(.)\1*|0?123456789?0?|none|n/?a|null|unknown|invalid|empty|o\.?e\.?m\.?|default.*"
    r"|to be filled.*|not (?:specified|applicable|available|settable).*|.*serial ?(?:number|#).*",
    re.IGNORECASE,
)


class Agent(StrEnum):
    OURS = "tocsin-agent"
    ORBIT = "orbit"


class Clash(StrEnum):
    """How a host was mixed up with another machine. It stays until an operator settles it."""

    # It enrolled with another host's identity or files, and was made a host of its own.
    DUPLICATE = "duplicate"
    # Another Mac had its key. That key is revoked, and the serial tells the two apart.
    COPIED = "copied"
    # Two machines have been this host, and nothing says which of them is its owner's.
    CONTESTED = "contested"


class Equipment(Protocol):
    @property
    def platform(self) -> str: ...
    @property
    def agent(self) -> str | None: ...
    @property
    def conflict(self) -> str | None: ...
    @property
    def scripts_off(self) -> bool: ...


def why_no_toasts(host: Equipment) -> Reason | None:
    """Routes pass such a host over, its toasts end, and it is handed no script."""
    if host.conflict == Clash.CONTESTED:
        return Reason.HOST_CONTESTED
    if host.agent == Agent.ORBIT and host.platform not in ("darwin", ""):
        return Reason.NOT_A_MAC
    return Reason.SCRIPTS_DISABLED if host.scripts_off else None


# All that `why_no_toasts` gives.
NO_TOASTS_REASONS = (Reason.HOST_CONTESTED, Reason.NOT_A_MAC, Reason.SCRIPTS_DISABLED)


def agent_named(user_agent: str) -> Agent:
    """Every release of tocsin-agent names itself in each request."""
    return Agent.OURS if user_agent.startswith(Agent.OURS) else Agent.ORBIT


def real_serial(reported: str) -> str:
    serial = reported.strip()
    return "" if _NO_SERIAL.fullmatch(serial) else serial


@dataclass(frozen=True, slots=True)
class Machine:
    """What an agent says of itself as it enrols."""

    identity: str
    hardware_uuid: str
    hardware_serial: str
    hostname: str
    platform: str

    @property
    def marks(self) -> tuple[str, str]:
        """A UUID that is the identity itself is the same on every claimant, so it is no mark."""
        uuid = "" if self.hardware_uuid == self.identity else self.hardware_uuid
        return uuid.lower(), self.hardware_serial.lower()


@dataclass(frozen=True, slots=True)
class Namesake:
    """A host that has the identity which a machine enrols with."""

    id: int
    machine: Machine
    contested: bool
    # Whether the machine that enrols has shown this host's key, or one that has been replaced.
    shows_key: bool
    shows_old_key: bool


def host_of(machine: Machine, namesakes: Sequence[Namesake]) -> Namesake | None:
    """The host that this machine already is. In doubt there is none, and it becomes a new one."""
    possible = [host for host in namesakes if all(_agreements(machine, host))]
    by_hardware = [host for host in possible if _agreements(machine, host)]
    name = machine.hostname.lower()
    by_name = [host for host in by_hardware or possible if host.machine.hostname.lower() == name]
    if by_key := [host for host in possible if host.shows_key]:
        return by_key[0]
    likely = by_name or by_hardware
    return likely[0] if len(likely) == 1 and not likely[0].contested else None


def _agreements(machine: Machine, host: Namesake) -> list[bool]:
    """For each mark that both have, whether it is the same."""
    pairs = zip(machine.marks, host.machine.marks, strict=True)
    return [given == stored for given, stored in pairs if given and stored]
