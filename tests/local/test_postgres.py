import socket
import stat

import psutil
import psycopg
import pytest

from tocsin.local.errors import StackError
from tocsin.local.postgres import LocalPostgres


def test_rows_survive_a_kill_in_a_private_folder_with_a_long_path(tmp_path):
    tmp_path.chmod(0o700)
    with LocalPostgres(tmp_path / ("long name é " * 12) / "db", durable=False) as server:
        with psycopg.connect(server.url) as db:
            db.execute("SET synchronous_commit = on")
            db.execute("CREATE TABLE kept AS SELECT lower('ÉLAN') AS word")
        children = psutil.Process(server.process.pid).children()

        server.kill()
        assert not server.answers()
        server.start()

        with psycopg.connect(server.url) as db:
            assert db.execute("SELECT word FROM kept").fetchall() == [("élan",)]
        assert not set(children) & set(psutil.Process(server.process.pid).children())
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700
    assert stat.S_IMODE((server.folder / "password").stat().st_mode) == 0o600


def test_a_wrong_password_is_refused(postgres):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(postgres.url, password="wrong")


def test_a_folder_stays_with_the_version_that_made_it(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "PG_VERSION").write_text("99\n")
    with pytest.raises(StackError, match="made by PostgreSQL 99"):
        LocalPostgres(tmp_path).start()


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(StackError, match=f"Port {port} is not free"):
            LocalPostgres(tmp_path, port).start()
