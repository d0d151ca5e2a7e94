"""Which machine a host is, and which hosts can show toasts."""

from asyncio import to_thread
from uuid import uuid4

import pytest
from tocsin_agent.agent import Agent
from tocsin_agent.machine import Machine as Hardware
from tocsin_agent.state import StateFolder

from models.laptops import enrolment
from rules.hosts import Machine, Namesake, host_of
from tests.support.console import Console, words_in
from tests.support.laptop import Laptop
from tests.support.stack import ENROLL_SECRET
from tocsin.checks.hosts import check_clones

ROUTE = [{"channel": "toast"}, {"channel": "email", "after": "PT1H", "unless": "seen"}]


def machine(name, serial=""):
    return Machine("uuid", "uuid", serial, name, "darwin")


def stored(name, serial="", contested=False, key=False):
    return Namesake(0, machine(name, serial), contested, key, False)


@pytest.mark.parametrize(
    ("enrols", "hosts", "place"),
    [
        (machine("a", "S1"), [stored("a", "S1")], 0),
        (machine("renamed", "s1"), [stored("a", "S1")], 0),
        (machine("A", "S1"), [stored("a")], 0),
        (machine("renamed"), [stored("a", key=True)], 0),
        (machine("b"), [stored("a")], None),
        (machine("b", "S2"), [stored("a")], None),
        (machine("a", "S2"), [stored("a", "S1", key=True)], None),
        (machine("a", "S2"), [stored("a"), stored("b", "S2")], 1),
        (machine("b", "S1"), [stored("a", "S1"), stored("b", "S1")], 1),
        (machine("a"), [stored("a"), stored("a")], None),
        (machine("a"), [stored("a", contested=True)], None),
        (machine("a"), [stored("a"), stored("a", contested=True, key=True)], 1),
    ],
)
def test_a_machine_gets_only_the_host_that_it_surely_is(enrols, hosts, place):
    assert host_of(enrols, hosts) is (None if place is None else hosts[place])


async def doctor(stack):
    async with stack.services.database.connect() as db:
        return [finding.status for finding in check_clones(await enrolment.conflicts(db))]


async def test_clones_get_no_toast_of_the_original_and_the_operator_settles_it(stack):
    await stack.add_user()
    ada = await Laptop.enrol(stack, owner="ada", hardware_serial="S1")
    assert await doctor(stack) == ["ok"]

    # Another serial: a host of its own.
    other = await Laptop.enrol(stack, hardware_serial="S2")
    uuid = await ada.notify()
    script = await ada.fetch()
    assert await other.poll() == []
    [listed] = await stack.items("/v1/hosts", conflict=True, hardware_serial="s2")
    assert (listed["id"], listed["owner"], listed["conflict"]) == (other.id, None, "duplicate")
    assert (await other.change(owner="ada"))["conflict"] is None

    # A copy of the key: the script finds it out, and the original enrols again as itself.
    assert "serial=S1\n" in script["script_contents"]
    await ada.report(script["execution_id"], 102)
    assert await ada.standing(uuid) == ("pending", "wrong_machine")
    assert (await ada.orbit("config")).status_code == 401
    ada = await Laptop.enrol(stack, hardware_serial="S1")
    assert ((await ada.host())["owner"], await doctor(stack)) == ("ada", ["warning"])

    # A perfect twin takes the host over, until the first machine polls again.
    twin = await Laptop.enrol(stack, hardware_serial="S1")
    await twin.poll()
    second = await twin.notify()
    fetched = await twin.fetch()
    assert (await ada.orbit("config")).status_code == 401
    assert (await twin.fetch(fetched["execution_id"]))["notification_url"] is None
    for toast in (uuid, second):
        assert await twin.standing(toast) == ("expired", "host_contested")
    ada = await Laptop.enrol(stack, hardware_serial="S1")
    assert ada.id != twin.id
    assert await ada.poll() == await twin.poll() == []
    assert await doctor(stack) == ["failed", "warning"]

    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        assert "so it shows no toasts" in words_in(await console.get(f"/hosts/{twin.id}"))
        assert f"/hosts/{other.id}" in (await console.get("/search", params={"q": "s2"})).text
        await console.submit(f"/hosts/{twin.id}/settle")
    await stack.call("DELETE", f"/v1/hosts/{ada.id}/conflict")
    assert await doctor(stack) == ["ok"]
    assert await twin.notify() == await twin.run()


@pytest.mark.settings(worker=False)
async def test_our_agent_keeps_its_host_when_upgraded_and_its_copy_does_not(stack, tmp_path):
    await stack.add_user()
    identity = str(uuid4())
    old = await Laptop.enrol(stack, "old-name", "ada", "tocsin-agent", hardware_uuid=identity)
    folder = StateFolder(tmp_path)
    folder.file.write_text(
        f'{{"hardware_uuid": "{identity}", "url": "{stack.url}", "results": {{}},'
        f' "enroll_secret": "{ENROLL_SECRET}", "node_key": "{old.node_key}"}}'
    )

    for hardware in (Hardware("U1", "S1"), Hardware(), Hardware("U1", "S2")):
        await to_thread(Agent(folder, stack.url, ENROLL_SECRET, print, hardware).poll)

    fields = ("hardware_uuid", "hardware_serial", "owner", "agent", "conflict")
    assert [[host[name] for name in fields] for host in await stack.items("/v1/hosts")] == [
        ["U1", "S1", "ada", "tocsin-agent", None],
        ["U1", "S2", None, "tocsin-agent", "duplicate"],
    ]


async def test_orbit_off_a_mac_gets_no_script_and_the_route_goes_on_at_once(stack):
    await stack.add_type(route=ROUTE)
    for user in ("ada", "bo"):
        await stack.add_user(user)
    orbit = await Laptop.enrol(stack, "pc", "ada", platform="windows")
    ours = await Laptop.enrol(stack, "own", "bo", "tocsin-agent", platform="windows")
    # As hosts that were enrolled before agents were told apart.
    await stack.sql("UPDATE hosts SET agent = NULL")
    early = await orbit.notify()
    await stack.settle()
    assert (await orbit.fetch())["exit_code"] == -6
    await ours.poll()

    event, direct = await stack.notify(to=["ada", "bo"]), await orbit.notify()

    for toast in (early, direct):
        assert await orbit.standing(toast) == ("expired", "not_a_mac")
    assert (await orbit.host())["no_toasts_reason"] == "not_a_mac"
    assert ("toast", "skipped", "not_a_mac") in await stack.timeline(event, "ada")
    assert await ours.standing(await ours.run()) == ("displayed", None)
    assert [message.to for message in stack.mailbox.messages] == ["ada@example.org"]
