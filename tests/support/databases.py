"""A database for each test. One whose schema a test has left alone is emptied and used again."""

from uuid import uuid4

import psycopg
import pytest

from models import schema

# If no row of these has been written, the schema, the settings and the statistics are as they were.
_CATALOGS = (
    *("pg_class", "pg_attribute", "pg_trigger", "pg_proc", "pg_constraint", "pg_statistic"),
    *("pg_db_role_setting", "pg_database WHERE datname = current_database()", "alembic_version"),
)
_SHAPE = " UNION ALL ".join(f"SELECT count(*), sum(xmin::text::bigint) FROM {c}" for c in _CATALOGS)
_TABLES = """
    SELECT oid::regclass::text, pg_relation_size(oid) FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> 'alembic_version'
"""
_RESTART = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
# Past this, the dead rows would change the plans of the next test.
_MOST_BYTES = 1_000_000


class Databases:
    def __init__(self, postgres):
        self._server, _, self._migrated = postgres.url.rpartition("/")
        self._admin = psycopg.connect(f"{self._server}/postgres", autocommit=True)
        self._kept = self._shape = None

    def create(self, template):
        name = f"test_{uuid4().hex}"
        self._admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{self._server}/{name}"

    def drop(self, url):
        self._admin.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def take(self):
        if self._kept is None:
            self._kept = self.create(self._migrated)
            with psycopg.connect(self._kept) as db:
                self._shape = db.execute(_SHAPE).fetchall()
        return self._kept

    def give_back(self):
        url, self._kept = self._kept, None
        if self._is_unused(url) and self._empty(url):
            self._kept = url
        else:
            self.drop(url)

    def close(self):
        self._admin.close()

    def _is_unused(self, url):
        query = """
            SELECT datallowconn AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE datid = d.oid)
            FROM pg_database d WHERE datname = %s
        """
        return self._admin.execute(query, [url.rpartition("/")[2]]).fetchone()[0]

    def _empty(self, url):
        with psycopg.connect(url, autocommit=True) as db:
            sizes = dict(db.execute(_TABLES))
            if db.execute(_SHAPE).fetchall() != self._shape or sum(sizes.values()) > _MOST_BYTES:
                return False
            deletes = (f"DELETE FROM {table}" for table, size in sizes.items() if size)
            # With no triggers, and so with no foreign keys.
            db.execute("; ".join(["SET session_replication_role = replica", *deletes, _RESTART]))
        return True


@pytest.fixture(scope="session")
def databases(postgres):
    schema.migrate(postgres.url)
    yield (made := Databases(postgres))
    made.close()


@pytest.fixture
def database_url(databases):
    yield databases.take()
    databases.give_back()


@pytest.fixture
def empty_database(databases):
    yield (url := databases.create("template0"))
    databases.drop(url)
