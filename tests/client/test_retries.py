"""What is sent again, and what never is."""

import asyncio
import json
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest
from tocsin_client import ApiError, AsyncTocsin, NoAnswer, NotFound, Tocsin

from tests.support.flaky import LOSE_REPLY, Flaky, answer

pytestmark = pytest.mark.settings(worker=False)
BO = {"who": "Bo"}


async def stored(stack, table):
    return [str(id_) for (id_,) in await stack.sql(f"SELECT id FROM {table}")]


async def test_lost_reply_makes_one_event(forum):
    async with Flaky(forum.url, LOSE_REPLY) as proxy:
        with Tocsin(proxy.url, forum.key) as tocsin:
            sent = await asyncio.to_thread(tocsin.notify, "comment", iter(["ada"]), data=BO)
    assert len(proxy.arrivals) == 2
    assert await stored(forum, "notifications") == [sent.id]


@pytest.mark.settings(worker=False, enroll_secret="s" * 16)
async def test_lost_reply_makes_one_toast(forum):
    enrolment = {"enroll_secret": "s" * 16, "hardware_uuid": "u"}
    await forum.call("POST", "/api/fleet/orbit/enroll", enrolment)
    [host] = await forum.items("/v1/hosts")
    async with Flaky(forum.url, LOSE_REPLY) as proxy, AsyncTocsin(proxy.url, forum.key) as tocsin:
        sent = await tocsin.send_toast(host["id"], "message", {"title": "Restart"})
    assert len(proxy.arrivals) == 2
    toasts = await forum.items(f"/v1/hosts/{host['id']}/notifications")
    assert [toast["uuid"] for toast in toasts] == [sent.uuid]


async def test_failed_event_gives_the_key_that_repeats_it_safely(forum):
    async with (
        Flaky(forum.url, LOSE_REPLY) as proxy,
        AsyncTocsin(proxy.url, forum.key, retries=0) as tocsin,
    ):
        with pytest.raises(NoAnswer) as lost:
            await tocsin.notify("comment", "ada", data=BO)
        key = lost.value.idempotency_key
        sent = await tocsin.notify("comment", "ada", data=BO, idempotency_key=key)
    assert await stored(forum, "notifications") == [sent.id]


async def test_call_that_could_act_twice_is_repeated_only_if_it_was_turned_away(forum):
    async with (
        Flaky(forum.url, answer(502), answer(429, retry_after=1), LOSE_REPLY) as proxy,
        AsyncTocsin(proxy.url, forum.key) as tocsin,
    ):
        with pytest.raises(ApiError, match="502"):
            await tocsin.send_test_email("ada")
        with pytest.raises(NoAnswer) as lost:
            await tocsin.send_test_email("ada")
    assert lost.value.maybe_done
    _, turned_away, again = proxy.arrivals
    assert again - turned_away >= 1
    assert len(await stored(forum, "deliveries")) == 1


async def test_deletion_whose_reply_was_lost_is_a_success(forum):
    async with Flaky(forum.url, LOSE_REPLY) as proxy, AsyncTocsin(proxy.url, forum.key) as tocsin:
        await tocsin.delete_user("ada")
        with pytest.raises(NotFound):
            await tocsin.delete_user("ada")


async def test_refused_connection_is_tried_again_and_known_to_have_done_nothing():
    class Counting(httpx.AsyncHTTPTransport):
        attempts = 0

        async def handle_async_request(self, request):
            self.attempts += 1
            return await super().handle_async_request(request)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url, transport = f"http://127.0.0.1:{deaf.getsockname()[1]}", Counting()
        async with AsyncTocsin(url, "key", retries=1, transport=transport) as tocsin:
            with pytest.raises(NoAnswer) as lost:
                await tocsin.send_test_email("ada")
    assert (transport.attempts, lost.value.maybe_done) == (2, False)


def answered_by(response):
    transport = httpx.MockTransport(lambda _: response)
    return Tocsin("http://127.0.0.1", "key", transport=transport)


def test_long_retry_after_is_raised_and_not_slept():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    with pytest.raises(ApiError) as refused:
        answered_by(httpx.Response(503, headers={"Retry-After": later})).get_user("ada")
    assert 3500 < refused.value.retry_after <= 3600


@pytest.mark.parametrize(
    "response",
    [
        httpx.Response(200, html="<h1>Sign in</h1>"),
        httpx.Response(200, json={"hello": "world"}),
        httpx.Response(200, content=b"null"),
        httpx.Response(204),
        httpx.Response(301, headers={"Location": "/elsewhere"}),
    ],
)
def test_answer_of_another_server_is_never_a_result(response):
    with pytest.raises((NoAnswer, ApiError), match="is the URL that of Tocsin's API"):
        answered_by(response).notify("comment", "ada")


def test_fields_of_a_newer_server_are_passed_over():
    body = json.dumps({"id": "1", "workflow_url": "/1", "priority": {"new": True}})
    assert answered_by(httpx.Response(202, content=body)).notify("comment", "ada").id == "1"


def test_large_event_is_waited_for_and_repeated_with_the_same_bytes(tmp_path):
    file, requests = tmp_path / "report.pdf", []
    file.write_bytes(b"%PDF" * 40_000)

    def lose_the_first(request):
        requests.append(request)
        if len(requests) == 1:
            file.unlink()
            raise httpx.ReadError("lost")
        return httpx.Response(202, json={"id": "1", "workflow_url": "/1"})

    tocsin = Tocsin("http://127.0.0.1", "key", transport=httpx.MockTransport(lose_the_first))
    tocsin.notify("report", "ada", attachments=[file])
    tocsin.notify("report", range(100_000))
    tocsin.notify("report", "ada")
    assert requests[0].content == requests[1].content
    assert [request.extensions["timeout"]["read"] for request in requests] == [600, 600, 600, 30]
