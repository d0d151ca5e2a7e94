"""Which names an endpoint may ask for, and which events each one brings."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from models.hooks import webhooks
from rules.webhooks import BARE_WORDS, BY_NAME_ONLY
from tests.support.links import link_in

NOWHERE = "http://127.0.0.1/never-called"
PLUGIN = """
from tocsin import Kind

class Silent(Kind):
    name = "silent"

class Declared(Kind):
    name = "declared"
    webhook_types = ("backup.requested",)
"""


async def subscribe(stack, *events, url=NOWHERE):
    return await stack.api.post("/v1/webhooks", json={"url": url, "events": events})


@pytest.mark.settings(worker=False)
async def test_the_frequent_events_go_only_to_endpoints_that_name_them(stack):
    broad = (await subscribe(stack, "*", "email.*", "notification.*", *BARE_WORDS)).json()
    unread = iter([{"n": 1}])
    async with stack.services.transaction() as db:
        await webhooks.emit_many(db, "email.sent", unread, datetime.now(UTC))
    assert list(unread) == [{"n": 1}]

    exact = [(await subscribe(stack, *BY_NAME_ONLY)).json() for _ in range(2)]
    async with stack.services.transaction() as db:
        for event_type in (*BY_NAME_ONLY, "email.failed"):
            await webhooks.emit_many(db, event_type, iter([{}]), datetime.now(UTC))

    queued = await stack.items("/v1/webhooks/messages")
    assert {(message["endpoint_id"], message["type"]) for message in queued} == {
        (broad["id"], "email.failed"),
        *((endpoint["id"], name) for endpoint in exact for name in BY_NAME_ONLY),
    }


@pytest.mark.settings(worker=False)
async def test_a_name_that_nothing_sends_is_refused_unless_the_endpoint_has_it_already(stack):
    for name in ("email.opened", "emails.*", "user.*", "sent", "patch.done", "", "a\0.b"):
        answer = await subscribe(stack, "acted", name)
        assert answer.status_code == 422, name
    assert "email.sent, notification.acted, notification.overdue" in answer.text
    created = await subscribe(stack, "patch.*", "policy.check", "webhook.test", "toast.*")
    path = f"/v1/webhooks/{created.json()['id']}"

    await stack.sql("UPDATE webhook_endpoints SET events = '{email.opened}'")

    assert [each["events"] for each in await stack.items("/v1/webhooks")] == [["email.opened"]]
    assert (await stack.call("PATCH", path, {"description": "CRM"}))["description"] == "CRM"
    await stack.call("PATCH", path, {"events": ["email.opened", "email.sent"]})
    assert (await stack.api.patch(path, json={"events": ["email.clicked"]})).status_code == 422


@pytest.mark.parametrize(("kind", "misspelt"), [("Declared", 422), ("Silent", 201)])
async def test_a_plugins_own_types_can_be_asked_for_whether_or_not_it_lists_them(
    make_stack, tmp_path, monkeypatch, kind, misspelt
):
    (tmp_path / "subscribed_kinds.py").write_text(PLUGIN)
    info = tmp_path / "subscribed_kinds-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: subscribed-kinds\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[tocsin.kinds]\nmine = subscribed_kinds:{kind}\n")
    monkeypatch.syspath_prepend(tmp_path)
    stack = await make_stack(worker=False)

    assert (await subscribe(stack, "backup.requested", "backup.*")).status_code == 201
    assert (await subscribe(stack, "backup.requestd")).status_code == misspelt


async def test_unsubscribing_is_told_once_by_whichever_path(forum, receiver):
    async def told():
        return len(await forum.items("/v1/webhooks/messages"))

    await subscribe(forum, "user.unsubscribed", url=receiver.url)
    await forum.notify()
    [mail] = await forum.wait_for_mail()

    await asyncio.gather(*(forum.api.post(link_in(mail, "unsubscribe")) for _ in range(4)))
    [request] = await receiver.wait_for()
    assert request.event["data"] == {"user": "ada", "notification_type": "comment"}

    await forum.prefer(email_mode="none")
    await forum.prefer(email_mode="daily")
    await forum.prefer(email_mode="weekly", inbox=False)
    assert await told() == 1
    await asyncio.gather(*(forum.prefer(email_mode="none") for _ in range(4)))
    assert await told() == 2

    await forum.prefer(email_mode="daily")
    form = {"shown": json.dumps({"email:comment": "daily"}), "email:comment": "none"}
    saved = await forum.api.post(link_in(mail, "settings/notifications"), data=form)
    assert saved.status_code == 303
    assert await told() == 3


@pytest.mark.settings(worker=False)
async def test_only_a_choice_that_turns_email_off_is_an_unsubscription(forum):
    await subscribe(forum, "user.unsubscribed")
    cases = {
        "paused": ({}, {"enabled": False}, ["none"]),
        "reset": ({"default_mode": "none"}, {}, ["daily", None]),
        "never_on": ({"default_mode": "none"}, {}, ["none"]),
        "no_email": ({"email": False}, {}, ["none"]),
        "mandatory": ({"mandatory": True}, {}, ["none"]),
        "locked": ({}, {"locked": True}, ["none"]),
    }
    for key, (spec, policy, modes) in cases.items():
        await forum.add_type(key, policy=policy, **spec)
        for mode in modes:
            await forum.prefer(key=key, email_mode=mode)

    told = await forum.items("/v1/webhooks/messages")
    assert [each["body"]["data"]["notification_type"] for each in told] == ["reset", "paused"]

    await forum.add_type("toast_only", route=[{"channel": "toast"}])
    for _ in range(2):
        await forum.call("PUT", "/v1/users/ada/preferences", {"optional_email": False})
    *stopped, _, _ = await forum.items("/v1/webhooks/messages")
    assert [each["body"]["data"]["notification_type"] for each in stopped] == ["comment"]
