"""A key with only `send` gets back what it sent, and nothing that was stored."""

import re

import httpx
import pytest
from tocsin_client import AsyncTocsin

from api.app import build_app
from channels.push.subscriptions import SAMPLE
from tests.api.test_guards import SOME_ID, routes_of
from tests.support.console import new_key
from tests.support.laptop import Laptop

MARK = "marker"
NEVER = "1970-01-01T00:00:00Z"
EVENT = {"type": "comment", "to": ["ada"], "data": {"who": "Bo"}}
TOAST = {"title": MARK, "items": [{"name": "Firefox"}, {"name": MARK}]}
NEW = {"id", "uuid", "workflow_url"}

# By route: a body, and the fields of the answer that may be filled, as they were sent or made now.
WRITES = {
    "POST /v1/notifications": (EVENT, NEW),
    "POST /v1/notifications/dry-run": (EVENT, {"recipients", "reached", "complete", "starts_at"}),
    "PUT /v1/users/{user_id}": ({}, {"id"}),
    "POST /v1/users/import": (
        "id\nada\n",
        {"imported", "created", "updated", "failed", "columns", "keyed_by", "dry_run"},
    ),
    "PUT /v1/users/{user_id}/preferences/{type}": ({}, {"type"}),
    "PUT /v1/users/{user_id}/preferences": ({"optional_email": True}, {"optional_email"}),
    "PUT /v1/topics/{topic}": ({"name": "A thread"}, set()),
    "POST /v1/users/{user_id}/push-subscriptions": (SAMPLE, {"id", "label"}),
    "PATCH /v1/hosts/{host_id}": ({}, {"id"}),
    "POST /v1/hosts/{host_id}/notifications": ({"kind": "message", "payload": TOAST}, NEW),
    "POST /v1/end-user-notifications/{uuid}/redispatch": ({}, {"uuid", "workflow_url"}),
    "PUT /v1/end-user-notifications/{uuid}/items/{name}": (
        {"status": "installed"},
        {"uuid", "workflow_url", "item_statuses"},
    ),
    "POST /v1/users/{user_id}/inbox/{item}/actions": ({"action": "ok"}, set()),
}


@pytest.fixture
async def seeded(stack):
    """The names that paths take. All else that is stored is marked, where it is text."""
    actions = [{"id": "ok", "label": MARK}, {"id": MARK, "label": MARK}]
    await stack.add_type(name=MARK, actions=actions)
    quiet = {"start": "01:00", "end": "02:00"}
    await stack.add_user(email=f"{MARK}@example.org", name=MARK, language="pl", quiet_hours=quiet)
    await stack.prefer(email_mode="weekly")
    laptop = await Laptop.enrol(stack, MARK, owner="ada")
    toast = await laptop.notify(TOAST)
    await stack.call("PUT", f"/v1/end-user-notifications/{toast}/items/{MARK}", {"status": MARK})
    event = await stack.notify(data={"who": MARK})
    [item] = await stack.wait_for_inbox()
    names = {"user_id": "ada", "type": "comment", "key": "comment", "name": "Firefox"}
    return names | {
        "host_id": laptop.id,
        "uuid": toast,
        "notification_id": event,
        "item": item["id"],
    }


def filled(answer):
    return {name for name, value in answer.items() if value not in (None, [], {}, NEVER)}


async def leaks(stack, routes, names):
    key, found = (await new_key(stack, "send"))["key"], []
    headers = {"Authorization": f"Bearer {key}"}
    # What settles or removes something comes last, and the user last of all.
    settles = ("/archive", "/resolve")
    order = lambda r: (r.method == "DELETE", r.path.endswith(settles), -len(r.path))  # noqa: E731
    async with httpx.AsyncClient(base_url=stack.url, headers=headers) as sender:
        for route in sorted(routes, key=order):
            url = re.sub(r"{(\w+)[^}]*}", lambda m: str(names.get(m[1], SOME_ID)), route.path)
            body, allowed = WRITES.get(str(route), (None, set()))
            if isinstance(body, str):
                reply = await sender.post(url, content=body, headers={"Content-Type": "text/csv"})
            else:
                reply = await sender.request(route.method, url, json=body)
            texts = [reply.text]
            if route.path.startswith("/v1/") and route.scopes == {"send"}:
                assert reply.is_success, f"{route} needs an entry in WRITES: {reply.text}"
                if extra := filled(reply.json() if reply.content else {}) - allowed:
                    found.append(f"{route} gives {sorted(extra)}")
                # A refusal must not quote what is stored either.
                for name in body if isinstance(body, dict) else ():
                    wrong = await sender.request(route.method, url, json=body | {name: "wrong"})
                    texts.append(wrong.text)
            if any(MARK in text for text in texts):
                found.append(f"{route} quotes what is stored")
    return found


async def test_no_route_gives_a_stored_field(stack, seeded):
    routes = routes_of(build_app(stack.services))
    assert WRITES.keys() <= set(map(str, routes))

    assert await leaks(stack, routes, seeded) == []


async def test_the_client_reads_what_was_sent_and_a_key_that_reads_gets_the_rest(stack, seeded):
    host, toast = seeded["host_id"], seeded["uuid"]
    for scopes, stored in [(["send"], None), (["send", "read"], MARK)]:
        async with AsyncTocsin(stack.url, (await new_key(stack, *scopes))["key"]) as tocsin:
            user = await tocsin.put_user("ada", time_zone="europe/kyiv")
            assert (user.id, user.time_zone, user.name) == ("ada", "Europe/Kyiv", stored)
            choice = await tocsin.put_preference("ada", "comment", toast=False)
            assert (choice.toast, choice.name) == (False, stored)
            changed = await tocsin.change_host(host, owner="ada")
            assert (changed.owner, changed.hostname) == ("ada", stored)
            shown = await tocsin.set_toast_item_status(toast, "Firefox", "installed")
            assert shown.item_statuses["Firefox"] == "installed"
            assert shown.payload.get("title") == stored
            assert (await tocsin.redispatch_toast(toast)).payload.get("title") == stored

    token = (await stack.call("POST", "/v1/users/ada/tokens"))["token"]
    async with AsyncTocsin(stack.url, token) as own:
        assert (await own.put_preference("me", "comment")).email_mode == "weekly"
