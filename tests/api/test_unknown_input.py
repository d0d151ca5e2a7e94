"""No /v1 route ignores a part of a request."""

import json
from datetime import UTC, datetime

import httpx
import pytest
from standardwebhooks import Webhook

from api.app import build_app
from tests.api.test_guards import routes_of
from tests.support.laptop import Laptop
from tests.support.openapi import operations

RESEND, RESEND_SECRET = "/v1/webhooks/resend", "whsec_" + "a" * 32
FLEET_WEBHOOK = "/v1/fleet/failing-policies"
# Their bodies are not ours to define: files, and Resend's and Fleet's events.
OPEN_BODIES = {"/v1/users/import", "/v1/hosts/owners", FLEET_WEBHOOK, RESEND}
OPEN_BODIES |= {"/v1/users/{user_id}/push-subscriptions"}

pytestmark = pytest.mark.settings(worker=False, resend_webhook_secret=RESEND_SECRET)


def refused(reply):
    return [error["field"] for error in reply.json()["errors"]] if reply.status_code == 422 else []


def signed(body):
    at = datetime.now(UTC)
    signature = Webhook(RESEND_SECRET).sign("msg_1", at, body)
    stamp = str(int(at.timestamp()))
    return {"svix-id": "msg_1", "svix-timestamp": stamp, "svix-signature": signature}


async def test_every_route_names_what_it_does_not_know_once_the_caller_is_known(forum, document):
    routes = [r for r in routes_of(build_app(forum.services)) if r.path.startswith("/v1/")]
    # The query and body of one are the provider's to define, and the other's query is its guard.
    routes = [r for r in routes if r.path not in ("/v1/channels/{name}/callback", FLEET_WEBHOOK)]
    described = {(method, path): operation for method, path, operation in operations(document)}
    assert len(routes) > 60

    async with httpx.AsyncClient(base_url=forum.url) as stranger:
        for route in routes:
            method, url = route.method, route.url
            own = {"content": "{}", "headers": signed("{}")} if route.path == RESEND else {}
            reply = await forum.api.request(method, f"{url}?colour=red", **own)
            assert refused(reply) == ["colour"], route
            reply = await stranger.request(method, f"{url}?colour=red", json={"colour": "red"})
            assert reply.status_code == 401, route

            if route.path not in OPEN_BODIES:
                reply = await forum.api.request(method, url, json={"colour": "red"})
                assert "colour" in refused(reply), route

            operation = described[method, route.path.replace(":uuid", "")]
            for parameter in operation.get("parameters", []):
                name, schema = parameter["name"], parameter["schema"]
                if parameter["in"] == "query":
                    reply = await forum.api.request(method, f"{url}?{name}=1&{name}=2")
                    assert ("more than once" in reply.text) == ("'items'" not in str(schema)), route
                    assert "no such parameter" not in reply.text, route


async def test_nothing_of_a_refused_request_is_applied(make_stack):
    forum = await make_stack()
    await forum.add_type(email=False)
    await forum.add_user()
    event = await forum.notify()
    await forum.wait_for_inbox()

    for method, path, body, field in [
        ("DELETE", f"/v1/notifications/{event}?user=bo", b"", "user"),
        ("DELETE", f"/v1/notifications/{event}", b'{"user": "bo"}', "user"),
        ("DELETE", f"/v1/notifications/{event}", b"user=bo", "body"),
        ("POST", "/v1/users/ada/inbox/read-all", b'{"group": "post/1"}', "body"),
        ("POST", "/v1/users/ada/inbox/read-all", b"false", "body"),
        ("DELETE", "/v1/topics/news/users/ada", b'{"muted": true}', "muted"),
        ("PUT", "/v1/topics/news/users/ada", json.dumps(["ada"] * 50_000), "body"),
    ]:
        assert refused(await forum.api.request(method, path, content=body)) == [field]

    assert (await forum.inbox())["unread"] == 1
    assert await forum.items("/v1/topics/news/users") == []


async def test_a_body_that_says_nothing_is_taken_and_a_user_token_is_held_to_the_rule(forum):
    token = (await forum.call("POST", "/v1/users/ada/tokens"))["token"]
    path, headers = "/v1/users/me/inbox/read-all", {"Authorization": f"Bearer {token}"}

    for body in (b"", b"{}", b" { }\n", b"null", b"[]"):
        assert (await forum.api.post(path, content=body, headers=headers)).json() == {"unread": 0}
        assert (await forum.api.put("/v1/topics/news/users/ada", content=body)).status_code == 204
    assert refused(await forum.api.post(f"{path}?colour=red", headers=headers)) == ["colour"]


async def test_a_page_on_another_site_can_read_the_refusal(forum):
    origin, path = {"Origin": "http://localhost:3000"}, "/v1/users/ada/inbox?colour=red"

    asked = await forum.api.options(path, headers=origin | {"Access-Control-Request-Method": "GET"})
    reply = await forum.api.get(path, headers=origin)

    assert (asked.status_code, refused(reply)) == (200, ["colour"])
    assert reply.headers["access-control-allow-origin"] == origin["Origin"]


async def test_users_are_found_by_address_and_hosts_by_hardware_in_any_letter_case(forum):
    await forum.add_user("bo", email="Bo+x@Example.org")
    await forum.add_user("cy", email="bo+X@example.org")
    await forum.add_user("di", email="bo+x@example.org.uk")
    mac = await Laptop.enrol(forum, "Mac", owner="ada")
    await Laptop.enrol(forum, "Mac2", owner="ada")

    async def ids(path, **filters):
        return [item["id"] for item in await forum.items(path, **filters)]

    assert await ids("/v1/users", email="BO+X@EXAMPLE.ORG") == ["bo", "cy"]
    assert await ids("/v1/users", email="bo+x@example.org", cursor="bo") == ["cy"]
    assert await ids("/v1/users", email="nobody@example.org") == []
    assert refused(await forum.api.get("/v1/users?email=")) == ["email"]
    assert await ids("/v1/hosts", hardware_uuid="UUID-mAC") == [mac.id]
    assert await ids("/v1/hosts", hardware_uuid="uuid-Mac", owner="bo") == []
