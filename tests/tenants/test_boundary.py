"""A tenant's token, and the links in its email, see and change nothing of another's.

The walk takes its routes from the app, so a new one fails here until the walk can call it.
"""

import asyncio
import json
import re
from itertools import product
from uuid import UUID

import httpx

from api.app import build_app
from api.auth import UserGuard
from api.linked.guard import LinkGuard
from api.linked.short import long_link
from rules.tokens import Purpose
from tests.api.test_guards import routes_of
from tests.inbox.test_stream import LISTENERS, Heard
from tests.support.dump import dump_of
from tests.support.links import link_in
from tests.support.push_service import PushService
from tests.support.tenants import bearing, by_sender, choose, token_for
from tests.support.waiting import eventually

STREAM = "/v1/users/{user_id}/inbox/stream"
ACTIONS = [{"id": "yes", "label": "Yes"}]
# Ada has this many items in acme, and more in the others.
OWN_ITEMS = 2
USER = "/v1/users/{user_id}"


class Holdings:
    """What ada has in one tenant, or in none: both use the same type, group and shared topic."""

    @classmethod
    async def make(cls, stack, service, tenant):
        self, within = cls(), {"tenant": tenant} if tenant else {}
        self.topic = f"secret-of-{tenant}"
        data = {"who": self.topic}
        await stack.call("PUT", f"/v1/topics/{self.topic}", {"name": self.topic})
        self.events = [
            await stack.notify(key, to=["ada"], topics=[self.topic, "shared"], data=data, **more)
            for key, more in [("comment", {"group": "g"} | within), ("question", within)]
        ]
        await stack.settle()
        items = (await stack.inbox())["items"]
        self.items = [item["id"] for item in items if item["notification_id"] in self.events]
        path = "/v1/users/ada/push-subscriptions"
        self.browser = service.subscribe((await stack.get(path))["public_key"], self.topic)
        self.subscription = (await stack.call("POST", path, self.browser.subscription, **within))[
            "id"
        ]
        if tenant != "acme":
            await stack.call("PUT", f"/v1/topics/{self.topic}/users/ada", {"muted": True}, **within)
        return self

    @property
    def marks(self):
        return [self.topic, self.subscription, *self.events, *self.items]


def requests_to(route, own, others):
    """Every way to call a route that takes a token: with its own ids, and with each other's."""
    everyone = [*others, own]
    values = {
        "user_id": ["me"],
        "type": ["comment"],
        "item": [item for each in everyone for item in each.items],
        "topic": ["shared", *(each.topic for each in everyone)],
        "subscription_id": [each.subscription for each in everyone],
    }
    bodies = {
        f"POST {USER}/inbox/read-all": [{"group": "g"}, None],
        f"POST {USER}/inbox/{{item}}/actions": [{"action": "yes"}],
        f"PUT {USER}/preferences": [{"optional_email": False}],
        f"PUT {USER}/preferences/{{type}}": [{"email_mode": "weekly", "inbox": False}],
        "PUT /v1/topics/{topic}/users/{user_id}": [
            {"muted": False},
            {"muted": True},
            {"watching": True},
        ],
        f"POST {USER}/push-subscriptions": [own.browser.subscription],
    }
    names = re.findall(r"{(\w+)}", route.path)
    for chosen in product(*(values[name] for name in names)):
        for body in bodies.get(str(route), [None]):
            yield route.path.format_map(dict(zip(names, chosen, strict=True))), body


async def links_of(stack, token):
    """By path, the links of acme's email, and its token where a page takes that too."""
    mails = [mail for mail in stack.mailbox.messages if "acme" in mail.sender]
    [question] = [mail for mail in mails if "/confirm?" in mail.text]
    pages = ("settings/notifications", "unsubscribe", "mute", "confirm")
    links = {f"/{page}": [link_in(question, page)] for page in pages}
    links["/settings/notifications"].append(f"/settings/notifications?token={token}")
    handle, _ = stack.services.tokens.read_any(Purpose.MUTE, links["/mute"][0].partition("=")[2])
    ids = [UUID(delivery["id"]) for delivery in await stack.deliveries(tenant="acme")]
    links["/more"] = [stack.services.links.more(handle, id_) for id_ in ids]
    links["/a"] = [stack.services.links.answer(handle, id_) for id_ in ids]
    return links


