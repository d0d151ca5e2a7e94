import os
from pathlib import Path

import pytest
from tocsin_agent.state import StateFolder

from tests.agent.fake_server import FakeServer
from tests.support.desktop import desktop  # noqa: F401


@pytest.fixture
def server():
    with FakeServer() as fake:
        yield fake


@pytest.fixture
def folder(tmp_path):
    created = StateFolder(tmp_path / "my state")
    created.create()
    return created


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A session with no display, whose only programs are the stand-ins that a test adds."""
    path = tmp_path / "bin"
    path.mkdir()
    for name in list(os.environ):
        if name.startswith(("TOCSIN_", "XDG_")) or name.endswith("DISPLAY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(path))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "agent"))

    def add(name, script):
        (path / name).write_text(f"#!/bin/sh\n{script}\n")
        (path / name).chmod(0o700)

    return add
