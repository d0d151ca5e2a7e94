"""Subscriptions, sends and the service worker's calls, through the API."""

import json
from collections import deque
from datetime import UTC, datetime, timedelta

import httpx
from tocsin_client import AsyncTocsin

from channels.push import services
from rules.providers import HOLD_AFTER
from tests.channels.push_driver import subscribe
from tests.cli.conftest import Shell
from tests.support.console import Console
from tests.support.dump import dump_of
from tests.support.push_service import PushService
from tests.support.receiver import Receiver

ADA = "/v1/users/ada/push-subscriptions"
CALLBACK = "/v1/channels/push/callback"
THEN_EMAIL = [{"channel": "push"}, {"channel": "email", "after": "P1D", "unless": "seen"}]
ACTIONS = [{"id": "yes", "label": "Yes"}, {"id": "no", "label": "No"}]


async def labels(stack, user="ada"):
    return [one["label"] for one in await stack.items(f"/v1/users/{user}/push-subscriptions")]


async def tell(stack, **said):
    """As the service worker. Gives the result, or the status of a refusal."""
    reply = await stack.api.post(CALLBACK, content=json.dumps(said), headers={"Authorization": ""})
    return reply.json()["results"][0] if reply.is_success else reply.status_code


def about(pushed):
    return {name: pushed.notice[name] for name in ("id", "proof")}


async def test_a_browser_has_one_user_and_can_end_or_replace_its_subscription(pushing, service):
    stack = pushing
    await stack.add_user("bo")
    desk, phone = [await subscribe(stack, service, name=name) for name in ("desk", "phone")]
    token = (await stack.call("POST", "/v1/users/bo/tokens"))["token"]
    async with AsyncTocsin(stack.url, token) as bo:
        first = await bo.add_push_subscription("me", desk.subscription)
        assert await bo.add_push_subscription("me", desk.subscription) == first
        await stack.call("DELETE", f"{ADA}/{first.id}")
        listed = await bo.push_subscriptions("me")
        assert (listed.items, listed.public_key) == ([first], desk.key)
        assert await labels(stack) == ["phone"]

        # To know an endpoint is not enough.
        guess = phone.subscription | {"keys": desk.subscription["keys"]}
        await tell(stack, type="ended", subscription=guess)
        await bo.remove_push_subscription("me", (await bo.add_push_subscription("me", guess)).id)
        assert (await labels(stack), len(await labels(stack, "bo"))) == (["phone"], 1)
        await bo.remove_push_subscriptions("me")
        assert await labels(stack, "bo") == []

    before, new = await stack.items(ADA), service.subscribe(phone.key, "new")
    change = {"type": "ended", "subscription": phone.subscription, "successor": new.subscription}
    unknown = new.subscription | {"endpoint": "https://example.org/private"}
    refused = await stack.api.post(ADA, json=unknown)
    assert (refused.status_code, "private" in refused.text) == (422, False)
    assert "TOCSIN_PUSH_HOSTS" in refused.json()["detail"]
    assert await tell(stack, **change | {"successor": unknown}) == 422
    assert [await tell(stack, **change) for _ in range(2)] == ["recorded"] * 2
    assert await stack.items(ADA) == before
    await stack.notify()
    await stack.wait_for_delivery(status="sent")
    assert [pushed.browser for pushed in service.accepted] == [new]

    assert await tell(stack, type="ended", subscription=new.subscription) == "recorded"
    assert await tell(stack, **change) == "unknown_address"
    await stack.wait_for_decision(await stack.notify(), "push", "skipped", "no_address")


