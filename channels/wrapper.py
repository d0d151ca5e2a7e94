"""The one script that shows every toast on a Mac that runs orbit."""

import shlex
from importlib.resources import files
from uuid import UUID

PLACEHOLDER = "$FLEET_VAR_PATCH_NOTIFICATION_URL"
SCRIPT = (files("channels") / "notify.sh").read_text(encoding="utf-8")


def page_url(public_url: str, token: str, uuid: UUID) -> str:
    return f"{public_url}/device/{token}/notifications/{uuid}"


def script_for(url: str, serial: str = "") -> str:
    """The URL holds a credential, so do not store this. With a serial, only that Mac runs it."""
    # An agent reported the serial, so nothing but letters and digits may reach a root shell.
    plain = serial if serial.isascii() and serial.isalnum() else ""
    script = SCRIPT.replace("$TOCSIN_HOST_SERIAL", shlex.quote(plain))
    return script.replace(PLACEHOLDER, shlex.quote(url))
