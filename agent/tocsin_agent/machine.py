"""Which computer this is, as far as a user with no privileges can tell."""

import hmac
import json
import plistlib
import re
import subprocess
import sys
import uuid
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

# What firmware says when its maker left a field blank.
_NO_SERIAL = re.compile(
    r"(.)\1*|0?123456789?0?|none|n/?a|null|unknown|invalid|empty|o\.?e\.?m\.?|default.*"
    r"|to be filled.*|not (?:specified|applicable|available|settable).*|.*serial ?(?:number|#).*",
    re.IGNORECASE,
)
_NO_UUID = {
    "0" * 32,
    "f" * 32,
    "03000200040005000006000700080009",
    "00020003000400050006000700080009",
}
_WINDOWS_QUERY = (
    "@{uuid = (Get-CimInstance Win32_ComputerSystemProduct).UUID;"
    " serial = (Get-CimInstance Win32_BIOS).SerialNumber} | ConvertTo-Json"
)


@dataclass(frozen=True)
class Machine:
    """What could not be read is empty."""

    uuid: str = ""
    serial: str = ""
    # A digest of the system's own id. It never leaves this computer.
    installation: str = ""

    def differs_from(self, other: "Machine") -> bool:
        """The hardware decides. Where it cannot be compared, the installed system does."""
        *hardware, installation = zip(astuple(self), astuple(other), strict=True)
        known = list(filter(all, hardware)) or list(filter(all, [installation]))
        return any(ours != theirs for ours, theirs in known)

    def filled_from(self, earlier: "Machine") -> "Machine":
        pairs = zip(astuple(self), astuple(earlier), strict=True)
        return Machine(*(now or before for now, before in pairs))


def this_machine() -> Machine:
    return {"darwin": of_macos, "win32": of_windows}.get(sys.platform, of_linux)()


def of_linux(root: Path = Path("/")) -> Machine:
    """Only root may read the firmware's values, unless an administrator has opened them."""

    def read(path: str) -> str:
        with suppress(OSError):
            return (root / path).read_text(errors="replace").strip("\0 \n")
        return ""

    system_id = read("etc/machine-id")
    return Machine(
        _real_uuid(read("sys/class/dmi/id/product_uuid")),
        _real_serial(read("sys/class/dmi/id/product_serial"))
        or _real_serial(read("sys/firmware/devicetree/base/serial-number")),
        system_id and hmac.digest(system_id.encode(), b"tocsin-agent", "sha256").hex(),
    )


def of_macos() -> Machine:
    with suppress(ValueError, LookupError):
        listed = _output("ioreg", "-a", "-r", "-d1", "-c", "IOPlatformExpertDevice")
        device = plistlib.loads(listed)[0]
        serial = device.get("IOPlatformSerialNumber")
        return Machine(_real_uuid(device.get("IOPlatformUUID")), _real_serial(serial))
    return Machine()


def of_windows() -> Machine:
    with suppress(ValueError):
        answer = _output("powershell", "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_QUERY)
        found = json.loads(answer.decode(errors="replace"))
        return Machine(_real_uuid(found["uuid"]), _real_serial(found["serial"]))
    return Machine()


def _output(*command: str) -> bytes:
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            creationflags=no_console,
        ).stdout
    return b""


def _real_uuid(text: str | None) -> str:
    with suppress(ValueError):
        if (found := uuid.UUID(text or "")).hex not in _NO_UUID:
            return str(found).upper()
    return ""


def _real_serial(text: str | None) -> str:
    serial = (text or "").strip()
    return "" if _NO_SERIAL.fullmatch(serial) else serial