async def test_each_browser_gets_it_and_the_next_step_waits_until_none_is_left(pushing, service):
    stack = pushing
    await stack.add_type(route=THEN_EMAIL, urgent=True)
    desk, phone, old = [await subscribe(stack, service, name=n) for n in ("desk", "phone", "old")]
    old.status = 404

    in_an_hour = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    event = await stack.notify(group="7", expires_at=in_an_hour)
    await stack.settle()

    assert sorted(pushed.browser.name for pushed in service.accepted) == ["desk", "phone"]
    headers, notice = service.accepted[0].headers, service.accepted[0].notice
    assert (notice["title"], notice["body"]) == ("Bo replied", "Hi ada")
    assert (headers["topic"], headers["urgency"]) == (notice["tag"], "high")
    assert 3000 < int(headers["ttl"]) <= 3600
    assert (await labels(stack), stack.mailbox.messages) == (["phone", "desk"], [])

    [person] = await stack.items(f"/v1/notifications/{event}/coverage")
    assert person["status"] == "sent"

    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        page = (await console.get("/person?id=ada")).text
        assert all(text in page for text in ("desk", "phone", "Send a test by Browser"))
        await console.post(
            "/person/test", data={"csrf": console.csrf, "user": "ada", "channel": "push"}
        )
    await stack.wait_for_delivery(mode="test", status="sent")
    assert service.accepted[-1].browser is phone

    desk.status, phone.key = 410, "another"
    event = await stack.notify()

    await stack.wait_for_decision(event, "email", "sent", "accepted")
    assert (await labels(stack), await stack.items("/v1/suppressions")) == (["phone"], [])
    assert "/wpush/" not in await dump_of(stack)


async def test_a_messages_proof_reports_and_answers_for_it_alone(pushing, service):
    stack = pushing
    await stack.add_type(route=THEN_EMAIL, actions=ACTIONS)
    await stack.add_type("reply", email=False, route=[{"channel": "push"}])
    browser = await subscribe(stack, service)
    event = await stack.notify()
    await stack.settle()
    for _ in range(2):
        await stack.notify("reply", group="7")
        await stack.settle()
    question, _, reply = map(about, service.accepted)

    assert await tell(stack, type="seen", **question | {"proof": reply["proof"]}) == 401
    assert await tell(stack, type="bounced", **question) == 422
    assert [await tell(stack, type="seen", **question) for _ in range(2)] == ["recorded"] * 2
    await stack.skip(timedelta(days=2))
    assert (await stack.timeline(event))[-2:] == [
        ("push", "seen", None),
        ("email", "skipped", "already_seen"),
    ]
    assert (await stack.inbox())["unread"] == 2
    assert await tell(stack, type="read", **reply) == "recorded"
    assert (await stack.inbox())["unread"] == 1
    assert await tell(stack, type="answered", action="yes", **question) == "recorded"
    assert await tell(stack, type="answered", action="no", **question) == "overruled"
    assert ("push", "acted", None) in await stack.timeline(event)

    shown = await dump_of(stack) + (await stack.api.get("/v1/users/ada/export")).text
    secrets = [question["proof"], browser.endpoint, browser.subscription["keys"]["auth"]]
    assert [secret for secret in secrets if secret in shown] == []
    await stack.call("DELETE", ADA)
    assert await tell(stack, type="answered", action="yes", **question) == "address_changed"


async def test_a_service_that_fails_keeps_back_only_its_own_messages(
    make_stack, service, monkeypatch, caplog
):
    async with PushService() as bad, Receiver() as elsewhere:
        stack = await make_stack(environment={"TOCSIN_PUSH_HOSTS": f"{service.url},{bad.url}"})
        await stack.add_type(email=False, route=[{"channel": "push"}])
        await stack.add_users(2)
        await subscribe(stack, service, "u0")
        many = [await subscribe(stack, bad, "u1") for _ in range(HOLD_AFTER + 2)]

        async def others_still_go(*reasons):
            soon = (datetime.now(UTC) + timedelta(minutes=30)).isoformat()
            event = await stack.notify(to=["u1"], expires_at=soon)
            await stack.settle()
            monkeypatch.undo()
            found = await stack.deliveries(notification_id=event)
            assert (len(found), {each["reason"] for each in found}) == (len(many), {*reasons})
            [*_, provider] = await stack.items("/v1/providers")
            assert (provider["held_since"], provider["paused_until"]) == (None, None)
            sent = await stack.notify(to=["u0"])
            await stack.wait_for_decision(sent, "push", "sent", "accepted", user="u0")
            await stack.withdraw(event)

        for refusal, reason in [
            ((503, {}), "temporary_refusal"),
            ((429, {"Retry-After": "600"}), "recipient_throttled"),
            ((429, {"Retry-After": "3600"}), "permanent_refusal"),
            ((307, {"Location": elsewhere.url}), "permanent_refusal"),
        ]:
            bad.refusals = deque([refusal] * 10 * len(many))
            await others_still_go(reason)
        bad.hang()
        bad.requests = 0
        monkeypatch.setattr(services, "REPLY_SECONDS", 0.3)
        await others_still_go("temporary_refusal", "recipient_throttled")

        # Only the first few met the silence.
        assert bad.requests < len(many)
        assert elsewhere.requests == []
    ours = [record.getMessage() for record in caplog.records if record.name != "httpx"]
    assert "/wpush/" not in "".join([await dump_of(stack), *ours])


