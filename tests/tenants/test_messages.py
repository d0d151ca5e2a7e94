"""What a tenant changes about an event's messages, and what it keeps apart."""

from datetime import timedelta
from hashlib import sha256

import pytest
from tocsin_client import AsyncTocsin, Conflict, Invalid

from rules.events import NewEvent
from rules.preferences import TypeRules
from rules.providers import HOLD_AFTER
from rules.types import Policy, TypeSpec
from tests.support.access import AccessCheck
from tests.support.caller import COMMENT
from tests.support.laptop import Laptop
from tests.support.links import link_in
from tests.support.receiver import Receiver
from tests.support.tenants import by_sender, choose, digests_become


def layout(word):
    return {"html": f"<p>{word} of {{{{ brand.name }}}}</p>{{{{ content }}}}{{{{ footer }}}}"}


def test_an_event_with_no_tenant_keeps_its_fingerprint():
    def of(**more):
        return NewEvent(type="t", to=["ada"], **more).fingerprint()

    assert of() == of(tenant=None) == sha256(b'{"to": ["ada"], "type": "t"}').digest()
    assert len({of(), of(tenant="acme"), of(tenant="bolt")}) == 3


@pytest.mark.parametrize(
    ("general", "own", "mode", "reason"),
    [
        ({"enabled": False}, {"enabled": True}, "none", "type_disabled"),
        ({"email_enabled": False}, {"email_enabled": True}, "none", "email_disabled"),
        ({}, {"enabled": False}, "none", "disabled_for_tenant"),
        ({}, {"email_enabled": False}, "none", "tenant_email_disabled"),
        ({"default_mode": "daily"}, {"default_mode": "weekly"}, "weekly", "tenant_default"),
        ({"default_mode": "daily"}, {"default_mode": None}, "daily", "installation_default"),
        ({}, {"locked": True}, "immediate", "locked_for_tenant"),
        ({"locked": True}, {"locked": False}, "immediate", "type_default"),
    ],
)
def test_a_tenants_policy_lies_over_the_installations(general, own, mode, reason):
    rules = TypeRules("t", TypeSpec(templates=COMMENT, email=True), Policy(**general))
    assert rules.under("acme", own).choice("email", None) == (mode, reason)


@pytest.mark.settings(worker=False)
async def test_a_tenant_is_saved_in_parts_listed_and_must_exist_wherever_it_is_named(two):
    async with AsyncTocsin(two.url, two.key) as tocsin:
        await tocsin.put_layout("own", **layout("Own"))
        first = await tocsin.put_tenant("acme", layout="own", brand={"from_": None, "footer": "Hi"})
        assert (first.name, first.brand.color, first.brand.from_) == ("Acme", "#b4232c", None)
        answer = await two.get("/v1/tenants/acme")
        assert await two.call("PUT", "/v1/tenants/acme", answer) == answer
        assert (await tocsin.put_tenant("acme", brand=None)).brand.footer is None
        assert (await two.get("/v1/tenants", limit=1))["next"] == "acme"
        assert [tenant.id async for tenant in tocsin.tenants()] == ["acme", "bolt"]
        await tocsin.notify(
            "comment", "ada", tenant="acme", data={"who": "Bo"}, idempotency_key="k"
        )
        assert [event.tenant async for event in tocsin.notifications(tenant="acme")] == ["acme"]
        assert [event async for event in tocsin.notifications(tenant="bolt")] == []
        for refusal, call in [
            (Conflict, lambda: tocsin.put_tenant("acme", name="Late", if_match=first.etag)),
            (Conflict, lambda: tocsin.delete_layout("own")),
            (
                Conflict,
                lambda: tocsin.notify(
                    "comment", "ada", tenant="bolt", data={"who": "Bo"}, idempotency_key="k"
                ),
            ),
            (Invalid, lambda: tocsin.put_tenant("new", layout="none")),
            (Invalid, lambda: tocsin.notify("comment", "ada", tenant="new", data={"who": "Bo"})),
            (Invalid, lambda: tocsin.create_token("ada", tenant="new")),
            (Invalid, lambda: tocsin.create_token("ada", tenant=None)),
            (Invalid, lambda: tocsin.put_policy("comment", tenant="new", locked=True)),
            (Invalid, lambda: tocsin.put_preference("ada", "comment", tenant="new", inbox=True)),
        ]:
            with pytest.raises(refusal):
                await call()


