import os

import pytest

from tests.cli.conftest import Shell


@pytest.fixture(autouse=True)
def no_settings_of_the_developer(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("TOCSIN_", "TEMPORAL_")):
            monkeypatch.delenv(name)


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)
