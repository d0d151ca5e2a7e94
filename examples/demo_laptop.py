"""The demo's laptop: the real agent if it can run here, else a host that only has a page."""

import os
import secrets
import shutil
import sys
from pathlib import Path

import httpx

from tocsin.local.folder import StackInfo
from tocsin.local.process import Process

# Where docs/agent.md installs it on Linux.
_USUAL_PLACE = Path("~/.local/share/tocsin-agent/bin").expanduser()


def why_no_agent() -> str | None:
    if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        return "there is no screen"
    return None if _installed_agent() else "tocsin-agent is not installed (docs/agent.md)"


def start_agent(agent: Process, folder: Path, info: StackInfo) -> None:
    """With a state folder of its own, so an agent that is in real use is left alone."""
    options = ["--url", info["api_url"], "--state-dir", str(folder / "agent"), "--interval", "1"]
    environment = {**os.environ, "TOCSIN_ENROLL_SECRET": info["enroll_secret"]}
    agent.spawn([str(_installed_agent()), *options], environment)


def enrol(info: StackInfo, hardware_uuid: str) -> str:
    """Enrols as an agent would, and returns the URL that this host's toast pages start with."""
    token = secrets.token_urlsafe()
    identity = {"hardware_uuid": hardware_uuid, "hostname": "demo-laptop"}
    with httpx.Client(base_url=f"{info['api_url']}/api/fleet/orbit", trust_env=False) as orbit:
        enrolled = orbit.post("/enroll", json=identity | {"enroll_secret": info["enroll_secret"]})
        node_key = enrolled.raise_for_status().json()
        orbit.post("/device_token", json=node_key | {"device_auth_token": token}).raise_for_status()
    return f"{info['api_url']}/device/{token}/notifications"


def _installed_agent() -> str | None:
    return shutil.which("tocsin-agent") or shutil.which("tocsin-agent", path=_USUAL_PLACE)
