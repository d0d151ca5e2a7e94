"""A page of events whose template is slow leaves the server free for other requests."""

import asyncio

import pytest

from rules import content
from tests.inbox.crowds import fill
from tests.support.console import Console

pytestmark = pytest.mark.settings(worker=False)

LOOPS = "{% for a in range(100) %}{% for b in range(60) %}{{ b % 7 }}{% endfor %}{% endfor %}"


@pytest.mark.parametrize(("path", "count"), [("/v1/users/ada/inbox", 50), ("/console/events", 25)])
async def test_another_request_is_answered_while_a_page_is_worded(stack, monkeypatch, path, count):
    await stack.add_user()
    await stack.add_type(templates={"en": {"title": "Heavy", "body": LOOPS}})
    async with stack.services.database.connect() as db:
        await fill(db, "ada", count)
    worded, begun, render = [], asyncio.Event(), content.render

    def noting(source, variables, *rest):
        if source == LOOPS:
            worded.append(source)
            begun.set()
        return render(source, variables, *rest)

    monkeypatch.setattr(content, "render", noting)
    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        worded.clear()
        begun.clear()
        client = console if path.startswith("/console") else stack.api
        page = asyncio.create_task(client.get(stack.url + path))
        await begun.wait()

        assert await stack.get("/v1/users/ada/inbox/count") == {"unread": count}
        worded_by_then = len(worded)

        assert (await page).text.count("Heavy") >= count
    assert worded_by_then < len(worded) == count