async def test_groups_threads_and_digests_never_mix_tenants_and_each_has_its_own_look(two):
    stack = two
    for key in ("default", "own", "named"):
        await stack.call("PUT", f"/v1/layouts/{key}", layout(key))
    await stack.call("PUT", "/v1/brand", {"footer": "For all"})
    await stack.call(
        "PUT", "/v1/tenants/acme", {"layout": "own", "brand": {"reply_to": "a@acme.example"}}
    )
    title = "{{ group.count }} in {{ tenant.name if tenant else 'none' }}"
    await stack.add_type(templates={"en": {"title": title}}, group_window="PT5M")
    for tenant in ("acme", "bolt", "acme", None):
        await stack.notify(tenant=tenant, group="g")
    await stack.skip(timedelta(minutes=6))

    mails = by_sender(stack)
    subjects = {name: mail.subject for name, mail in mails.items()}
    assert subjects == {"acme": "2 in Acme", "bolt": "1 in Bolt", "example": "1 in none"}
    assert len({mail.headers["References"].partition("@")[0] for mail in mails.values()}) == 3
    assert "own of Acme" in mails["acme"].html and "default of Bolt" in mails["bolt"].html
    assert "For all" in mails["acme"].text and mails["acme"].headers["Reply-To"] == "a@acme.example"
    items = {item["tenant"]: item["count"] for item in (await stack.inbox())["items"]}
    assert items == {"acme": 2, "bolt": 1, None: 1}
    assert "Acme" in (await stack.api.get(link_in(mails["acme"], "more"))).text

    await stack.add_type("news", default_mode="daily", layout="named")
    for tenant in ("acme", "bolt", "bolt", None):
        await stack.notify("news", tenant=tenant)
    digests = await digests_become(stack, {"acme": 1, "bolt": 2, None: 1})
    assert digests[None]["key"] == f"daily:ada:{digests[None]['due_at'][:10]}"
    # A change of mode in one tenant moves only what waits there.
    await choose(stack, "acme", "news", email_mode="immediate")
    assert "named of Acme" in (await stack.wait_for_mail(4))[-1].html
    await stack.call("PUT", "/v1/types/news/policy", {"default_mode": "weekly"}, tenant="bolt")
    await stack.settle()
    digests = await digests_become(stack, {"bolt": 2, None: 1})
    assert (digests["bolt"]["mode"], digests[None]["mode"]) == ("weekly", "daily")
    await stack.call("PUT", "/v1/tenants/bolt", {"layout": "own"})
    await stack.skip_to(digests["bolt"]["due_at"], "digest:")
    await stack.wait_for_mail(6)
    mails = by_sender(stack)
    assert "own of Bolt" in mails["bolt"].html and "Bolt" not in mails["example"].html
    sent = await stack.deliveries(tenant="bolt", status="sent")
    assert [delivery["mode"] for delivery in sent] == ["weekly", "immediate"]


async def test_a_tenants_policy_and_choices_hold_at_planning_and_at_each_recheck(two):
    stack, switch = two, "/v1/users/ada/preferences"
    await stack.prefer(email_mode="none", inbox=False)
    own = await choose(stack, "acme", email_mode="immediate")
    assert (own["email_mode"], own["inbox"]) == ("immediate", False)
    await stack.call("PUT", switch, {"optional_email": False})
    await stack.call("PUT", switch, {"optional_email": True}, tenant="acme")
    events = {tenant: await stack.notify(tenant=tenant) for tenant in ("acme", "bolt")}
    await stack.wait_for_decision(events["acme"], "email", "sent", "accepted")
    await stack.wait_for_decision(events["bolt"], "email", "skipped", "email_off")

    for query, in_effect in [("?tenant=acme", False), ("", True)]:
        await stack.call("PUT", switch + query, {"optional_email": None})
        assert (await stack.get(switch, tenant="acme"))["optional_email"] is in_effect
    await stack.prefer(email_mode=None)
    await stack.add_type("other")
    stack.mailbox.refuse_next(450, times=3)
    waiting = [
        await stack.notify(key, tenant=t)
        for key, t in [("comment", "acme"), ("comment", "bolt"), ("other", "bolt")]
    ]
    await stack.settle()
    await stack.call("PUT", "/v1/types/comment/policy", {"email_enabled": False}, tenant="acme")
    await choose(stack, "bolt", "other", email_mode="none")
    await stack.skip(timedelta(minutes=1))
    outcomes = [
        ("skipped", "tenant_email_disabled"),
        ("sent", "accepted"),
        ("skipped", "email_off"),
    ]
    for event, outcome in zip(waiting, outcomes, strict=True):
        await stack.wait_for_decision(event, "email", *outcome)

    await stack.call("PUT", "/v1/types/comment/policy", {"enabled": False}, tenant="acme")
    await stack.wait_for_decision(
        await stack.notify(tenant="acme"), None, "skipped", "disabled_for_tenant"
    )
    await stack.call("DELETE", "/v1/types/comment/policy", tenant="acme")
    assert (await stack.get("/v1/types/comment/policy", tenant="acme"))["enabled"]


