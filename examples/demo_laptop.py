"""The demo's laptop: the real agent if it can run here, else a host that only has a page."""

import json
import os
import secrets
import shutil
import sys
from pathlib import Path
from typing import Any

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


def enrol(info: StackInfo, name: str = "demo-laptop") -> str:
    """Enrols as an agent would, and returns the node key."""
    names = {"hardware_uuid": name, "hostname": name}
    enrolled = _orbit(info, "enroll", names | {"enroll_secret": info["enroll_secret"]})
    return str(enrolled["orbit_node_key"])


def pages_url(info: StackInfo, folder: Path) -> str:
    """What the laptop's toast pages start with. If the agent ran, its key is used."""
    state = folder / "agent" / "state.json"
    node_key = json.loads(state.read_bytes())["node_key"] if state.exists() else enrol(info)
    return pages_of(info, node_key)


def pages_of(info: StackInfo, node_key: str) -> str:
    token = secrets.token_urlsafe()
    _orbit(info, "device_token", {"orbit_node_key": node_key, "device_auth_token": token})
    return f"{info['api_url']}/device/{token}/notifications"


def press(page: str, action: str) -> None:
    """As the button on a toast's page does."""
    url = page.replace("/device/", "/api/latest/fleet/device/") + "/actions"
    httpx.post(url, json={"action": action}, trust_env=False).raise_for_status()


def _orbit(info: StackInfo, route: str, body: dict[str, str]) -> Any:
    url = f"{info['api_url']}/api/fleet/orbit/{route}"
    return httpx.post(url, json=body, trust_env=False).raise_for_status().json()


def _installed_agent() -> str | None:
    return shutil.which("tocsin-agent") or shutil.which("tocsin-agent", path=_USUAL_PLACE)
