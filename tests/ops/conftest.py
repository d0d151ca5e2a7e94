import os
from uuid import uuid4

import psycopg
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


@pytest.fixture
def empty_database(postgres):
    server, name = postgres.url.rpartition("/")[0], f"empty_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE template0")
        yield f"{server}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
