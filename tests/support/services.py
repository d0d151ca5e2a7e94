"""Real servers, started once for each test process."""

import hashlib
import hmac
import os
import shutil
from base64 import b64encode

import psycopg
import pytest

from tocsin.local.postgres import LocalPostgres
from tocsin.local.temporal import LocalTemporal

# Each test has queues of its own, and the server would go on reporting on all of them.
NO_METRICS_BY_QUEUE = {
    f"metrics.breakdownBy{label}": False for label in ("TaskQueue", "Partition", "BuildID")
}


def _hash_the_password_once(url):
    """Each connection would hash it 4,096 times, which adds nothing to a random password.

    PostgreSQL 15 has no setting for this, so the secret is written out as in RFC 5803.
    """
    with psycopg.connect(url, autocommit=True) as db:
        salt = os.urandom(16)
        salted = hashlib.pbkdf2_hmac("sha256", db.info.password.encode(), salt, iterations=1)
        stored = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
        parts = salt, stored, hmac.digest(salted, b"Server Key", "sha256")
        secret = "SCRAM-SHA-256$1:{}${}:{}".format(*(b64encode(part).decode() for part in parts))
        db.execute(f"ALTER ROLE CURRENT_USER PASSWORD '{secret}'")


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with LocalPostgres(tmp_path_factory.mktemp("postgres"), durable=False) as server:
        _hash_the_password_once(server.url)
        yield server
    shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def temporal():
    with LocalTemporal(None, ui_port=None, dynamic_settings=NO_METRICS_BY_QUEUE) as server:
        yield server