async def test_it_keeps_out_of_sight_until_it_is_used_and_its_key_stays(make_stack, service):
    stack, other = await make_stack(), await make_stack(worker=False)
    await stack.add_user()

    async def is_met():
        async with Console(stack.url) as console:
            await console.log_in(stack.key)
            pages = [
                (await console.get(f"/{page}")).text for page in ("deliveries", "person?id=ada")
            ]
        providers = [provider["name"] for provider in await stack.items("/v1/providers")]
        return {"push" in providers, *("Browser" in page for page in pages)}

    assert (await stack.get(ADA))["public_key"] == (await other.get(ADA))["public_key"]
    assert await is_met() == {False}
    refused = await stack.api.put("/v1/users/ada", json={"addresses": {"push": "a"}})
    assert (refused.status_code, "takes addresses" in refused.text) == (422, True)
    imported = await stack.api.post(
        "/v1/users/import", content="id,push\nada,yes\n", headers={"Content-Type": "text/csv"}
    )
    assert imported.json()["failed"] == 0

    await other.add_type(route=[{"channel": "push"}])
    assert await is_met() == {True}


async def test_a_key_that_no_secret_opens_is_replaced(make_stack, service, tmp_path):
    before = await make_stack(worker=False, environment=service.environment)
    await before.add_user()
    old = await subscribe(before, service, name="old")
    stack = await make_stack(secret="another-secret-" * 3, environment=service.environment)
    shell = Shell(tmp_path)
    assert "TOCSIN_DATABASE_URL" in await shell.error("keys replace push --yes")
    shell.env["TOCSIN_DATABASE_URL"] = stack.environment()["TOCSIN_DATABASE_URL"]
    assert "--yes" in await shell.error("keys replace push")
    assert "use push" in await shell.error("keys replace sms --yes")
    assert (await stack.api.get(ADA)).status_code == 503

    assert (await shell.json("keys replace push --yes"))["subscriptions_removed"] == 1

    new = await subscribe(stack, service, name="new")
    assert (new.key != old.key, await labels(stack)) == (True, ["new"])
    await stack.call("POST", "/v1/deliveries/test", {"user": "ada", "channel": "push"})
    await stack.wait_for_delivery(status="sent")
    assert "channel.key_replaced" in [
        entry["action"] for entry in await stack.items("/v1/audit-log")
    ]


async def test_a_worker_takes_up_what_another_left_on_the_queue(make_stack, service, monkeypatch):
    monkeypatch.setattr("worker.IDLE_LOOK_SECONDS", 0.1)
    stack = await make_stack()
    # As if another worker had done the routing.
    monkeypatch.setattr(stack.services.lanes["push"].wanted, "set", lambda: None)
    other = await make_stack(worker=False, environment=service.environment)
    await other.add_type(email=False, route=[{"channel": "push"}])
    await other.add_user()
    await subscribe(other, service)

    await other.notify()

    # This worker has no such host in its setting, and checks again before it sends.
    failed = await other.wait_for_delivery(status="failed", reason="permanent_refusal")
    assert ("TOCSIN_PUSH_HOSTS" in failed["error"], service.requests) == (True, 0)


async def test_an_allowed_site_may_call_its_callback_and_load_its_script(make_stack):
    site = "https://app.example.org"
    stack = await make_stack(worker=False, allowed_origins=site)
    async with httpx.AsyncClient(base_url=stack.url) as page:
        assert f"{stack.url}{CALLBACK}" in (await page.get("/push.js")).text
        for name, origin, allowed in [
            ("push", site, site),
            ("push", "https://example.org", None),
            ("email", site, None),
        ]:
            reply = await page.post(f"/v1/channels/{name}/callback", headers={"Origin": origin})
            assert reply.headers.get("access-control-allow-origin") == allowed
