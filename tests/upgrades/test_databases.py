"""A database that an earlier release filled must migrate, and then be used."""

from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from models import schema
from models.runs import owed
from models.runs.wakeups import wake
from models.tables import SQLModel
from rules.vault import Vault
from tests.support.busy import assert_all_that_waited_goes
from tests.support.dump import wait_until_dump_lacks
from tests.support.stack import SECRET

DUMPS = sorted((Path(__file__).parent / "databases").glob("*.sql"))


@pytest.mark.parametrize("dump", DUMPS, ids=lambda path: path.stem)
async def test_a_stored_database_migrates_and_all_that_waited_in_it_goes(
    dump, empty_database, hooks, make_stack
):
    with psycopg.connect(empty_database) as connection:
        connection.execute(dump.read_text().replace("http://hooks.invalid", hooks.url))
        # One that is encrypted still names the port that it was recorded with.
        query = "UPDATE public.webhook_endpoints SET url = %s WHERE starts_with(url, 'sealed:')"
        connection.execute(query, [Vault(SECRET).seal(hooks.url)])

    schema.migrate(empty_database)

    with schema.schema_transaction(empty_database) as connection:
        differences = compare_metadata(MigrationContext.configure(connection), SQLModel.metadata)
    assert not differences, "a migration was edited: if it is unreleased, run `make record-release`"
    hooks.status = 204
    stack = await make_stack(database_url=empty_database)
    typed = "SELECT bool_and(r.type IS NOT DISTINCT FROM n.type) FROM receipts r, notifications n"
    assert await stack.sql(f"{typed} WHERE n.id = r.notification_id") == [(True,)]
    async with stack.services.database.transaction() as db:
        runs = [run async for page in owed.pages(db) for run in page]
    async with stack.services.transaction() as db:
        await wake(db, runs)
    await assert_all_that_waited_goes(stack, hooks)
    # With the comma it is a column of its own. The audit log names the origin in a sentence.
    await wait_until_dump_lacks(stack, f"{hooks.url},", "whsec_")
    # What was there belongs to no tenant, and outlasts one's deletion.
    kept = await stack.items("/v1/notifications")
    await stack.call("PUT", "/v1/tenants/acme", {})
    await stack.call("DELETE", "/v1/tenants/acme")
    assert {event["tenant"] for event in kept} == {None}
    assert len(await stack.items("/v1/notifications")) == len(kept)
