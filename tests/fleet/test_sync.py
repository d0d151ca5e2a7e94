"""Fleet's hosts and their people, as Tocsin reads them."""

import json

import pytest
from tocsin_client import AsyncTocsin

from activities.fleet.sync import schedule_id
from config.settings import Settings
from kinds.policy import Payload
from rules.fleet import FleetHost
from tests.support.fleet_server import TOKEN, WEBHOOK_SECRET, sync
from tests.support.histories import result_of
from tests.support.laptop import Laptop
from tests.support.receiver import Receiver
from tests.support.waiting import eventually
from tocsin.checks.findings import Unfit
from tocsin.checks.settings import check_settings, read_settings
from tocsin.reconcile import reconcile

IDP, CUSTOM, CHROME = "mdm_idp_accounts", "custom", "google_chrome_profiles"


@pytest.mark.parametrize(
    ("idp", "mapped", "address"),
    [
        ("Ada@Example.org", {"b@example.org": IDP}, "ada@example.org"),
        ("ada", {"c@example.org": CUSTOM, "b@example.org": IDP}, "b@example.org"),
        (None, {"d@example.org": CHROME, "c@example.org": CUSTOM}, "c@example.org"),
        (None, {"d@example.org": CHROME}, None),
        (None, {"a@example.org": IDP, "b@example.org": IDP, "c@example.org": CUSTOM}, None),
    ],
)
def test_the_owner_comes_from_the_best_source(idp, mapped, address):
    mapping = [{"email": email, "source": source} for email, source in mapped.items()]
    host = FleetHost(id=1, end_users=[{"idp_username": idp}], device_mapping=mapping)
    assert host.owner_address() == address


@pytest.mark.parametrize(
    ("url", "token", "faulty"),
    [
        ("https://fleet.example.org/behind/", TOKEN, None),
        ("http://127.0.0.1:8412", TOKEN, None),
        ("http://fleet.example.org", TOKEN, "URL"),
        ("https://me:hunter2@fleet.example.org", TOKEN, "URL"),
        ("https://fleet.example.org/api/v1/fleet", TOKEN, "URL"),
        ("https://fleet.example.org", None, "TOKEN"),
        ("https://fleet.example.org", "hunter2\nmore", "TOKEN"),
        (None, TOKEN, "TOKEN"),
    ],
)
async def test_the_settings_are_checked_at_the_start(url, token, faulty):
    given = {"database_url": "postgresql://db/t", "secret": "s", "public_url": "https://t.example"}
    given |= {"env": "development", "fleet_url": url} | ({"fleet_token": token} if token else {})
    try:
        findings = await check_settings(read_settings(Settings, _env_prefix="none", **given))
    except Unfit as unfit:
        findings = unfit.findings
    failed = [finding.name for finding in findings if finding.status == "failed"]
    assert failed == ([f"TOCSIN_FLEET_{faulty}"] if faulty else [])
    assert "hunter2" not in str(findings)


@pytest.mark.settings(worker=False)
async def test_hosts_and_owners_follow_fleet(beside_fleet, fleet):
    stack, fleet.most_a_page = beside_fleet, 3

    async def owners():
        return {name: host["owner"] for name, host in (await sync(stack)).items()}

    await stack.add_user("ada")
    await Laptop.enrol(stack, "own")
    one = fleet.add("one", idp="ADA@example.org")
    two = fleet.add("two", idp="bo@example.org", full_name="Bo Berg")
    three = fleet.add("three", emails={"ada@example.org": CHROME})
    four = fleet.add("four", emails={"cy@example.org": CUSTOM})
    hosts = await sync(stack)
    assert [(host["source"], host["owner"]) for host in hosts.values()] == [
        ("enrolled", None),
        *(("fleet", owner) for owner in ("ada", "bo@example.org", None, "cy@example.org")),
    ]
    assert (await stack.get("/v1/users/bo@example.org"))["name"] == "Bo Berg"

    await stack.call("PATCH", f"/v1/hosts/{hosts['three']['id']}", {"owner": "ada"})
    await stack.call("POST", "/v1/users/cy@example.org/erase")
    await stack.add_user("bo")
    one.idp = three.idp = "di@example.org"
    expected = {"own": None, "one": "di@example.org", "two": "bo", "three": "ada", "four": None}
    assert await owners() == expected
    subscribers = await stack.sql("SELECT user_id FROM subscriptions ORDER BY 1")
    assert subscribers == [("ada",), ("bo",), ("di@example.org",)]

    # In turn: deleted, out of the token's sight, enrolled anew, and now another machine.
    del fleet.hosts[one.id], fleet.hosts[three.id]
    two.in_team, four.uuid = False, "another"
    fleet.add("three")
    after = await sync(stack)
    same = {name: host["id"] == hosts[name]["id"] for name, host in after.items()}
    assert same == {"own": True, "two": True, "three": True, "four": False}
    assert after["three"]["owner"] == "ada"


