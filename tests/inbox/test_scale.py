"""The work that PostgreSQL does for an inbox, counted in rows so that load cannot change it."""

from datetime import UTC, datetime

import pytest

from models.db import Db
from models.people import inbox, inbox_marks
from models.people.inbox import Among, Filter
from tests.inbox.crowds import fill

pytestmark = pytest.mark.settings(worker=False)


def rows_handled(node):
    removed = sum(count for name, count in node.items() if name.startswith("Rows Removed"))
    own = max(node["Actual Rows"] + removed, 1) * node["Actual Loops"]
    return own + sum(map(rows_handled, node.get("Plans", [])))


class Metered(Db):
    """Runs each query under EXPLAIN ANALYZE first, and undoes that run."""

    rows = 0

    async def _meter(self, query, params):
        async with self.connection.transaction(force_rollback=True):
            [plan] = (await super().values(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}", **params))[0]
        self.rows += rows_handled(plan["Plan"])

    async def tuples(self, query, **params):
        await self._meter(query, params)
        return await super().tuples(query, **params)

    async def values(self, query, **params):
        await self._meter(query, params)
        return await super().values(query, **params)

    async def all(self, row_type, query, **params):
        await self._meter(query, params)
        return await super().all(row_type, query, **params)

    async def run(self, query, **params):
        await self._meter(query, params)
        return await super().run(query, **params)


async def work(db, call, *arguments):
    metered = Metered(db.connection)
    async with db.connection.transaction(force_rollback=True):
        await call(metered, *arguments)
    return metered.rows


@pytest.mark.parametrize("apart", [1, 0], ids=["one after another", "at one instant"])
async def test_a_group_costs_a_few_rows_for_each_event(forum, apart):
    size = 1000
    async with forum.services.database.connect() as db:
        await db.run("ALTER TABLE receipts SET (autovacuum_enabled = off)")
        await fill(db, "ada", 3)
        await db.run("ANALYZE")
        await fill(db, "ada", size, "thread", apart)
        page = await forum.inbox(limit=2)
        assert ([item["count"] for item in page["items"]], page["unread"]) == ([size, 1], 4)
        assert len((await forum.inbox(cursor=page["next"]))["items"]) == 2

        group, now = page["items"][0]["id"], datetime.now(UTC)
        for statistics in ("stale", "fresh"):
            for call, *arguments in [
                (inbox.list_page, "ada", None, 51),
                (inbox.unread, "ada"),
                (inbox.unread_by_handle, ["ada"]),
                (inbox_marks.mark, "ada", group, "read", now),
                (inbox_marks.mark, "ada", None, "read", now),
            ]:
                assert await work(db, call, *arguments) < 40 * size, (statistics, call.__name__)
            await db.run("VACUUM ANALYZE")


async def test_a_page_of_an_ordinary_inbox_costs_the_same_at_any_depth(forum):
    async with forum.services.database.connect() as db:
        await fill(db, "ada", 5000)
        await db.run("ANALYZE")
        deep = await db.value("SELECT notification_id FROM receipts ORDER BY inbox_at OFFSET 100")

        for cursor in (None, deep):
            assert await work(db, inbox.list_page, "ada", cursor, 51) < 1500


async def test_what_is_rare_in_a_large_inbox_is_found_without_reading_the_rest(forum):
    await forum.add_type("rare")
    async with forum.services.database.connect() as db:
        await fill(db, "ada", 5000)
        await db.run("UPDATE receipts SET read_at = now()")
        await fill(db, "ada", 5, apart=10**7, key="rare")
        await db.run("UPDATE receipts SET archived_at = now() WHERE read_at IS NULL")
        await fill(db, "ada", 5, "thread", apart=10**8, key="rare")
        await db.run("ANALYZE")

        for only in (Filter(unread=True), Filter(archived=True), Filter(Among(["rare"]))):
            assert await inbox.list_page(db, "ada", None, 51, only)
            assert await work(db, inbox.list_page, "ada", None, 51, only) < 500, only

        await db.run("UPDATE receipts SET read_at = NULL")
        await db.run("ANALYZE")
        group = ("ada", None, "read", datetime.now(UTC), None, Among(group="thread"))
        assert await work(db, inbox_marks.mark, *group) < 500


async def test_a_filter_reads_no_row_of_an_inbox_that_has_nothing_for_it(forum):
    await forum.add_type("other")
    await forum.add_type("third")
    async with forum.services.database.connect() as db:
        await fill(db, "ada", 1000)
        # They are common elsewhere, so to start from their events would be no better.
        await fill(db, "bo", 1000, key="other", tenant="acme")
        await db.run("ANALYZE receipts, notifications")

        for among in (Among(["other"]), Among(["other", "third"]), Among(tenant="acme")):
            assert await inbox.list_page(db, "bo", None, 51, Filter(among))
            assert await work(db, inbox.list_page, "ada", None, 51, Filter(among)) < 100, among
            assert await work(db, inbox.unread, "ada", among) < 100, among