def forms_for(path, others):
    if path == "/settings/notifications":
        edits = [{"email:comment": "daily"}, {"optional_email": ""}, {"language": "pl"}]
        edits += [{"time_zone": "Asia/Tokyo"}, {"quiet_start": "00:00", "quiet_end": "23:59"}]
        forms = [edit | {"shown": json.dumps(dict.fromkeys(edit, "was"))} for edit in edits]
        return [*forms, {"shown": "{}", "unmute": ["shared", *(each.topic for each in others)]}]
    return {
        "/unsubscribe": [{"List-Unsubscribe": "One-Click"}, {"undo": "1"}],
        "/mute": [{}, {"undo": "1"}],
        "/confirm": [{"action": "yes"}],
    }[path]


async def walk(client, routes, token, links, own, others):
    """Each answer, by its request. Every route must have let at least one request through."""
    answers = {}
    for route in routes:
        replies = {}
        if isinstance(route.guard, UserGuard):
            for url, body in requests_to(route, own, others):
                send = {"json": body, "headers": bearing(token)}
                replies[url, str(body)] = await client.request(route.method, url, **send)
            elsewhere = await client.request(route.method, f"{url}?tenant=bolt", **send)
            assert elsewhere.status_code == 403, route
        else:
            forms = forms_for(route.path, others) if route.method == "POST" else [None]
            for link, form in product(links[route.path], forms):
                replies[link, str(form)] = await client.request(route.method, link, data=form)
        assert any(reply.is_success for reply in replies.values()), route
        assert not any(reply.is_server_error for reply in replies.values()), route
        answers |= {(route.method, *request): reply.text for request, reply in replies.items()}
    return answers


async def test_no_route_that_takes_a_token_or_a_link_crosses_a_tenants_boundary(make_stack):
    async with PushService() as service:
        stack = await make_stack(environment=service.environment)
        await stack.add_user()
        await stack.add_type(offer_mute=True)
        await stack.add_type("question", offer_mute=True, actions=ACTIONS)
        for tenant in ("acme", "bolt"):
            brand = {"name": f"secret-of-{tenant}", "from": f"news@{tenant}.example"}
            await stack.call("PUT", f"/v1/tenants/{tenant}", {"brand": brand})
        own = await Holdings.make(stack, service, "acme")
        token = await token_for(stack, "acme")
        links, app = await links_of(stack, token), build_app(stack.services)
        routes = [
            route
            for route in routes_of(app)
            if isinstance(route.guard, UserGuard | LinkGuard) or route.guard is long_link
            # The next test follows the stream.
            if route.path != STREAM and route.method != "HEAD"
        ]
        reading = [route for route in routes if route.method == "GET"]
        # Those that remove go last, so that the others have something to work on.
        writing = sorted(
            (r for r in routes if r.method != "GET"), key=lambda r: r.method == "DELETE"
        )
        client = httpx.AsyncClient(
            base_url=stack.url, transport=httpx.ASGITransport(app), follow_redirects=True
        )
        alone = await walk(client, reading, token, links, own, [])

        others = [await Holdings.make(stack, service, tenant) for tenant in ("bolt", None)]
    await stack.call("PUT", "/v1/topics/shared/users/ada", {"muted": True}, tenant="bolt")
    await choose(stack, "bolt", email_mode="daily")
    await stack.call("PUT", "/v1/types/question/policy", {"locked": True}, tenant="bolt")
    await stack.call("PUT", "/v1/users/ada/preferences", {"optional_email": False}, tenant="bolt")
    await stack.mark({"id": others[0].items[0]}, "archive")
    await stack.mark({"id": others[1].items[0]}, "read")
    await stack.settle()
    await stack.stop_worker()
    before = set((await dump_of(stack)).splitlines())

    assert await walk(client, reading, token, links, own, []) == alone
    answers = await walk(client, writing, token, links, own, others)
    answers |= await walk(client, reading, token, links, own, others)

    marks = [mark for each in others for mark in each.marks]
    assert [request for request, text in answers.items() if any(m in text for m in marks)] == []
    counts = {int(n) for text in answers.values() for n in re.findall(r'"unread":(\d+)', text)}
    assert max(counts) <= OWN_ITEMS and 0 in counts
    changed = before ^ set((await dump_of(stack)).splitlines())
    is_own = re.compile("|".join([r"\bacme\b", *own.events]))
    assert len(changed) > 10
    assert [row for row in changed if not is_own.search(row)] == []
    # Nor does it learn whether an event of another's exists.
    for path in ("read-all", f"{own.items[0]}/read"):
        asked = {"params": {"up_to": others[0].events[0]}, "headers": bearing(token)}
        assert (await client.post(f"/v1/users/me/inbox/{path}", **asked)).status_code == 422


