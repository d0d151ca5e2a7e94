"""Starting at login. The entry names the state folder only: the secret stays in there."""

import os
import plistlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tocsin_agent.errors import AgentError

NAME = "tocsin-agent"


def systemd_unit(command: list[str]) -> str:
    # systemd expands $ in the arguments, but not in the program's own path.
    words = [command[0], *(word.replace("$", "$$") for word in command[1:])]
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n"})
    line = " ".join(f'"{word.translate(escapes)}"' for word in words)
    return f"""\
[Unit]
Description=Tocsin toasts
After=graphical-session.target
PartOf=graphical-session.target

[Service]
ExecStart={line}
Restart=on-failure
RestartSec=30

[Install]
WantedBy=graphical-session.target
"""


def launchd_plist(command: list[str], log: Path) -> bytes:
    return plistlib.dumps(
        {
            "Label": NAME,
            "ProgramArguments": command,
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "LimitLoadToSessionType": "Aqua",
            "StandardErrorPath": str(log),
        }
    )


def _command(folder: Path, interval: float, python: str = sys.executable) -> list[str]:
    options = ["--state-dir", str(folder), "--interval", f"{interval:g}"]
    return [python, "-P", "-m", "tocsin_agent", "run", *options]


def _run(*command: str) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise AgentError(f"`{' '.join(command)}` could not be run: {error}") from None
    if done.returncode:
        raise AgentError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")


if sys.platform == "win32":
    import winreg

    RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"

    def install(folder: Path, interval: float) -> None:
        command = _command(folder, interval, str(Path(sys.executable).with_name("pythonw.exe")))
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
        subprocess.Popen(command, creationflags=subprocess.DETACHED_PROCESS)

    def uninstall() -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.DeleteValue(key, NAME)

    def is_installed() -> bool:
        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, NAME))
        return False

elif sys.platform == "darwin":

    def _entry() -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{NAME}.plist"

    def _stop() -> None:
        with suppress(AgentError):  # It fails when the agent is not loaded.
            _run("launchctl", "bootout", f"gui/{os.getuid()}/{NAME}")

    def install(folder: Path, interval: float) -> None:
        _stop()
        _entry().parent.mkdir(parents=True, exist_ok=True)
        _entry().write_bytes(launchd_plist(_command(folder, interval), folder / "agent.log"))
        _run("launchctl", "bootstrap", f"gui/{os.getuid()}", str(_entry()))

    def uninstall() -> None:
        _stop()
        _entry().unlink()

    def is_installed() -> bool:
        return _entry().exists()

else:

    def _entry() -> Path:
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return settings / "systemd" / "user" / f"{NAME}.service"

    def install(folder: Path, interval: float) -> None:
        _run("systemctl", "--user", "daemon-reload")  # Without systemd, fail before any change.
        _entry().parent.mkdir(parents=True, exist_ok=True)
        _entry().write_text(systemd_unit(_command(folder, interval)))
        _run("systemctl", "--user", "enable", _entry().name)
        _run("systemctl", "--user", "restart", _entry().name)

    def uninstall() -> None:
        _run("systemctl", "--user", "disable", "--now", _entry().name)
        _entry().unlink()
        with suppress(AgentError):
            _run("systemctl", "--user", "daemon-reload")

    def is_installed() -> bool:
        return _entry().exists()
