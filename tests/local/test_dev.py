"""`tocsin dev` as a user gets it: from a wheel, outside the checkout."""

import json
import os
import socket
import stat
import subprocess
import sys
import sysconfig
import venv
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil
import pytest

from tests.local.processes import alive
from tests.support.waiting import wait_for
from tocsin.local import find_stack
from tocsin.local.errors import StackError
from tocsin.local.ports import free_port
from tocsin.local.programs import find_temporal
from tocsin.local.stack import LocalStack

ROOT = Path(__file__).parents[2]
GREETING = {"templates": {"en": {"title": "Hello {{ n }}", "body": "Hi"}}, "email": True}


def install_wheel(folder):
    """A new environment with only the wheel in it. A .pth file lends it our dependencies."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-twheel", f"-d{folder}"], cwd=ROOT, check=True
    )
    venv.create(folder / "env", symlinks=True)
    python = folder / "env" / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", *folder.glob("*.whl")], check=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python.with_name("temporal").symlink_to(find_temporal())
    return python.with_name("tocsin")


class Dev:
    """`tocsin dev`, run in a project that has its own `api` and `config` and stray settings."""

    def __init__(self, folder, cleanup):
        self.command = [install_wheel(folder), "dev", "--port", "0"]
        self.cleanup = cleanup
        self.project = folder / "my project"
        self.project.mkdir()
        for decoy in ("api.py", "config.py", "worker.py"):
            (self.project / decoy).write_text("raise SystemExit('imported the decoy')")
        self.info_file = self.project / ".tocsin" / "dev.json"
        nowhere = f"127.0.0.1:{free_port()}"
        self.options = {
            "cwd": self.project,
            "text": True,
            "env": {
                "PATH": os.environ["PATH"],
                "XDG_STATE_HOME": str(folder / "state"),
                "TOCSIN_DATABASE_URL": f"postgresql://{nowhere}/production",
                "TEMPORAL_ADDRESS": nowhere,
                "TEMPORAL_NAMESPACE": "production",
                "TOCSIN_EMAIL_FROM": "passed.through@example.com",
            },
        }

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, **self.options)
        self.cleanup.enter_context(self.process)
        self.cleanup.callback(self.process.kill)
        assert any("Tocsin is running" in line for line in self.process.stdout)
        return json.loads(self.info_file.read_text())

    def parts(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@pytest.fixture
def dev(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("TOCSIN_DATA_DIR", raising=False)
    monkeypatch.chdir(tmp_path)
    with ExitStack() as cleanup:
        yield Dev(tmp_path, cleanup)


def call(info, method, path, body):
    headers = {"Authorization": f"Bearer {info['api_key']}"}
    url = info["api_url"] + path
    response = httpx.request(method, url, json=body, headers=headers, timeout=30, trust_env=False)
    assert response.is_success, response.text
    return response.json()


def greet(info, n):
    call(info, "POST", "/v1/notifications", {"type": "greeting", "to": ["ada"], "data": {"n": n}})


def mail(info):
    items = httpx.get(f"{info['mailbox_url']}/api/messages", trust_env=False).json()["items"]
    return {item["subject"]: item for item in items}


def test_the_installed_stack_sends_email_and_comes_back_whole_after_a_kill(dev):
    info = dev.start()
    assert stat.S_IMODE(dev.info_file.stat().st_mode) == 0o600
    assert find_stack() == info
    assert info["api_key"] not in info["console_url"]
    with httpx.Client(follow_redirects=True, trust_env=False) as browser:
        assert "<h1>Overview</h1>" in browser.get(info["console_url"]).text
    offered = {channel["name"] for channel in call(info, "GET", "/v1/channels", None)["items"]}
    assert not offered & {"slack", "sms"}
    call(info, "PUT", "/v1/users/ada", {"email": "ada@example.com"})
    call(info, "PUT", "/v1/types/greeting", GREETING | {"default_mode": "immediate"})

    second = subprocess.run(dev.command, capture_output=True, **dev.options)
    assert second.returncode == 1
    assert "already running" in second.stderr

    (worker,) = [part for part in dev.parts() if part.cmdline()[-1:] == ["worker"]]
    worker.kill()
    greet(info, 1)
    first = wait_for(lambda: mail(info).get("Hello 1"))
    assert "passed.through@example.com" in first["sender"]

    orphans = dev.parts()
    dev.process.kill()
    dev.process.wait()
    assert find_stack() is None
    assert dev.start() == info
    assert alive(orphans) == []
    greet(info, 2)
    wait_for(lambda: mail(info).keys() == {"Hello 1", "Hello 2"})

    parts = dev.parts()
    dev.process.terminate()
    assert dev.process.wait(90) == 0
    assert alive(parts) == []
    assert not dev.info_file.exists()


def test_a_taken_port_is_refused_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(StackError, match=f"Port {port} is not free for the API"):
            LocalStack(tmp_path, port).start()
    assert not (tmp_path / "postgres").exists()
