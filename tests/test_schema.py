from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from models import schema
from models.tables import SQLModel


def test_the_migrations_build_the_tables_that_the_code_describes(database_url):
    schema.migrate(database_url)

    with schema.schema_transaction(database_url) as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    assert schema.stored_version(database_url) == schema.known_versions()[0]