async def test_a_tenants_stream_is_silent_about_the_others_and_ends_with_its_tenant(two):
    stack, url = two, "/v1/users/me/inbox/stream"
    await stack.add_type("question", actions=ACTIONS, email=False)
    # A stream that opens before the server listens is told its count twice.
    await eventually(lambda: stack.sql(f"SELECT 1 {LISTENERS}"))
    whole = (await stack.call("POST", "/v1/users/ada/tokens"))["token"]
    async with (
        stack.api.stream("GET", url, headers=bearing(await token_for(stack, "acme"))) as first,
        stack.api.stream("GET", url, headers=bearing(whole)) as second,
    ):
        acme, everything = Heard(first), Heard(second)
        await asyncio.gather(acme.reaches(0), everything.reaches(0))
        await stack.notify("question", tenant="acme")
        await asyncio.gather(acme.reaches(1), everything.reaches(1))

        event = await stack.notify("question", tenant="bolt")
        await stack.notify("question")
        await everything.reaches(3)
        [item] = (await stack.inbox(tenant="bolt"))["items"]
        await stack.mark(item, "read")
        await everything.reaches(2)
        await stack.mark(item, "unread")
        await everything.reaches(3)
        await stack.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "yes"})
        await everything.reaches(2)
        await stack.notify("question", tenant="bolt")
        await everything.reaches(3)
        await stack.withdraw(event)
        await stack.call("DELETE", "/v1/tenants/bolt")
        await everything.reaches(2)
        await stack.notify("question", tenant="acme")
        await acme.reaches(2)
        assert acme.counts == [0, 1, 2]

        await stack.call("DELETE", "/v1/tenants/acme")
        await acme.ends()
        await everything.reaches(1)
        everything.reading.cancel()


async def test_tenants_share_a_browser_and_each_is_turned_on_in_it_apart(make_stack):
    path = "/v1/users/me/push-subscriptions"
    async with PushService() as service:
        stack = await make_stack(environment=service.environment)
        await stack.add_user()
        await stack.add_type(email=False, route=[{"channel": "push"}])
        tokens = {}
        for tenant in ("acme", "bolt"):
            await stack.call("PUT", f"/v1/tenants/{tenant}", {})
            tokens[tenant] = bearing(await token_for(stack, tenant))
        key = (await stack.api.get(path, headers=tokens["acme"])).json()["public_key"]
        browser = service.subscribe(key).subscription

        async def shown():
            service.accepted.clear()
            for tenant in ("acme", "bolt", None):
                await stack.notify(tenant=tenant, group="g", data={"who": str(tenant)})
            await stack.settle()
            return {p.notice["title"].split()[0]: p.notice["tag"] for p in service.accepted}

        id_ = (await stack.api.post(path, json=browser, headers=tokens["acme"])).json()["id"]
        assert [*await shown()] == ["acme"]
        seen = (await stack.api.get(path, params={"kept": id_}, headers=tokens["bolt"])).json()
        assert (seen["items"], seen["is_theirs"]) == ([], True)
        await stack.api.post(path, json=browser, headers=tokens["bolt"])
        assert len(set((await shown()).values())) == 2

        await stack.api.delete(path, headers=tokens["acme"])
        assert [*await shown()] == ["bolt"]
        await stack.call("DELETE", "/v1/tenants/bolt")
        assert await stack.items("/v1/users/ada/push-subscriptions") == []


async def test_a_link_in_a_tenants_email_changes_only_that_tenant(two):
    stack = two
    await stack.call("PUT", "/v1/topics/t/users/ada")

    async def mailed(**event):
        stack.mailbox.messages.clear()
        for tenant in ("acme", "bolt", None):
            await stack.notify(tenant=tenant, **event)
        await stack.settle()
        return by_sender(stack)

    mails = await mailed(topic="t")
    page = await stack.api.get(link_in(mails["acme"], "settings/notifications"))
    assert "Acme" in page.text and "#b4232c" in page.text and 'name="time_zone"' not in page.text
    await stack.api.post(link_in(mails["acme"], "mute"))
    assert (await mailed(topic="t")).keys() == {"bolt", "example"}
    # A general mute holds in every tenant, but for one in which it is lifted.
    await stack.api.post(link_in(mails["example"], "mute"))
    await stack.api.post(link_in(mails["bolt"], "mute"), data={"undo": "1"})
    assert (await mailed(topic="t")).keys() == {"bolt"}

    await stack.api.post(link_in(mails["acme"], "unsubscribe"))
    assert (await mailed()).keys() == {"bolt", "example"}
