"""The real child process, as far as it gets without a web view."""

import socket
import sys
from contextlib import closing

import pytest
from tocsin_agent import locks
from tocsin_agent.launcher import Launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="stands in for Linux programs")


@pytest.fixture
def show(server, folder, programs, monkeypatch):
    monkeypatch.setenv("DISPLAY", "unused")
    server.token = "the-token"

    def launch(url=None, **options):
        with closing(Launcher(server.url, folder.toast_lock, **options)) as launcher:
            return launcher.show(url or server.page_url())

    return launch


def test_no_display_is_exit_42(show, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    assert show().exit_code == 42


@pytest.mark.parametrize(
    ("program", "answer"),
    [("loginctl", "LockedHint=yes"), ("loginctl", "Active=no"), ("busctl", "b true")],
)
def test_a_locked_screen_is_exit_41(show, programs, program, answer):
    programs(program, f"echo {answer}")
    assert show().exit_code == 41


def test_another_toast_is_exit_50(show, folder):
    with locks.hold(folder.toast_lock):
        assert show().exit_code == 50


def test_a_refused_page_is_exit_31(show, server):
    outcome = show(f"{server.url}/device/stale/notifications/1")
    assert (outcome.exit_code, "HTTP 404" in outcome.output) == (31, True)


def test_an_unreachable_page_is_exit_30(show):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert show(f"http://127.0.0.1:{deaf.getsockname()[1]}/page").exit_code == 30


def test_no_web_view_is_exit_100_with_the_remedy(show, programs):
    programs("loginctl", "echo Active=yes LockedHint=no")
    programs("busctl", "echo b false")
    outcome = show()
    assert (outcome.exit_code, "gir1.2-webkit2-4.1" in outcome.output) == (100, True)


@pytest.mark.parametrize(
    ("script", "timeout", "cause"), [("exit 3", 30, "status 3"), ("read a; read b", 0.1, "hung")]
)
def test_a_window_that_crashes_or_hangs_is_exit_70(show, script, timeout, cause):
    outcome = show(command=["/bin/sh", "-c", script], timeout=timeout)
    assert (outcome.exit_code, cause in outcome.output) == (70, True)


def test_the_child_has_no_secret_in_its_arguments_or_environment(show, tmp_path, monkeypatch):
    monkeypatch.setenv("TOCSIN_ENROLL_SECRET", "the-secret")
    show(command=["/bin/sh", "-c", f'{{ echo "$@"; export -p; }} > {tmp_path}/seen', "sh"])
    seen = (tmp_path / "seen").read_text()
    assert "DISPLAY" in seen
    assert "the-secret" not in seen
    assert "the-token" not in seen
