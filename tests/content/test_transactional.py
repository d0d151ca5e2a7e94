from base64 import b64encode
from datetime import UTC, datetime, timedelta

import pytest

from rules.events import NewEvent
from rules.redaction import quotations, redact
from rules.types import TypeSpec
from tests.support.access import AccessCheck
from tests.support.console import Console
from tests.support.dump import dump_of
from tests.support.receiver import Receiver

SECRET = "s3cr3t"
RESET = {
    "en": {
        "title": "Code {{ code }}",
        "body": "Hi {{ user.name }}, open {{ url }} {{ own | default }}",
    }
}
CONTENT = {
    "data": {"code": f"{SECRET}-code"},
    "url": f"https://app.example/reset/{SECRET}",
    "headers": {"X-Token": SECRET},
    "reply_to": f"{SECRET}@example.org",
    "attachments": [{"filename": f"{SECRET}.txt", "content": b64encode(SECRET.encode()).decode()}],
}


@pytest.fixture
async def resets(forum):
    await forum.add_type("reset", templates=RESET, transactional=True)
    return forum


async def is_wiped(stack):
    await stack.settle()
    return SECRET not in await dump_of(stack)


async def all_that_is_shown(stack, event):
    """Every answer and page about the event, for an admin."""
    deliveries = await stack.deliveries()
    users = {row["user"] for row in deliveries}
    paths = [f"/v1/notifications/{event}{rest}" for rest in ("", "/timeline", "/coverage")]
    paths += ["/v1/deliveries", "/v1/providers", "/v1/audit-log", "/v1/users/ada/inbox"]
    paths += [f"/v1/users/{user}/{rest}" for user in users for rest in ("export", "timeline")]
    shown = [str(await stack.get(path)) for path in paths]
    pages = ["", "/events", f"/events/{event}", "/deliveries", "/person?id=ada"]
    pages += [f"/deliveries/{row['id']}{rest}" for row in deliveries for rest in ("", "/message")]
    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        for page in pages:
            reply = await console.get(page)
            assert reply.status_code == 200 or page.endswith("/message"), page
            shown.append(reply.text)
    for workflow_id in stack.workflow_ids:
        shown.append(
            str((await stack.temporal.get_workflow_handle(workflow_id).fetch_history()).events)
        )
    return "\n".join(shown)


async def test_it_is_shown_nowhere_while_it_waits_and_is_wiped_once_sent(resets, caplog):
    async with Receiver() as hooks:
        await resets.call("POST", "/v1/webhooks", {"url": hooks.url, "events": ["email.sent"]})
        await resets.add_type("reset", templates=RESET, transactional=True, inbox=True)
        resets.mailbox.refuse_next(451, times=2, text=f"4.7.1 Not now: {SECRET}-code is suspect")
        guest = {"email": "new@example.org", "name": "New", "data": {"own": f"{SECRET}-own"}}
        event = await resets.notify("reset", to=["ada", guest], **CONTENT)
        await resets.settle()

        waiting = await resets.deliveries(status="pending")
        assert ["451 4.7.1 Not now" in row["error"] for row in waiting] == [True, True]
        assert not await is_wiped(resets)
        [item] = await resets.wait_for_inbox()
        assert (item["title"], item["body"], item["url"]) == ("reset", "", None)
        await resets.mark(item)
        assert SECRET not in await all_that_is_shown(resets, event)
        reply = await resets.api.put("/v1/types/reset", json={"templates": RESET})
        assert reply.status_code == 409

        await resets.skip(timedelta(minutes=1))
        mail = {message.to: message for message in await resets.wait_for_mail(2)}
        await resets.settle()
        assert len(hooks.requests) == 2
        assert SECRET not in str([request.body for request in hooks.requests])

    assert mail["ada@example.org"].subject == f"Code {SECRET}-code"
    assert f"Hi New, open {CONTENT['url']} {SECRET}-own" in mail["new@example.org"].text
    for message in mail.values():
        assert len(list(message.headers.iter_attachments())) == 1
        assert "token=" not in message.text + message.html + str(
            message.headers["List-Unsubscribe"]
        )
    assert [user["id"] for user in await resets.items("/v1/users")] == ["ada"]
    assert await is_wiped(resets)
    assert SECRET not in caplog.text


async def test_it_goes_at_once_whatever_was_chosen(resets):
    now = datetime.now(UTC)
    quiet = {
        "start": f"{now - timedelta(hours=1):%H:%M}",
        "end": f"{now + timedelta(hours=1):%H:%M}",
    }
    await resets.change_user(time_zone="UTC", quiet_hours=quiet)
    await resets.prefer(key="reset", email_mode="none")
    await resets.set_policy("reset", default_mode="daily")
    await resets.call("PUT", "/v1/types/reset", {"templates": RESET, "transactional": True})

    await resets.notify("reset", actor="ada", **CONTENT)

    await resets.wait_for_mail(1)
    assert await resets.sql("SELECT rank FROM deliveries") == [(0,)]
    assert (await resets.inbox())["items"] == []
    assert [row["type"] for row in await resets.items("/v1/users/ada/preferences")] == ["comment"]
    assert await is_wiped(resets)


