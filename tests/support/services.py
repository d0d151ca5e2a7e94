"""Real servers, started once for each test process."""

import shutil

import pytest

from tocsin.local.postgres import LocalPostgres
from tocsin.local.temporal import LocalTemporal


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with LocalPostgres(tmp_path_factory.mktemp("postgres"), durable=False) as server:
        yield server
    shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def temporal():
    with LocalTemporal(None, ui_port=None) as server:
        yield server
