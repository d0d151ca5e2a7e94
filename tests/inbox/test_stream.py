import asyncio
import json
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import pytest

from api import live
from api.server import SHUTDOWN_SECONDS, serving
from tests.support.waiting import eventually

LISTENERS = """
    FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%%'
"""


class Heard:
    def __init__(self, response):
        self.response, self.counts, self.comments = response, [], 0
        self.reading = asyncio.create_task(self._read(response))

    async def _read(self, response):
        async for line in response.aiter_lines():
            self.comments += line.startswith(":")
            if line.startswith("data:"):
                self.counts.append(json.loads(line[5:])["unread"])

    async def reaches(self, unread):
        await eventually(lambda: self.counts[-1:] == [unread])

    async def ends(self, seconds=20):
        await asyncio.wait_for(self.reading, seconds)


@pytest.fixture
async def listen():
    client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_connections=None))
    async with client, AsyncExitStack() as streams:

        async def open_(stack, user="ada", url=None):
            token = (await stack.call("POST", f"/v1/users/{user}/tokens"))["token"]
            response = await streams.enter_async_context(
                client.stream(
                    "GET",
                    f"{url or stack.url}/v1/users/me/inbox/stream",
                    headers={"Authorization": f"Bearer {token}"},
                )
            )
            assert response.headers["content-type"].startswith("text/event-stream")
            heard = Heard(response)
            streams.callback(heard.reading.cancel)
            await eventually(lambda: heard.counts)
            return heard

        yield open_


@asynccontextmanager
async def another_server(stack):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with serving(stack.services, listener):
            yield url


async def test_every_change_reaches_streams_on_every_process(forum, make_stack, listen):
    await forum.add_user("bo")
    other = await make_stack(worker=False)
    tabs, bystander = [await listen(forum), await listen(other)], await listen(forum, "bo")

    async def all_reach(unread):
        for tab in tabs:
            await tab.reaches(unread)

    events = await asyncio.gather(*(forum.notify() for _ in range(5)))
    await all_reach(5)
    await forum.withdraw(events[0])
    await all_reach(4)
    await other.mark((await forum.inbox())["items"][0])
    await all_reach(3)
    await forum.call("POST", "/v1/users/ada/inbox/read-all")
    await all_reach(0)
    assert bystander.counts == [0]


async def test_streams_catch_up_after_the_listening_connection_is_killed(forum, listen):
    await forum.notify()
    [item] = await forum.wait_for_inbox()
    heard = await listen(forum)
    await eventually(lambda: forum.sql(f"SELECT pid {LISTENERS}"))

    assert await forum.sql(f"SELECT pg_terminate_backend(pid, 5000) {LISTENERS}") == [(True,)]
    await forum.mark(item)

    await heard.reaches(0)
    await forum.mark(item, "unread")
    await heard.reaches(1)


@pytest.mark.settings(database_connections=2)
async def test_many_streams_share_the_connections_and_a_burst_is_one_event(stack, listen):
    await stack.add_type(email=False)
    users = await stack.add_users(30)
    streams = await asyncio.gather(*(listen(stack, user) for user in users))

    await stack.notify(to=users)
    for heard in streams:
        await heard.reaches(1)
    assert await stack.sql(f"SELECT count(*) {LISTENERS}") == [(1,)]

    heard, before = streams[0], len(streams[0].counts)
    await stack.sql(
        """
        WITH changed AS (UPDATE receipts SET read_at = now())
        SELECT pg_notify('tocsin_inbox', json_build_object('users', ARRAY['u0', n::text])::text)
        FROM generate_series(1, 200) n
        """
    )
    await heard.reaches(0)
    await stack.notify(to=users[:1])
    await heard.reaches(1)
    assert len(heard.counts) - before <= 4


@pytest.mark.settings(worker=False)
async def test_a_quiet_stream_is_kept_alive_and_forgotten_when_its_reader_leaves(
    forum, listen, monkeypatch
):
    monkeypatch.setattr(live, "QUIET_SECONDS", 0.02)
    heard = await listen(forum)
    await eventually(lambda: heard.comments > 1)
    assert heard.counts == [0]

    def following():
        return [task for task in asyncio.all_tasks() if "StreamingResponse" in task.get_name()]

    assert following()
    await heard.response.aclose()
    await eventually(lambda: not following())


@pytest.mark.settings(worker=False)
async def test_a_stream_ends_with_its_user_its_token_or_its_server(forum, make_stack, listen):
    brief = await make_stack(worker=False, user_token_seconds=3)
    expiring, lasting = await listen(brief, url=forum.url), await listen(forum)

    async with asyncio.timeout(SHUTDOWN_SECONDS - 1), another_server(forum) as url:
        stopped = await listen(forum, url=url)
    await stopped.ends()
    await expiring.ends()

    assert not lasting.reading.done()
    await forum.call("DELETE", "/v1/users/ada")
    await forum.add_user()
    await lasting.ends()
