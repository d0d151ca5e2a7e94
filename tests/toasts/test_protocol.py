"""The agent and device routes, as orbit and a toast's window use them."""

import asyncio
import gzip
import hashlib
import json
from uuid import uuid4

import pytest

from api.fleet.limiter import FAILURES
from tests.support.laptop import Laptop
from tests.support.outage import losing_the_database
from tests.support.stack import ENROLL_SECRET

pytestmark = pytest.mark.settings(worker=False)


def refusal(reply):
    [error] = reply.json()["errors"]
    assert error["reason"]
    return reply.status_code, reply.json()["message"], error["name"]


async def ping(laptop, token, **options):
    path = f"/api/latest/fleet/device/{token}/ping"
    return (await laptop.request("HEAD", path, **options)).status_code


async def test_enrolling_again_replaces_the_key_and_only_its_hash_is_kept(stack, mac):
    again = await Laptop.enrol(stack)

    assert again.id == mac.id
    assert refusal(await mac.orbit("config")) == (401, "Authentication required", "base")
    reply = await again.orbit("config")
    assert reply.json() == {
        "notifications": {"pending_script_execution_ids": []},
        "script_execution_timeout": 300,
    }
    [(digest, row)] = await stack.sql("SELECT node_key_digest, hosts::text FROM hosts")
    assert digest == hashlib.sha256(again.node_key.encode()).digest()
    assert again.node_key not in row
    for each in (reply, await mac.request("HEAD", "/api/fleet/orbit/ping")):
        assert each.headers["X-Fleet-Capabilities"] == "orbit_endpoints,token_rotation"


@pytest.mark.parametrize("secret", [ENROLL_SECRET, None])
async def test_nobody_enrols_without_the_secret(make_stack, secret):
    stack = await make_stack(worker=False, enroll_secret=secret)
    for given in ("", "wrong", None, "é"):
        reply = await Laptop(stack, "x").orbit("enroll", enroll_secret=given, hardware_uuid="x")
        assert refusal(reply) == (401, "Authentication failed", "base")
    assert await stack.items("/v1/hosts") == []


async def test_a_poll_writes_seen_at_only_now_and_then(stack, mac):
    version = "SELECT xmin::text FROM hosts"
    before = await stack.sql(version)
    await mac.poll()
    assert await stack.sql(version) == before

    await stack.sql("UPDATE hosts SET seen_at = now() - interval '1 day'")
    await mac.poll()
    assert await stack.sql("SELECT seen_at > now() - interval '1 minute' FROM hosts") == [(True,)]


async def test_a_database_outage_is_a_503_and_never_a_401(stack, mac, database_url):
    poll = losing_the_database(database_url, "hosts", mac.orbit("config"))
    assert refusal(await poll)[0] == 503


@pytest.mark.settings()
async def test_odd_input_is_taken_or_refused_but_never_a_500(stack, mac):
    for route in ("enroll", "config", "device_token", "scripts/request", "scripts/result"):
        for body in (b"", b"[]", b"\xff", b"[" * 100_000, b'{"orbit_node_key": 1}', b"{}"):
            reply = await mac.request("POST", f"/api/fleet/orbit/{route}", content=body)
            assert refusal(reply)[0] in (400, 401), (route, body[:20])
    odd = {"enroll_secret": ENROLL_SECRET, "hardware_uuid": "a\0b", "hostname": "h" * 9000}
    assert (await mac.orbit("enroll", **odd)).status_code == 200
    assert await ping(mac, "%00") == 401

    uuid, execution_id = await mac.notify(), await mac.next_script()
    body = (
        f'{{"orbit_node_key": "{mac.node_key}", "execution_id": "{execution_id}", "runtime": 1e99,'
        f' "exit_code": {10**30}, "output": "{"x" * 40_000}a\\u0000b\\ud800"}}'
    )
    await mac.request("POST", "/api/fleet/orbit/scripts/result", content=body)

    assert await mac.standing(uuid) == ("pending", "unexpected_failure")
    result = await stack.get(f"/api/v1/fleet/scripts/results/{execution_id}")
    assert (len(result["output"]), result["output"][-4:]) == (10_000, "xab?")
    assert (result["exit_code"], result["hostname"], result["script_id"]) == (-1, "mac", None)
    unsigned = await mac.request("GET", f"/api/v1/fleet/scripts/results/{execution_id}")
    assert refusal(unsigned)[0] == 401


