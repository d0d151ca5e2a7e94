"""Runs the script that orbit is given, with stand-ins for the programs of macOS."""

import subprocess

import pytest

from channels.wrapper import script_for
from tests.support.mac import make_mac

URL = "https://example.org/it's $(here)/device/secret-token/notifications/1"


@pytest.fixture
def run(tmp_path):
    def run(installed=True, capabilities="notify", console="ada", exit_code=0, serial=""):
        app = f'printf "%s\\n" "$@" >> "$CALLS"; exit {exit_code}' if installed else None
        done = subprocess.run(
            ["bash", "-c", script_for(URL, serial).replace("/Applications", str(tmp_path))],
            env=make_mac(tmp_path, app, capabilities, console),
            capture_output=True,
            text=True,
        )
        assert "secret-token" not in done.stdout + done.stderr
        return done.returncode, (tmp_path / "calls").read_text().splitlines()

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
