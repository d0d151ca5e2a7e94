"""A real desktop for tests: Xvfb, the real `tocsin-agent` and real clicks.

Import the `desktop` fixture into a test module or a conftest, then:

    agent = desktop.start_agent(url, enroll_secret)  # returns once it has enrolled
    ...                                              # notify the host agent.hardware_uuid
    toast = desktop.wait_for_toast()
    desktop.click(toast, -60, -36)                   # negative: from the right, from the bottom
    desktop.wait_until_closed()

The calls block: where the server shares the test's event loop, use `asyncio.to_thread`.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from tocsin_agent.state import StateFolder

from tests.support.waiting import wait_for

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = ROOT / ".venv-agent"
SYSTEM_PYTHON = "/usr/bin/python3"
SCREEN = (1280, 800)
PACKAGES = "xvfb xdotool python3-venv python3-gi gir1.2-webkit2-4.1"
PROBE = """
import ensurepip, gi, sys
gi.require_version("WebKit2", "4.1")
assert sys.version_info >= (3, 11)
"""


def why_no_desktop():
    """What this machine lacks for a real window, or None."""
    if sys.platform != "linux":
        return "the real-window tests need Linux"
    if not all(map(shutil.which, ("Xvfb", "xdotool", SYSTEM_PYTHON))) or (
        subprocess.run([SYSTEM_PYTHON, "-c", PROBE], capture_output=True).returncode
    ):
        return f"a real window needs: apt install {PACKAGES}"
    return None


def agent_command():
    """The installed `tocsin-agent`. It is editable, so only a new pyproject.toml rebuilds it."""
    ENVIRONMENT.mkdir(exist_ok=True)
    stamp = ENVIRONMENT / "built-from"
    wanted = f"{ROOT}\n{(ROOT / 'agent/pyproject.toml').read_text()}"
    with (ENVIRONMENT / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != wanted:
            venv = [SYSTEM_PYTHON, "-m", "venv", "--system-site-packages", "--without-pip"]
            subprocess.run([*venv, ENVIRONMENT], check=True)
            pip = [sys.executable, "-m", "pip", "--python", ENVIRONMENT / "bin/python"]
            subprocess.run([*pip, "install", "--quiet", "--editable", ROOT / "agent"], check=True)
            stamp.write_text(wanted)
    return ENVIRONMENT / "bin/tocsin-agent"


@dataclass(frozen=True)
class Window:
    id: int
    x: int
    y: int
    width: int
    height: int


@dataclass
class RunningAgent:
    process: subprocess.Popen
    state_dir: Path
    log_file: Path

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def hardware_uuid(self):
        return StateFolder(self.state_dir).load().hardware_uuid

    def stop(self):
        """Ends the agent and all that it started."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Desktop:
    def __init__(self, folder):
        self._folder = folder
        self._agents = []
        self._toasts_awaited = 0
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        size = "{}x{}x24".format(*SCREEN)
        self._xvfb = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        with self._xvfb.stdout:
            number = self._xvfb.stdout.readline().strip()
        assert number, "Xvfb did not start"
        # Nothing of the developer's own session: its locked screen is not this screen.
        no_bus = f"unix:path={folder}/no-bus"
        self.environment = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "DISPLAY": f":{number}",
            "DBUS_SESSION_BUS_ADDRESS": no_bus,
            "DBUS_SYSTEM_BUS_ADDRESS": no_bus,
            "NO_AT_BRIDGE": "1",
            # Xvfb has no GPU, and emulating one is slow.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }

    def start_agent(self, url, enroll_secret, name="agent", **environment):
        """`GTK_THEME="Adwaita:dark"` gives the dark look."""
        state_dir, log_file = self._folder / name, self._folder / f"{name}.log"
        with log_file.open("w") as log:
            process = subprocess.Popen(
                [agent_command(), "--url", url, "--state-dir", state_dir, "--interval", "0.2"],
                env={**self.environment, "TOCSIN_ENROLL_SECRET": enroll_secret, **environment},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        agent = RunningAgent(process, state_dir, log_file)
        self._agents.append(agent)
        self.wait_for(lambda: "Enrolled" in agent.log, "the agent to enrol")
        return agent

    def toasts(self):
        """The toast windows that are visible now."""
        found = self._run(
            *("xdotool", "search", "--onlyvisible", "--name", "^Tocsin$"),
            *("getwindowgeometry", "--shell", "%@"),
            check=False,
        )
        numbers = [int(line.partition("=")[2]) for line in found.split()]
        return [Window(*numbers[start : start + 5]) for start in range(0, len(numbers), 6)]

    def wait_for_toast(self):
        """The next toast's window, once the agent has seen it drawn."""
        self._toasts_awaited += 1

        def drawn():
            displayed = sum(agent.log.count("exit 0.") for agent in self._agents)
            return displayed >= self._toasts_awaited and self.toasts()

        return self.wait_for(drawn, "a toast")[0]

    def wait_until_closed(self):
        self.wait_for(lambda: not self.toasts(), "the toast to close")

    def click(self, window, x, y):
        """A real click in the window. Negative numbers count from its right and bottom."""
        x, y = window.x + x % window.width, window.y + y % window.height
        self._run("xdotool", "mousemove", x, y, "sleep", "0.1", "click", "1")

    def press(self, window, *keys):
        self._run("xdotool", "windowfocus", "--sync", window.id, "key", *keys)

    def wait_for(self, condition, what, timeout=45):
        def explain():
            logs = "\n".join(agent.log for agent in self._agents)
            return f"Gave up waiting for {what}. Agent:\n{logs}"

        return wait_for(condition, timeout, explain)

    def close(self):
        for agent in self._agents:
            agent.stop()
        self._xvfb.terminate()
        self._xvfb.wait()

    def _run(self, *command, check=True):
        return subprocess.run(
            [str(word) for word in command],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=20,
            check=check,
        ).stdout


@pytest.fixture
def desktop(tmp_path):
    if reason := why_no_desktop():
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with closing(Desktop(tmp_path / "desktop")) as started:
        yield started
