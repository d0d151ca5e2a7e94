"""Runs the script that orbit is given, with stand-ins for the programs of macOS."""

import os
import subprocess

import pytest

from channels.wrapper import script_for

URL = "https://example.org/it's $(here)/device/secret-token/notifications/1"
STAND_INS = {
    "plutil": 'test "$2" = FleetDesktopCapabilities.notify && grep -q notify "$6"',
    "stat": 'test "$3" = /dev/console && echo "$CONSOLE"',
    "id": "echo 501",
    "ioreg": """echo '  "model" = <"Mac14,2">'; echo '  "IOPlatformSerialNumber" = "C02AB"'""",
    "launchctl": 'echo "launchctl $1 $2" >> "$CALLS"; shift 2; exec "$@"',
    "sudo": 'echo "sudo $1 $2" >> "$CALLS"; shift 2; exec "$@"',
}


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o700)


@pytest.fixture
def run(tmp_path):
    def run(installed=True, capabilities="notify", console="ada", exit_code=0, serial=""):
        contents, calls = tmp_path / "Fleet Desktop.app/Contents", tmp_path / "calls"
        calls.touch()
        for name, script in STAND_INS.items():
            program(tmp_path / "bin" / name, script)
        if installed:
            binary = f'printf "%s\\n" "$@" >> "$CALLS"; exit {exit_code}'
            program(contents / "MacOS/FleetDesktop", binary)
            (contents / "Info.plist").write_text(capabilities)
        path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-c", script_for(URL, serial).replace("/Applications", str(tmp_path))],
            env={"PATH": path, "CONSOLE": console, "CALLS": str(calls)},
            capture_output=True,
            text=True,
        )
        assert "secret-token" not in done.stdout + done.stderr
        return done.returncode, calls.read_text().splitlines()

    return run


@pytest.mark.parametrize(("exit_code", "serial"), [(0, ""), (41, "C02AB"), (0, "it's odd")])
def test_the_app_runs_as_the_console_user_and_its_code_is_the_scripts(run, exit_code, serial):
    calls = ["launchctl asuser 501", "sudo -u ada", "notify", "--url", URL]
    assert run(exit_code=exit_code, serial=serial) == (exit_code, calls)


@pytest.mark.parametrize(
    ("mac", "exit_code"),
    [
        ({"serial": "C02XY"}, 102),
        ({"installed": False}, 100),
        ({"capabilities": "none"}, 101),
        *(({"console": user}, 40) for user in ("root", "loginwindow", "_mbsetupuser", "")),
    ],
)
def test_nothing_runs_on_a_mac_that_cannot_show_a_toast(run, mac, exit_code):
    assert run(**mac) == (exit_code, [])