async def test_the_tenant_goes_with_toasts_snoozes_the_relay_the_access_check_and_webhooks(
    relayed, relay
):
    stack, actions = (
        relayed,
        [{"id": "later", "label": "Later", "snooze": "PT4H"}, {"id": "done", "label": "Done"}],
    )
    await stack.add_user()
    await stack.call(
        "PUT", "/v1/tenants/acme", {"name": "Acme", "brand": {"from": "a@acme.example"}}
    )
    laptop = await Laptop.enrol(stack, owner="ada")
    route = [{"channel": channel} for channel in ("inbox", "toast", "relay", "email")]
    secret = (await stack.get("/v1/signing-secret"))["secret"]
    async with Receiver() as hooks, AccessCheck(secret) as access:
        await stack.add_type(actions=actions, route=route, access_url=access.url)
        wanted = [
            "notification.acted",
            "notification.read",
            "email.sent",
            "toast.displayed",
            "user.unsubscribed",
        ]
        await stack.call("POST", "/v1/webhooks", {"url": hooks.url, "events": wanted})
        event = await stack.notify(tenant="acme")
        [first] = await stack.wait_for_mail()
        await laptop.run()
        [toast] = await stack.items("/v1/end-user-notifications")
        assert "Acme" in (await stack.api.get(laptop.page_url(toast["uuid"]))).text
        await stack.api.post(link_in(first, "confirm"), data={"action": "later"})
        await stack.skip(timedelta(hours=5), "notification:")
        again = (await stack.wait_for_mail(2))[-1]
        assert again.sender == "a@acme.example"
        await stack.api.post(link_in(again, "confirm"), data={"action": "done"})
        await stack.api.post(link_in(again, "unsubscribe"))
        await stack.settle()

    told = {
        (request.event["type"], request.event["data"].get("tenant")) for request in hooks.requests
    }
    assert told == {(name, "acme") for name in wanted}
    assert {request.event["tenant"] for request in relay.requests} == {"acme"}
    assert {request["notifications"][event]["tenant"] for request in access.requests} == {"acme"}
    export = await stack.get("/v1/users/ada/export")
    assert {
        row["tenant"] for part in ("preferences", "notifications", "emails") for row in export[part]
    } == {"acme"}
    assert link_in(again, "confirm") not in str(export) and "token=hidden" in str(export)
    await stack.call("POST", "/v1/users/ada/erase")
    assert await stack.sql("SELECT FROM preferences UNION ALL SELECT FROM deliveries") == []


async def test_one_tenants_refused_sender_does_not_hold_the_provider_for_the_others(two):
    stack, users = two, await two.add_users(HOLD_AFTER + 2)
    refusal = "554 Message rejected: Email address is not verified."
    stack.mailbox.refuse_everyone(refusal, at="DATA", about=b"acme.example")
    await stack.notify(tenant="acme", to=users)
    await stack.settle()

    assert {d["reason"] for d in await stack.deliveries()} == {"temporary_refusal"}
    assert [provider["held_since"] for provider in await stack.items("/v1/providers")] == [None]


async def test_a_code_and_a_reminder_have_their_tenants_sender(two):
    stack = two
    await stack.add_type(
        "code", transactional=True, templates={"en": {"title": "For {{ tenant.name }}"}}
    )
    await stack.add_type("ask", acknowledge={"remind_every": "P1D", "within": "P3D"})
    await stack.notify("code", tenant="bolt", to=[{"email": "guest@example.org"}])
    await stack.notify("ask", tenant="acme")
    await stack.skip(timedelta(days=1, hours=1), "notification:")

    await stack.wait_for_mail(3)
    assert by_sender(stack)["bolt"].subject == "For Bolt"
    assert [mail.sender for mail in stack.mailbox.to("ada@example.org")] == [
        "news@acme.example"
    ] * 2
