import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import httpx
import pytest
from standardwebhooks import Webhook

from rules.webhooks import new_secret
from tests.support.resend_fake import ResendFake
from tests.support.waiting import eventually

SECRET = new_secret()


@pytest.fixture
async def resend():
    async with ResendFake() as fake:
        yield fake


@pytest.fixture
async def stack(resend, make_stack):
    return await make_stack(email_url=resend.url, resend_webhook_secret=SECRET)


async def post(stack, body, secret=SECRET, age=timedelta(0), **changes):
    id_, at = f"msg_{uuid4().hex}", datetime.now(UTC) - age
    headers = {
        "svix-id": id_,
        "svix-timestamp": str(int(at.timestamp())),
        "svix-signature": Webhook(secret).sign(id_, at, body),
    }
    async with httpx.AsyncClient() as keyless:
        url = f"{stack.url}/v1/webhooks/resend"
        return (await keyless.post(url, content=body, headers=headers | changes)).status_code


async def report(stack, email, event="bounced", bounce="Permanent", tagged=True):
    data = {"email_id": email.id, "to": [email.to], "bounce": {"type": bounce}}
    body = {"type": f"email.{event}", "data": data | ({"tags": email.tags} if tagged else {})}
    assert await post(stack, json.dumps(body)) == 200


async def suppressed(stack, **params):
    return {
        row["address"]: row["reason"] for row in await stack.items("/v1/suppressions", **params)
    }


async def test_a_bounce_stops_email_until_it_is_lifted_and_a_replay_changes_nothing(
    forum, resend, receiver
):
    await forum.call("POST", "/v1/webhooks", {"url": receiver.url})
    event = await forum.notify()
    await forum.wait_for_delivery(status="sent")
    await report(forum, resend.emails[0], tagged=False)
    await report(forum, resend.emails[0])

    assert await suppressed(forum) == {"ada@example.org": "bounced"}
    assert (await forum.timeline(event)).count(("email", "bounced", "bounced")) == 1
    assert (await forum.wait_for_delivery(status="sent"))["bounced_at"]
    await forum.wait_for_decision(await forum.notify(), "email", "skipped", "suppressed")
    assert len(resend.emails) == 1

    await forum.call("DELETE", "/v1/suppressions/ADA@Example.org")
    await report(forum, resend.emails[0])
    await forum.wait_for_decision(await forum.notify(), "email", "sent", "accepted")
    assert await suppressed(forum) == {}
    [request] = await receiver.wait_for(1)
    assert (request.event["type"], request.event["data"]["user"]) == ("email.bounced", "ada")


async def test_a_bounce_that_overtakes_its_send_still_counts(forum, resend):
    resend.accept_then_hold()
    event = await forum.notify()
    [email] = await eventually(lambda: resend.emails)
    await forum.change_user(email="new@example.org")

    await report(forum, email)
    resend.release()

    assert (await forum.wait_for_delivery(status="sent"))["bounced_at"]
    assert await suppressed(forum) == {"ada@example.org": "bounced"}
    [person] = await forum.items(f"/v1/notifications/{event}/coverage")
    assert person["status"] == "not_reached"
    assert (person["reasons"][1]["state"], person["reasons"][1]["reason"]) == ("failed", "bounced")


async def test_only_lasting_trouble_suppresses_an_address_in_whichever_order(forum, resend):
    reports = {
        "u0": [("bounced", "Transient"), ("bounced", "Undetermined"), ("delivered",)],
        "u1": [("complained",), ("bounced",)],
        "u2": [("bounced",), ("complained",)],
        "u3": [("suppressed",)],
        "u4": [("failed",)],
        "u5": [("complained",)],
    }
    event = await forum.notify(to=await forum.add_users(6))
    await forum.settle()

    for user, events in reports.items():
        for what in events:
            await report(forum, resend.to(f"{user}@example.org")[0], *what)

    assert await suppressed(forum) == {
        "u1@example.org": "complained",
        "u2@example.org": "complained",
        "u3@example.org": "provider_suppressed",
        "u5@example.org": "complained",
    }
    emailed = await forum.items(f"/v1/notifications/{event}/coverage", status="emailed")
    assert [person["user"] for person in emailed] == ["u5"]


async def test_only_what_resend_signed_is_taken(make_stack):
    stack = await make_stack(worker=False, resend_webhook_secret=SECRET)
    data = {"email_id": "not-ours", "tags": {"delivery": "parcel-7"}, "to": ["bo@example.org"]}
    body = json.dumps({"type": "email.complained", "data": data})

    assert await post(stack, body) == 200
    assert await post(stack, '{"type": "domain.updated", "data": []}') == 200
    assert await post(stack, body, secret=new_secret()) == 401
    assert await post(stack, body, age=timedelta(minutes=6)) == 401
    for nonsense in ("", "v1", "v1,a,b", "v1,a"):
        assert await post(stack, body, **{"svix-signature": nonsense}) == 401
    assert await post(stack, "not JSON") == 422
    assert await post(stack, " " * 1_100_000) == 413
    assert await post(await make_stack(worker=False), body) == 403
    assert await suppressed(stack) == {}


async def test_an_operator_finds_an_address_in_any_spelling(forum, resend):
    await forum.change_user(email="Ada@bücher.example.org")
    for address in (
        "ADA@xn--bcher-kva.example.org",
        "ada@BÜCHER.example.org",
        "a_b%2Fc@example.org",
    ):
        await forum.call("PUT", f"/v1/suppressions/{address}")

    await forum.wait_for_decision(await forum.notify(), "email", "skipped", "suppressed")
    for prefix in ("AD", "ada@XN--bcher-kva.example.org"):
        assert await suppressed(forum, prefix=prefix) == {"ada@bücher.example.org": "operator"}
    assert list(await suppressed(forum, prefix="a_")) == ["a_b/c@example.org"]
    first = await forum.get("/v1/suppressions", limit=1)
    rest = await forum.get("/v1/suppressions", cursor=first["next"])
    assert (len(rest["items"]), rest["next"]) == (1, None)
    assert rest["items"] != first["items"]

    path = "/v1/suppressions/ada@xn--bcher-kva.example.org"
    assert [(await forum.api.delete(path)).status_code for _ in range(2)] == [204, 404]
    assert (await forum.api.put("/v1/suppressions/nobody")).status_code == 422