@pytest.mark.settings(worker=False)
async def test_a_sync_that_fails_or_falls_short_deletes_nothing(beside_fleet, fleet):
    stack, fleet.most_a_page = beside_fleet, 1
    fleet.add("one"), fleet.add("two")
    before = await sync(stack)
    echo = b'{"message": "no %s"}' % TOKEN.encode()
    async with Receiver() as elsewhere:
        for cause, reply in {
            "answered 500": (500, {}, echo),
            "refused the token": (401, {}, echo),
            "not as Fleet does": (404, {}, b"<h1>Not found</h1>"),
            "not what Fleet sends": (200, {}, b"{}"),
            "no whole answer": (0, {}, b""),
            "redirect": (307, {"Location": elsewhere.url}, b""),
        }.items():
            fleet.tamper = lambda request, _, reply=reply: "page=1&" in request.target and reply
            refused = await stack.api.post("/v1/fleet/sync")
            assert (refused.status_code, cause in refused.text) == (503, True), refused.text
            assert TOKEN not in refused.text
        assert elsewhere.requests == []
    assert "tocsin_fleet_sync_failing 1" in (await stack.api.get("/metrics")).text

    fleet.tamper = lambda request, _: "page=" in request.target and (200, {}, b'{"hosts": []}')
    assert await sync(stack) == before


async def test_reconcile_makes_the_schedule_which_syncs_at_once(beside_fleet, fleet, temporal):
    stack = beside_fleet
    fleet.add("one")
    await reconcile(stack.settings, temporal.address)
    schedule = stack.temporal.get_schedule_handle(schedule_id(stack.services.runs))

    async def started():
        return (await schedule.describe()).info.recent_actions

    try:
        await result_of(stack, (await eventually(started))[0].action.workflow_id)
        assert [host["hostname"] for host in await stack.items("/v1/hosts")] == ["one"]
    finally:
        await schedule.delete()
        await stack._unschedule()


@pytest.mark.settings(worker=False)
async def test_a_failing_policy_raises_one_toast_for_each_mac(beside_fleet, fleet):
    stack = beside_fleet
    ids = [fleet.add("mac").id, fleet.add("pc", platform="windows").id, 7]

    async def post(policy, token=WEBHOOK_SECRET, timestamp="2027-01-04T08:00:00Z"):
        body = {
            "timestamp": timestamp,
            "policy": {"id": policy, "name": "FileVault", "resolution": "Turn it on.", "query": ""},
            "hosts": [{"id": id_, "hostname": "any"} for id_ in ids],
        }
        return await stack.api.post(
            "/v1/fleet/failing-policies", params={"token": token}, json=body
        )

    assert (await post(1, token="wrong")).status_code == 401
    # The hosts are not known yet, and Fleet repeats only what failed.
    fleet.token = "another"
    assert (await post(1)).status_code == 503
    fleet.token = TOKEN
    replies = [await post(1), await post(1, timestamp="2027-01-05T08:00:00Z"), await post(2)]
    assert [reply.json()["created"] for reply in replies] == [1, 0, 1]
    toasts = await stack.items("/v1/end-user-notifications", kind="policy")
    failing = {"policies": [{"name": "FileVault", "resolution": "Turn it on."}]}
    assert [each["payload"] for each in toasts] == [failing] * 2


@pytest.mark.settings(worker=False)
async def test_no_policy_that_fleet_can_send_fails_for_good(beside_fleet, fleet):
    stack, mac = beside_fleet, fleet.add("mac")
    await sync(stack)

    async def post(id_, name="FileVault", resolution=None, others=0):
        host = {"hostname": "any", "display_name": "Any", "url": "https://fleet.example/hosts/1"}
        hosts = [host | {"id": mac.id + n} for n in range(others + 1)]
        body = {"policy": {"id": id_, "name": name, "resolution": resolution}, "hosts": hosts}
        reply = await stack.api.post(
            f"/v1/fleet/failing-policies?token={WEBHOOK_SECRET}",
            content=json.dumps(body),
            headers={"Content-Type": "application/json"},
        )
        assert reply.is_success == (fleet.token == TOKEN), reply.text
        newest = (await stack.items("/v1/end-user-notifications"))[0]
        [policy] = Payload.model_validate(newest["payload"]).policies
        return policy.name, policy.resolution

    assert await post(1, "", "") == ("#1", None)
    assert await post(2, " \x1f\n", " \n") == ("#2", None)
    assert await post(3, "a\0\n<b>\ud800🔒", "1.\0\n2.") == ("a <b>🔒", "1.\n2.")
    assert await post(4, "n" * 300, "r" * 65_000) == ("n" * 254 + "…", "r" * 1999 + "…")
    # By default Fleet names all of a policy's hosts in one request.
    assert await post(5, "Many", others=7000) == ("Many", None)
    # A host that cannot be looked up holds up no other.
    fleet.token = "another"
    assert await post(6, "Known", others=1) == ("Known", None)


@pytest.mark.settings(worker=False)
async def test_the_client_syncs_and_sets_owners(beside_fleet, fleet):
    serial = f"C02X{fleet.add('one').id}"
    fleet.add("two", idp="ada@example.org")
    async with AsyncTocsin(beside_fleet.url, beside_fleet.key) as tocsin:
        assert (await tocsin.sync_fleet()).without_owner == 1
        owners = f"serial,owner\n{serial},ada@example.org\n".encode()
        assert (await tocsin.import_owners(owners)).changed == 1
        [host] = [host async for host in tocsin.hosts(hardware_serial=serial, conflict=False)]
        await tocsin.settle_host_conflict(host.id)
    assert (host.hostname, host.source, host.owner_by_hand) == ("one", "fleet", True)