async def test_a_token_lasts_an_hour_and_an_hour_more_once_it_is_replaced(stack, mac):
    first = mac.token
    await mac.new_token()
    second = mac.token
    assert [await ping(mac, token) for token in (first, second, "other")] == [200, 200, 401]

    other = await Laptop.enrol(stack, "other")
    for token, status in ((first, 409), (second, 409), ("", 400), ("a/b", 400), ("a\n", 400)):
        assert (await other.orbit("device_token", device_auth_token=token)).status_code == status

    await stack.sql("UPDATE hosts SET token_expires_at = now() - interval '61 minutes'")
    await mac.orbit("device_token", device_auth_token=second)
    assert await ping(mac, second) == 401
    await mac.new_token()
    assert [await ping(mac, token) for token in (first, second, mac.token)] == [401, 401, 200]


@pytest.mark.settings()
async def test_a_host_with_no_fresh_token_is_given_no_url(stack, mac):
    await stack.sql("UPDATE hosts SET token_expires_at = now()")
    uuid = await mac.notify()

    script = await mac.fetch()

    assert (script["exit_code"], script["notification_url"]) == (-5, None)
    assert await mac.standing(uuid) == ("pending", "url_unresolved")


async def test_a_device_sees_and_answers_only_its_own_toasts(stack, mac):
    other = await Laptop.enrol(stack, "other")
    uuid = await mac.notify()

    assert (await mac.request("GET", mac.path(uuid).replace("latest", "v1"))).json() == {
        "title": "Restart tonight",
        "description": "Save your work by **18:00**.",
        "logo_url": None,
        "items": [],
        "actions": [{"id": "ok", "label": "Got it", "style": "primary"}],
    }
    for wanted in (uuid, uuid4(), "x"):
        for reply in (
            await other.request("GET", other.path(wanted)),
            await other.request("GET", f"/device/{other.token}/notifications/{wanted}"),
            await other.press(wanted),
        ):
            assert refusal(reply) == (404, "Resource Not Found", "base")
    for action in ("nope", "", None, 1):
        assert refusal(await mac.press(uuid, action)) == (422, "Validation Failed", "action")
    assert (await mac.request("GET", mac.path("").rstrip("/"))).status_code == 404
    assert (await mac.row(uuid))["status"] == "pending"


async def test_a_run_of_failures_bans_the_address_behind_the_proxy_and_no_other(stack, mac):
    port = int(stack.url.rpartition(":")[2])

    async def fail(times):
        """Pipelined, which takes a tenth of the time."""
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        request = (
            "HEAD /api/v1/fleet/device/!/ping HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.1"
        )
        writer.write(f"{request}\r\n\r\n".encode() * times)
        statuses = {(await reader.readuntil(b"\r\n\r\n")).split()[1] for _ in range(times)}
        writer.close()
        return statuses

    guesser, neighbour = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))
    await fail(5)
    assert await ping(mac, mac.token, headers=guesser) == 200
    assert await fail(FAILURES.amount) == {b"401"}

    banned = await mac.request("GET", mac.path(uuid4()), headers=guesser)
    assert refusal(banned) == (429, "limit exceeded", "base")
    assert await ping(mac, mac.token, headers=neighbour) == 200


async def test_osquery_is_kept_up_asked_nothing_and_makes_no_host(stack):
    async def post(route, packed=False, **body):
        content, headers = json.dumps(body).encode(), {}
        if packed:
            content, headers = gzip.compress(content, 1), {"Content-Encoding": "gzip"}
        reply = await stack.api.post(f"/api/v1/osquery/{route}", content=content, headers=headers)
        return reply.status_code, reply.json()

    def is_refused(status, body):
        return status == 401 and body["node_invalid"] is True and bool(body["error"])

    assert is_refused(*await post("enroll", enroll_secret="wrong"))
    _, key = await post("enroll", enroll_secret=ENROLL_SECRET, host_identifier="uuid-mac")
    answers = {
        "config": {},
        "log": {},
        "distributed/write": {},
        "distributed/read": {"queries": {}},
    }
    for route, answer in answers.items():
        assert await post(route, **key) == (200, answer)
        assert is_refused(*await post(route, node_key="another"))
    lines = [{"message": "x" * 1024 * 1024}] * 17
    for packed in (False, True):
        assert await post("log", packed, **key, log_type="status", data=lines) == (200, {})
    assert is_refused(*await post("log", True, node_key="another"))
    assert await stack.items("/v1/hosts") == []
