"""Deleting a tenant, while its events fan out and its emails go."""

import asyncio
from datetime import UTC, datetime, timedelta

from activities.retention import Place, remove_expired
from api.actions import tenants as actions
from models.tenants import removal
from tests.support.dump import dump_of
from tests.support.laptop import Laptop
from tests.support.links import link_in
from tests.support.receiver import Receiver
from tests.support.tenants import bearing, by_sender, choose, digests_become, token_for
from tests.support.waiting import eventually


async def traces(stack, *marks):
    """The rows that have one of these, but for the audit log's."""
    rows = (await dump_of(stack)).splitlines()
    return [row for row in rows if any(mark in row for mark in marks) and ",api," not in row]


async def test_all_that_is_a_tenants_goes_and_its_tokens_and_links_stay_dead(two, monkeypatch):
    stack, events = two, []
    monkeypatch.setattr(removal, "ROWS", 2)
    monkeypatch.setattr(removal, "EVENTS", 2)
    await Laptop.enrol(stack, owner="ada")
    await stack.add_type("news", default_mode="daily")
    await stack.add_type(
        "ask", route=[{"channel": "toast"}], acknowledge={"remind_every": "P1D", "within": "P3D"}
    )
    await stack.add_type("code", transactional=True)
    later = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    async with Receiver() as hooks:
        await stack.call("POST", "/v1/webhooks", {"url": hooks.url, "events": ["email.sent"]})
        stack.mailbox.refuse("guest@example.org", 450)
        for tenant in ("bolt", "acme"):
            events = [await stack.notify(key, tenant=tenant) for key in ("comment", "news", "ask")]
            events.append(
                await stack.notify("code", tenant=tenant, to=[{"email": "guest@example.org"}])
            )
            events.append(await stack.notify(tenant=tenant, send_at=later, exclude=["bo"]))
            await choose(stack, tenant, "news", inbox=True)
            await stack.call(
                "PUT", "/v1/users/ada/preferences", {"optional_email": True}, tenant=tenant
            )
            await stack.call("PUT", "/v1/topics/t/users/ada", {"muted": True}, tenant=tenant)
            await stack.call("PUT", "/v1/types/news/policy", {"locked": False}, tenant=tenant)
        digest = (await digests_become(stack, {"acme": 1, "bolt": 1}))["acme"]
        await stack.settle()
        token, link = (
            await token_for(stack, "acme"),
            link_in(by_sender(stack)["acme"], "unsubscribe"),
        )
        others = await traces(stack, "bolt")

        await stack.call("DELETE", "/v1/tenants/acme")
        await stack.settle()

        assert await traces(stack, "acme", *events) == []
        assert sorted(await traces(stack, "bolt")) == sorted(others)
        assert not [
            run.id
            for run in await stack.running()
            if any(mark in run.id for mark in (digest["key"], *events))
        ]
        stack.mailbox.messages.clear()
        stack.mailbox.accept("guest@example.org")
        await stack.skip(timedelta(days=1, hours=1))
        assert by_sender(stack).keys() == {"bolt"}

    await stack.call("PUT", "/v1/tenants/acme", {})
    assert (await stack.api.get("/v1/users/me/inbox", headers=bearing(token))).status_code == 401
    assert (await stack.api.post(link)).status_code == 403
    assert (await stack.inbox(tenant="acme"))["items"] == []


async def test_a_deletion_waits_for_an_email_on_its_way_and_retention_finishes_one_that_gave_up(
    two, monkeypatch
):
    stack = two
    monkeypatch.setattr(actions, "PATIENCE", 0)
    stack.mailbox.hang()
    event = await stack.notify(tenant="acme")
    await eventually(lambda: stack.mailbox.hanging)

    assert (await stack.api.delete("/v1/tenants/acme")).status_code == 409
    assert (await stack.api.get("/v1/tenants/acme")).status_code == 404
    assert (await stack.api.put("/v1/tenants/acme", json={})).status_code == 409
    stack.mailbox.release()
    await stack.settle()
    place = Place()
    while not place.done:
        place = await remove_expired(stack.services, place, datetime.now(UTC))
    assert await traces(stack, "acme", event) == []


async def test_a_page_that_was_read_before_the_deletion_is_not_stored_after_it(two, access):
    stack, users = two, await two.add_users(60)
    await stack.add_type(access_url=access.url)
    access.answering.clear()
    event = await stack.notify(tenant="acme", to=users)
    await eventually(lambda: access.requests)
    await stack.call("DELETE", "/v1/tenants/acme")
    access.answering.set()
    await stack.settle()
    assert (await traces(stack, "acme", event), stack.mailbox.messages) == ([], [])

    await stack.add_type()
    events = await asyncio.gather(*(stack.notify(tenant="bolt", to=users) for _ in range(2)))
    await eventually(lambda: stack.mailbox.messages)
    await stack.call("DELETE", "/v1/tenants/bolt")
    sent = len(stack.mailbox.messages)
    await stack.settle()
    assert (await traces(stack, "bolt", *events), len(stack.mailbox.messages)) == ([], sent)
