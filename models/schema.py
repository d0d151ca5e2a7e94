"""Brings a database up to this release's schema, and says which one it has."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, create_engine, text

_MIGRATIONS = Path(__file__).with_name("migrations")


@contextmanager
def schema_transaction(url: str) -> Iterator[Connection]:
    engine = create_engine(
        "postgresql+psycopg://",
        creator=lambda: psycopg.connect(url, connect_timeout=10),
        poolclass=NullPool,
    )
    with engine.begin() as connection:
        yield connection


def migrate(url: str, to: str = "head") -> None:
    """All or nothing, and safe to run from several machines at once."""
    with schema_transaction(url) as connection:
        connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('tocsin migrate'))"))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, to)


def stored_version(url: str) -> str | None:
    with schema_transaction(url) as connection:
        return MigrationContext.configure(connection).get_current_revision()


def known_versions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(str(_MIGRATIONS)).walk_revisions()]