async def test_it_is_wiped_however_its_deliveries_end(resets):
    await resets.notify("reset", to=["nobody"], **CONTENT)
    assert await is_wiped(resets)

    resets.mailbox.refuse_next(451)
    withdrawn = await resets.notify("reset", **CONTENT)
    assert not await is_wiped(resets)
    await resets.withdraw(withdrawn)
    assert await is_wiped(resets)

    resets.mailbox.refuse_next(552)
    await resets.notify("reset", **CONTENT)
    failed = await resets.wait_for_delivery(status="failed")
    assert await is_wiped(resets)
    assert (await resets.api.post(f"/v1/deliveries/{failed['id']}/retry")).status_code == 409
    assert await resets.call("POST", "/v1/deliveries/retry", {}) == {"retried": 0}

    resets.mailbox.refuse_next(451)
    await resets.notify("reset", to=[{"email": "ADA@example.org"}], **CONTENT)
    assert not await is_wiped(resets)
    [guest] = await resets.items("/v1/guests", email="ada@example.org")
    assert (await resets.get("/v1/users/ada/export"))["as_guest"][0]["id"] == guest["id"]
    await resets.call("POST", "/v1/users/ada/erase")
    assert await is_wiped(resets)
    assert "ada@example.org" not in (await dump_of(resets)).lower()
    assert resets.mailbox.messages == []


async def test_a_refusal_that_may_be_the_senders_fault_does_not_end_it_at_once(resets):
    guests = [{"email": f"guest{n}@example.org"} for n in range(6)]
    resets.mailbox.refuse_everyone("550 5.7.1 Not from you")
    for to in (guests[:3], guests[3:]):
        await resets.notify("reset", to=to, **CONTENT)
        await resets.settle()
    assert (await resets.get("/v1/providers"))["items"][0]["held_since"]
    resets.mailbox.relent()
    await resets.skip(timedelta(seconds=90))
    assert len({message.to for message in await resets.wait_for_mail(6)}) == 6
    assert await is_wiped(resets)


async def test_scattered_refusals_end_it_after_five_attempts_and_hold_nothing(resets):
    for n in range(5):
        resets.mailbox.refuse(f"guest{n}@example.org", text="5.7.1 Not from you")
        await resets.notify("reset", to=[{"email": f"guest{n}@example.org"}], **CONTENT)
        await resets.settle()
        await resets.notify()
        await resets.wait_for_mail(n + 1)
    assert {row["reason"] for row in await resets.deliveries(status="pending")} == {
        "doubtful_refusal"
    }

    await resets.skip(timedelta(seconds=160))

    ends = [(d["reason"], d["attempts"]) for d in await resets.deliveries(status="failed")]
    assert ends == [("permanent_refusal", 5)] * 5
    assert not (await resets.get("/v1/providers"))["items"][0]["held_since"]
    assert await is_wiped(resets)


async def test_during_an_outage_it_expires_on_time_and_is_never_sent(resets):
    await resets.mailbox.stop()
    expires_at = datetime.now(UTC) + timedelta(minutes=15)
    to = [{"email": f"guest{n}@example.org"} for n in range(6)]
    event = await resets.notify("reset", to=to, expires_at=expires_at.isoformat(), **CONTENT)
    assert not await is_wiped(resets)

    await resets.skip_to(expires_at + timedelta(seconds=1), "notification:")

    assert [(row["status"], row["reason"]) for row in await resets.deliveries()] == [
        ("skipped", "expired")
    ] * 6
    assert await is_wiped(resets)
    assert not await resets.running("notification:")
    await resets.mailbox.start()
    await resets.skip(timedelta(minutes=20))
    assert resets.mailbox.messages == []
    assert (await resets.counts(event))["email"] == {"skipped": 6}


@pytest.mark.parametrize(
    "spec",
    [
        {"default_mode": "daily"},
        {"group_window": "PT5M"},
        {"acknowledge": True},
        {"route": [{"channel": "toast"}]},
    ],
    ids=str,
)
def test_a_type_cannot_be_transactional_and_wait_or_ask(spec):
    with pytest.raises(ValueError, match="a transactional type takes no"):
        TypeSpec(templates=RESET, transactional=True, **spec)


def test_a_refusal_keeps_its_own_words_and_loses_the_messages():
    error = "554 5.7.1 Your code 481516 (Reset it now) looks like spam"
    quoted = quotations(error, "Reset it now", "Your code is 481516. It looks fine.")
    assert redact(error, quoted) == "554 5.7.1 Your code [redacted] ([redacted]) looks like spam"


async def test_its_content_lasts_for_a_later_step_and_no_access_check_gets_it(relayed, relay):
    async with AccessCheck(relayed.services.signing_secret) as access:
        route = [{"channel": "email"}, {"channel": "relay", "after": "PT10M"}]
        spec = {"templates": RESET, "transactional": True, "access_url": access.url}
        await relayed.add_type("reset", route=route, **spec)
        await relayed.add_user()
        event = await relayed.notify("reset", **CONTENT)
        await relayed.wait_for_mail(1)
        assert not await is_wiped(relayed)

        relay.status = 409
        await relayed.skip(timedelta(minutes=10))
        assert SECRET not in await all_that_is_shown(relayed, event)
        relay.status = 204
        await relayed.skip(timedelta(minutes=11))

    assert [sent.event["text"]["title"] for sent in relay.requests] == [f"Code {SECRET}-code"] * 2
    assert await is_wiped(relayed)
    assert access.requests
    assert SECRET not in str(access.requests)


async def test_a_code_for_one_address_never_follows_its_user_to_another(resets):
    def event(address):
        return {"type": "reset", "to": [{"id": "ada", "email": address}], "data": {"code": address}}

    resets.mailbox.refuse_next(451)
    for address in ("old@example.org", "new@example.org", "old@example.org"):
        once = {"Idempotency-Key": address}
        assert (
            await resets.api.post("/v1/notifications", json=event(address), headers=once)
        ).is_success
        await resets.settle()
    await resets.skip(timedelta(minutes=1))

    assert [(m.to, m.subject) for m in await resets.wait_for_mail(2)] == [
        (address, f"Code {address}") for address in ("new@example.org", "old@example.org")
    ]
    unkeyed = NewEvent(**event("old@example.org")).fingerprint()
    assert (unkeyed,) not in await resets.sql("SELECT fingerprint FROM notifications")
