import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks import WebhookVerificationError

from models.hooks import webhooks
from tests.support.receiver import Receiver
from tests.support.waiting import eventually


async def register(stack, url, **more):
    return await stack.call("POST", "/v1/webhooks", {"url": url} | more)


async def emit(stack, event_type="toast.displayed", count=1):
    async with stack.services.transaction() as db:
        events = [{"n": n} for n in range(count)]
        await webhooks.emit_many(db, event_type, events, datetime.now(UTC))


async def log(stack, **params):
    return await stack.items("/v1/webhooks/messages", **params)


async def test_an_answer_goes_signed_to_the_endpoints_that_asked_for_it(forum, receiver):
    wanted = await register(forum, f"{receiver.url}/hook?token=hush", events=["acted", "email.*"])
    other = await register(forum, f"{receiver.url}/other", events=["toast.acted"])
    await forum.add_type(acknowledge=True)
    event = await forum.notify()
    [item] = await forum.wait_for_inbox()

    for _ in range(2):
        path = f"/v1/users/ada/inbox/{item['id']}/actions"
        await forum.call("POST", path, {"action": "acknowledge"})
    await forum.settle()

    [request] = receiver.requests
    assert request.target == "/hook?token=hush"
    assert request.verify(wanted["secret"])["type"] == "notification.acted"
    assert request.event["data"] == {
        "notification_id": event,
        "notification_type": "comment",
        "user": "ada",
        "action": "acknowledge",
        "channel": "inbox",
    }
    with pytest.raises(WebhookVerificationError):
        request.verify(other["secret"])
    [message] = await log(forum)
    assert (message["id"], message["status"]) == (request.headers["webhook-id"], "delivered")
    assert "hush" not in str(message)
    assert "whsec_" not in str(await forum.items("/v1/webhooks"))


async def test_retries_are_the_same_message_for_over_a_day_and_can_be_resent(stack, receiver):
    receiver.status = 500
    await register(stack, receiver.url)
    await emit(stack)

    await stack.skip(timedelta(days=2))

    [message] = await log(stack, status="failed")
    times = [datetime.fromisoformat(attempt["at"]) for attempt in message["attempts"]]
    assert [attempt["status_code"] for attempt in message["attempts"]] == [500] * 9
    assert times[-1] - times[0] > timedelta(days=1)

    receiver.status = 200
    await stack.call("POST", f"/v1/webhooks/messages/{message['id']}/resend")
    requests = await receiver.wait_for(10)
    assert len({(r.headers["webhook-id"], r.body) for r in requests}) == 1
    [message] = await eventually(lambda: log(stack, status="delivered"))
    assert len(message["attempts"]) == 10


async def test_410_disables_an_endpoint_until_an_admin_enables_it(stack, receiver):
    receiver.status = 410
    path = f"/v1/webhooks/{(await register(stack, receiver.url))['id']}"
    await emit(stack, count=20)
    await stack.settle()
    await emit(stack)

    endpoint = await stack.get(path)
    assert endpoint["gone_at"]
    assert not endpoint["enabled"]
    assert len(await log(stack)) == 20
    assert (await stack.api.post(f"{path}/test")).status_code == 409
    waiting = len(await log(stack, status="pending"))
    assert waiting == 20 - len(receiver.requests) > 0

    receiver.status = 200
    change = {"enabled": True, "url": f"{receiver.url}/new"}
    assert (await stack.call("PATCH", path, change))["gone_at"] is None
    await stack.call("POST", f"{path}/test")
    await stack.settle()
    assert [r.target for r in receiver.requests].count("/new") == waiting + 1

    await stack.call("DELETE", path)
    assert await stack.items("/v1/webhooks") == await log(stack) == []


async def test_endpoints_that_hang_hold_up_no_other_and_events_cost_no_workflows(stack, receiver):
    async with Receiver(status=None) as hanging:
        # Together they take more connections than an HTTP client allows by default.
        for n in range(13):
            await register(stack, f"{hanging.url}/{n}", events=["displayed"])
        await register(stack, receiver.url, events=["acted"])
        await emit(stack, count=8)
        await hanging.wait_for(13 * 8)

        await emit(stack, "toast.acted", count=210)
        requests = await receiver.wait_for(210)

        assert {request.event["data"]["n"] for request in requests} == set(range(210))
        assert not any(message["attempts"] for message in await log(stack, type="toast.displayed"))
        assert len(stack.workflow_ids) == 14


async def test_a_one_off_url_is_signed_by_the_installation_and_each_failure_says_why(stack):
    async with Receiver(307) as moved, Receiver(200) as wordy, Receiver() as closed:
        wordy.reply = b"x" * 2_000_000
        await closed.__aexit__()
        async with stack.services.transaction() as db:
            for receiver in (moved, wordy, closed):
                url = receiver.url.replace("//", "//me:hush@") + "/hush?hush"
                await webhooks.send_to(db, url, "patch.done", {}, datetime.now(UTC))
        await stack.settle()

    messages = await log(stack, status="pending")
    assert {message["origin"]: message["attempts"][0]["error"] for message in messages} == {
        moved.url: "redirects are not followed: give the final URL",
        wordy.url: "the reply was larger than 1 MiB",
        closed.url: "the request failed (ClientConnectorError)",
    }
    assert "hush" not in str(messages)
    assert {request.target for request in moved.requests} == {"/hush?hush"}
    moved.requests[0].verify((await stack.get("/v1/signing-secret"))["secret"])


async def test_a_refused_recipient_is_told_of_as_failed_and_bounced(forum, receiver):
    await register(forum, receiver.url, events=["failed", "bounced"])
    forum.mailbox.refuse("ada@example.org")

    await forum.notify()

    requests = await receiver.wait_for(2)
    delivery = await forum.wait_for_delivery(status="failed")
    assert {r.event["type"] for r in requests} == {"email.failed", "email.bounced"}
    assert {r.event["data"]["delivery_id"] for r in requests} == {delivery["id"]}
    assert not any(b"@" in request.body for request in requests)


@pytest.mark.settings(worker=False)
async def test_only_an_admin_sets_endpoints_and_bad_ones_are_refused(stack, receiver):
    key = (await stack.call("POST", "/v1/keys", {"name": "app"}))["key"]
    as_app = {"Authorization": f"Bearer {key}"}
    answers = await asyncio.gather(
        stack.api.post("/v1/webhooks", json={"url": receiver.url}, headers=as_app),
        stack.api.get("/v1/webhooks/messages", headers=as_app),
    )
    assert [answer.status_code for answer in answers] == [403, 403]

    for field, value in [
        ("url", "example.org/hook"),
        ("events", []),
        ("events", ["actd"]),
        ("secret", "whsec_short"),
    ]:
        answer = await stack.api.post("/v1/webhooks", json={"url": receiver.url, field: value})
        assert answer.status_code == 422
        assert answer.json()["detail"].startswith(field)
    assert await stack.items("/v1/webhooks") == []
