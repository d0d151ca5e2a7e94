"""An access check that is slow, hangs or fails: whom it holds up, and who is told."""

import asyncio
import json
from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from activities import access_share
from activities.access_share import PROBES, AccessShare
from activities.access_watch import AccessWatch
from channels.access import Postponed
from channels.http_calls import Unreachable
from rules.runs import Queue
from tests.ops.test_metrics import scrape
from tests.support.waiting import eventually
from worker import QUEUES

SLOTS = QUEUES[Queue.INBOX].steps_at_once


async def test_a_check_that_hangs_leaves_slots_to_other_types_and_loses_nothing(forum, access):
    for key in ("one", "two"):
        await forum.add_type(key, access_url=access.url, email=False)
    access.open.clear()
    events = [await forum.notify(key) for key in ("one", "two") for _ in range(SLOTS // 2 + 1)]
    await eventually(lambda: len(access.requests) >= 2)

    await forum.wait_for_decision(await forum.notify(), "inbox", "added", "type_default")

    # Had a request timed out to make room, its event would say so.
    waits = {entry for event in events for entry in await forum.timeline(event)}
    assert waits <= {(None, "waiting", "access_check_busy")}
    # Each type has one request out, whatever number of its events wait.
    assert len(access.requests) <= 4
    access.open.set()
    await forum.skip(timedelta(minutes=1))
    pages = await asyncio.gather(*(forum.inbox(limit=50) for _ in range(SLOTS + 1)))
    shown = {sum(not item["unavailable"] for item in page["items"]) for page in pages}
    assert shown == {len(events) + 1}


async def test_a_failing_check_shows_everywhere_until_it_answers(forum, access, shell, monkeypatch):
    monkeypatch.setattr("api.metrics.FRESH_SECONDS", 0)
    await forum.add_type(access_url=f"{access.url}?key=hunter2", email=False)
    await forum.add_type("delayed", route=[{"channel": "email", "after": "P1D"}])
    await forum.notify("delayed")
    failing, unrouted = ("tocsin_access_check_failing", "comment"), ("tocsin_events_unrouted",)

    async def gauges_are(*expected):
        async def look():
            found = await scrape(forum)
            assert (found.get(failing), found[unrouted]) == expected
            return found

        return await eventually(look)

    access.status = 500
    with capture_logs() as log:
        for _ in range(3):
            await forum.notify()
        await forum.settle()
        found = await gauges_are(1, 3)
        report = (await shell.run("doctor --json", **forum.environment())).stdout

        await forum.skip(timedelta(seconds=11))
        await gauges_are(1, 3)
        access.status = 200
        await forum.skip(timedelta(seconds=11))
        await gauges_are(None, 0)
        await eventually(lambda: "answers again" in str(log))

    assert found["tocsin_event_oldest_unrouted_seconds",] > 0
    [finding] = [check for check in json.loads(report)["checks"] if check["name"] == "Access check"]
    assert finding["status"] == "failed"
    assert "type comment" in finding["detail"]
    assert [(line["types"], line.get("cause")) for line in log if "types" in line] == [
        ("comment", "the reply's status was 500"),
        ("comment", None),
    ]
    assert "hunter2" not in f"{log}{report}"

    # With its event withdrawn nothing asks again, and the failure is forgotten.
    access.status = 500
    event = await forum.notify()
    await gauges_are(1, 1)
    await forum.withdraw(event)
    await forum.sql("UPDATE access_failures SET last_at = now() - interval '7 minutes'")
    await gauges_are(None, 0)


@pytest.fixture
async def share(monkeypatch):
    monkeypatch.setattr(access_share, "PROMPT_SECONDS", 0.05)
    share = AccessShare(16, AccessWatch(None))
    yield share
    await share.aclose()


async def crowd(share, url, request, count=20):
    """The steps that still wait, and how each of the others ended, once a moment has passed."""
    steps = [asyncio.create_task(share.ask(url, request)) for _ in range(count)]
    await asyncio.sleep(0)
    await asyncio.sleep(3 * access_share.PROMPT_SECONDS)
    return [s for s in steps if not s.done()], [s.exception() for s in steps if s.done()]


async def at_once():
    return set()


async def test_slow_checks_share_the_seats_and_a_prompt_one_needs_none(share):
    answer = asyncio.Event()

    crowds = [await crowd(share, url, answer.wait) for url in "abc"]

    assert [len(waiting) for waiting, _ in crowds] == [8, 3, 1]
    turns = [postponed.seconds for postponed in crowds[0][1]]
    assert max(turns) > 2 * min(turns)
    assert await crowd(share, "healthy", at_once, 100) == ([], [None] * 100)
    answer.set()
    await asyncio.gather(*(step for waiting, _ in crowds for step in waiting))
    answer.clear()
    assert len((await crowd(share, "c", answer.wait))[0]) == 8


async def test_no_step_waits_for_a_check_that_has_timed_out_and_all_go_once_it_answers(share):
    timeout, asked = asyncio.Event(), []

    async def hang():
        asked.append(1)
        await timeout.wait()
        raise Unreachable("no reply")

    [first], _ = await crowd(share, "a", hang, 1)
    timeout.set()
    await asyncio.gather(first, return_exceptions=True)
    timeout.clear()

    waiting, ended = await crowd(share, "a", hang)

    assert (waiting, {type(end) for end in ended}, len(asked)) == ([], {Postponed}, 1 + PROBES)
    timeout.set()
    await asyncio.sleep(0.01)
    assert await crowd(share, "a", at_once) == ([], [None] * 20)
