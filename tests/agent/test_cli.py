import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from tocsin_agent.autostart import launchd_plist, systemd_unit
from tocsin_agent.cli import main

from tests.agent.fake_server import SECRET

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="stands in for systemd")


@pytest.fixture
def cli(folder, programs, capsys):
    def call(*arguments):
        code = main([*map(str, arguments), "--state-dir", str(folder.path)])
        return code, "".join(capsys.readouterr())

    return call


def test_once_enrolled_it_runs_without_arguments_and_only_once(cli, server, folder):
    def run_until(word, *arguments):
        command = [sys.executable, "-m", "tocsin_agent", "--state-dir", folder.path, *arguments]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as agent:
            try:
                line = next(line for line in agent.stderr if word in line)
                assert "Another tocsin-agent" in cli()[1]
                assert cli("status")[0] == 0
            finally:
                agent.terminate()
        assert agent.returncode == 0
        return line

    line = run_until("Enrolled", "--url", server.url, "--enroll-secret", SECRET)
    assert f"hardware uuid {server.enrolled[0]}" in line
    execution = server.queue(notification_url=None)
    run_until(execution)
    code, said = cli("status")
    assert (code, server.enrolled[0] in said, "exit 2" in said) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give --url"),
        (["status"], "Not enrolled"),
        (["--url", "URL"], "needs --enroll-secret"),
        (["--url", "URL", "--enroll-secret", "wrong"], "refused the enrol secret"),
        (["install", "--url", "URL", "--enroll-secret", "wrong"], "refused the enrol secret"),
        (["--url", "URL", "--enroll-secret-file", "missing.txt"], "missing.txt"),
    ],
)
def test_a_mistake_is_named(cli, server, arguments, cause):
    code, said = cli(*(server.url if word == "URL" else word for word in arguments))
    assert (code, cause in said) == (1, True)


def test_damaged_state_is_named(cli, folder):
    folder.file.write_text("[]")
    assert "is damaged" in cli("status")[1]


@on_linux
def test_install_enrols_and_keeps_the_secret_out_of_the_unit(cli, server, programs, tmp_path):
    programs("systemctl", f'echo "$@" >> {tmp_path}/calls')
    secret_file = tmp_path / "secret.txt"
    secret_file.write_text(f"{SECRET}\r\n", encoding="utf-8-sig")
    unit = tmp_path / ".config/systemd/user/tocsin-agent.service"

    assert cli("install", "--url", server.url, "--enroll-secret-file", secret_file)[0] == 0
    assert len(server.enrolled) == 1
    assert f'"--state-dir" "{tmp_path}/my state"' in unit.read_text()
    assert SECRET not in unit.read_text()
    assert "--user enable tocsin-agent.service" in (tmp_path / "calls").read_text()

    assert cli("uninstall")[0] == cli("uninstall")[0] == 0
    assert not unit.exists()


@on_linux
def test_a_saved_secret_is_not_offered_to_another_server(cli, server, programs, monkeypatch):
    programs("systemctl", "true")
    with monkeypatch.context() as environment:
        environment.setenv("TOCSIN_URL", server.url)
        environment.setenv("TOCSIN_ENROLL_SECRET", SECRET)
        assert cli("install")[0] == 0
    assert "needs --enroll-secret" in cli("--url", f"{server.url}/other")[1]


@on_linux
def test_without_systemd_install_says_so_and_leaves_no_unit(cli, server, tmp_path):
    code, said = cli("install", "--url", server.url, "--enroll-secret", SECRET)
    assert (code, "systemctl" in said) == (1, True)
    assert not (tmp_path / ".config").exists()


def test_awkward_paths_stay_whole_in_login_entries():
    command = ["/my apps/python", '/a "b"\\100% $HOME & <c>']
    assert r'ExecStart="/my apps/python" "/a \"b\"\\100%% $$HOME & <c>"' in systemd_unit(command)
    assert plistlib.loads(launchd_plist(command, Path("/log")))["ProgramArguments"] == command
