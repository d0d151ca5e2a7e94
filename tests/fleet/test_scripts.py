"""Toasts through a stand-in Fleet, which runs their scripts."""

import asyncio
import os
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.async_api import expect

from activities.fleet.rounds import tend_scripts
from activities.fleet.sync import sync as read_fleet
from channels.wrapper import script_for
from models.fleet.connection import standing as fleet_standing
from rules.runs import fleet_run
from rules.steps import Row
from tests.support import clock
from tests.support.console import Console, words_in
from tests.support.fleet_server import TOKEN, Script, api_of, standing, sync, toast
from tests.support.waiting import eventually
from tocsin.checks.fleet import check_fleet, check_fleet_work

ROOT = Path(__file__).parents[2]
MINUTE = timedelta(minutes=1)
ROUTE = [{"channel": "toast"}, {"channel": "email", "after": "PT5M", "unless": "seen"}]


async def findings(stack):
    async with stack.services.database.connect() as db:
        found = [*await check_fleet(stack.settings), *check_fleet_work(await fleet_standing(db))]
    return [finding.name for finding in found if finding.status == "failed"]


async def test_the_guide_from_the_sync_to_who_is_left(beside_fleet, fleet):
    stack, guide = beside_fleet, (ROOT / "docs/fleet.md").read_text()
    ada, bo = fleet.add("a", idp="ada@example.org"), fleet.add("b", idp="bo@example.org")
    away = fleet.add("c", idp="cy@example.org", online=False)
    pc = fleet.add("d", idp="di@example.org", platform="windows")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "TOCSIN_URL": stack.url, "TOCSIN_API_KEY": stack.key}

    async def shell(commands, **more):
        process = await asyncio.create_subprocess_exec(
            "sh", "-ec", commands, env=environment | more, cwd=ROOT, stdout=asyncio.subprocess.PIPE
        )
        printed, _ = await process.communicate()
        assert process.returncode == 0
        return printed.decode()

    async def press(mac, action):
        await stack.call("POST", f"{api_of(mac.shown[-1])}/actions", {"action": action})

    connect, send, who_is_left = re.findall(r"^```(?:sh|console)\n(.*?)^```", guide, re.M | re.S)
    command, _, shown = connect.removeprefix("$ ").partition("\n")
    assert await shell(command) == shown
    event = (await shell(f"{send}echo $id")).split()[-1]
    await stack.settle()
    assert [mail.to for mail in stack.mailbox.messages] == ["di@example.org"]

    await fleet.check_in()
    assert (await stack.get(api_of(ada.shown[0])))["title"] == "Restart your laptop by Friday"
    await press(ada, "restarted")
    await press(bo, "later")
    await stack.skip(MINUTE, "fleet:")
    await stack.skip(125 * MINUTE, "notification:")
    assert [mail.to for mail in stack.mailbox.messages[1:]] == ["cy@example.org"]
    assert away.scripts == pc.scripts == []

    away.online = True
    await stack.skip(3 * MINUTE, "fleet:")
    await stack.skip(125 * MINUTE, "notification:")
    await fleet.check_in()
    assert [len(mac.shown) for mac in (ada, bo, away)] == [1, 2, 1]
    await press(away, "restarted")
    left = re.findall(r"^\s*(\w+)@example", await shell(who_is_left, id=event), re.M)
    assert left == ["bo", "di"]


async def test_the_script_is_fixed_and_its_credential_opens_one_toast(beside_fleet, fleet):
    stack, mac = beside_fleet, fleet.add("$(reboot)")
    [host] = (await sync(stack)).values()
    first, second = await toast(stack, host, "`reboot`"), await toast(stack, host)
    [script] = mac.scripts
    assert script.text == script_for(script.url)

    async def status(url, method="GET"):
        return (await stack.api.request(method, url)).status_code

    assert await status(api_of(script.url).replace(first, second)) == 401
    assert await status(api_of(script.url).partition("notifications")[0] + "ping", "HEAD") == 401
    await fleet.check_in()
    await stack.skip(MINUTE, "fleet:")
    assert await standing(stack, first) == ("displayed", None)
    await stack.call("POST", f"{api_of(script.url)}/actions", {"action": "ok"})
    assert (await status(script.url), await status(api_of(script.url))) == (401, 200)
    await stack.sql("UPDATE script_executions SET finished_at = finished_at - interval '1 hour'")
    assert await status(api_of(script.url)) == 401

    # Someone cancels the second in Fleet.
    mac.scripts[1].cancelled = True
    await stack.skip(16 * MINUTE, "fleet:")
    assert await standing(stack, second) == ("pending", "no_result")
    for workflow_id in stack.workflow_ids:
        history = await stack.temporal.get_workflow_handle(workflow_id).fetch_history()
        raw = b"".join(event.SerializeToString() for event in history.events)
        assert TOKEN.encode() not in raw and script.url.split("/")[-3].encode() not in raw


async def test_a_locked_screen_costs_a_script_in_ten_minutes_for_all_toasts(beside_fleet, fleet):
    stack, mac = beside_fleet, fleet.add("mac", locked=True)
    [host] = (await sync(stack)).values()
    first, second = await toast(stack, host), await toast(stack, host)
    await fleet.check_in()
    await stack.skip(MINUTE, "fleet:")
    assert await standing(stack, first) == ("pending", "screen_locked")
    await stack.skip(9 * MINUTE)
    assert (len(mac.scripts), await standing(stack, first)) == (1, ("pending", "screen_locked"))
    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        for held_since, promised in (("now()", False), ("NULL", True)):
            await stack.sql(f"UPDATE fleet_connection SET held_since = {held_since}")
            assert ("It is tried again" in words_in(await console.get("/hosts/1"))) == promised

    mac.locked = False
    await stack.skip(2 * MINUTE, "fleet:")
    await fleet.check_in()
    assert [url.rpartition("/")[2] for url in mac.shown] == [second]


async def test_what_is_no_longer_wanted_is_cancelled_and_would_show_nothing(beside_fleet, fleet):
    stack = beside_fleet
    macs = [fleet.add(name, idp=f"{name}@example.org") for name in ("moved", "erased", "kept")]
    await sync(stack)
    await stack.add_type(route=ROUTE)
    event = await stack.notify(topic="fleet-owners")
    await stack.settle()

    # With no worker, only the page's own recheck can stop it.
    await stack.stop_worker()
    macs[0].idp = "kept@example.org"
    await sync(stack)
    assert await fleet.run(Script(macs[0], macs[0].scripts[0].text)) == 31
    await stack.start_worker()
    await stack.call("POST", "/v1/users/erased@example.org/erase")
    await stack.withdraw(event)
    await stack.skip(MINUTE, "fleet:")
    assert [script.cancelled for script in fleet.scripts.values()] == [True] * 3
    assert [await fleet.run(script) for script in fleet.scripts.values()] == [31] * 3
    assert await stack.running("fleet:") == []


async def test_a_lost_reply_never_makes_a_second_script(beside_fleet, fleet):
    stack = beside_fleet
    waits, ran, behind, never = (fleet.add(name) for name in ("waits", "ran", "behind", "never"))
    hosts = await sync(stack)
    fleet._queue(behind.id, "true")
    lost = set()

    def lose_the_first_reply(request, _):
        if request.method == "POST" and (script := [*fleet.scripts.values()][-1]).host not in lost:
            lost.add(script.host)
            if script.host is never:
                del fleet.scripts[never.scripts.pop().id]
            return 0, {}, b""
        return None

    fleet.tamper = lose_the_first_reply
    toasts = []
    for host in hosts.values():
        toasts.append(await toast(stack, host))
        await stack.skip(MINUTE / 6, "fleet:")
        await fleet.check_in(ran)
    await stack.skip(2 * MINUTE, "fleet:")
    assert len(lost) == 4
    await fleet.check_in()
    await stack.skip(3 * MINUTE, "fleet:")

    assert [len(mac.scripts) for mac in (waits, ran, behind, never)] == [1, 1, 2, 1]
    assert [await standing(stack, uuid) for uuid in toasts] == [("displayed", None)] * 4


async def test_workers_stopped_before_fleets_reply_leave_one_script(beside_fleet, fleet):
    stack, mac = beside_fleet, fleet.add("mac", online=False)
    [host] = (await sync(stack)).values()
    uuid = await toast(stack, host)
    await stack.stop_worker()
    mac.online = True
    await sync(stack)

    # Two run the step, as when one is taken for dead. A worker that stops cancels it so.
    fleet.tamper = lambda request, _: request.method == "POST" and (None, {}, b"")
    step = (stack.services, Row(fleet_run().argument), datetime.now(UTC))
    steps = [asyncio.create_task(tend_scripts(*step)) for _ in range(2)]
    await eventually(lambda: mac.scripts and any(each.done() for each in steps))
    assert sorted(each.cancel() for each in steps) == [False, True]
    await asyncio.wait(steps)
    assert await stack.sql("SELECT fleet_execution_id FROM fleet_scripts") == [(None,)]

    fleet.tamper = lambda request, _: None
    await stack.start_worker()
    await stack.skip(MINUTE, "fleet:")
    await fleet.check_in()
    await stack.skip(MINUTE, "fleet:")
    assert (len(mac.scripts), len(mac.shown)) == (1, 1)
    assert await standing(stack, uuid) == ("displayed", None)


async def test_an_open_window_loses_what_is_withdrawn(beside_fleet, fleet, browser):
    stack, mac = beside_fleet, fleet.add("mac", idp="ada@example.org")
    await sync(stack)
    await stack.add_type(route=ROUTE[:1])
    event = await stack.notify(topic="fleet-owners")
    await stack.settle()
    [script] = mac.scripts
    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.clock.install()
        await page.goto(script.url)
        await expect(page.locator("h1")).to_have_text("Bo replied")
        await stack.withdraw(event)
        await page.clock.run_for(5000)
        await expect(page.locator("h1")).not_to_have_text("Bo replied")
        assert (await page.reload()).status == 401


async def test_scripts_that_are_off_send_the_route_on_at_once(beside_fleet, fleet):
    stack = beside_fleet
    refused = fleet.add("refused", idp="ada@example.org", scripts_enabled=False)
    fleet.add("osquery", idp="ada@example.org", scripts_enabled=None, has_orbit=False)
    fleet.add("exits", idp="bo@example.org", runs_scripts=False)
    fleet.add("spare", idp="cy@example.org", scripts_enabled=False)
    fleet.add("works", idp="cy@example.org")
    await sync(stack)
    await stack.add_type(route=ROUTE)
    await stack.notify(topic="fleet-owners")
    await stack.settle()
    assert [mail.to for mail in stack.mailbox.messages] == ["ada@example.org"]
    await fleet.check_in()
    await stack.skip(MINUTE, "fleet:")
    # Each workflow has a clock of its own, and the email is due by Fleet's.
    await stack.skip(MINUTE, "notification:")
    assert [mail.to for mail in stack.mailbox.messages] == ["ada@example.org", "bo@example.org"]
    await stack.skip(6 * MINUTE, "notification:")
    assert len(stack.mailbox.messages) == 2

    refused.scripts_enabled = True
    hosts = await sync(stack)
    reasons = [hosts[name]["no_toasts_reason"] for name in ("refused", "osquery")]
    assert reasons == [None, "scripts_disabled"]


async def test_a_refusal_or_an_outage_holds_toasts_and_shows_while_email_goes(beside_fleet, fleet):
    stack, mac = beside_fleet, fleet.add("mac", idp="ada@example.org")
    await sync(stack)
    await stack.add_type(route=ROUTE)
    fleet.token = "another"
    await stack.notify(topic="fleet-owners")
    await stack.skip(6 * MINUTE, "notification:")
    await stack.wait_for_mail()
    assert await findings(stack) == ["Fleet", "Held toasts"]
    assert "tocsin_fleet_held 1" in (await stack.api.get("/metrics")).text
    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        for page in ("/", "/hosts", "/hosts/1"):
            assert "Toasts through Fleet are held" in words_in(await console.get(page))

        fleet.token, fleet.may_run_scripts = TOKEN, False
        await console.submit("/hosts/sync")
        await stack.settle()
        assert await findings(stack) == ["Refused toasts"]

    fleet.may_run_scripts = True
    await stack.skip(5 * MINUTE, "fleet:")
    await fleet.check_in()
    # The toast is on the screen, so an outage that outlasts the time limit must not repeat it.
    await fleet.stop()
    await stack.skip(12 * MINUTE, "toast:")
    await stack.skip(MINUTE / 2, "fleet:")
    assert "Held toasts" in await findings(stack)
    await fleet.start()
    await stack.skip(MINUTE, "fleet:")
    [row] = await stack.items("/v1/end-user-notifications")
    assert (row["status"], len(mac.scripts), await findings(stack)) == ("displayed", 1, [])


async def test_a_fault_ends_though_its_toast_waits_for_an_offline_host(beside_fleet, fleet):
    stack, mac, fleet.may_run_scripts = beside_fleet, fleet.add("mac"), False
    [host] = (await sync(stack)).values()
    await toast(stack, host)
    fleet.token = "another"
    await stack.skip(4 * MINUTE, "fleet:")
    assert await findings(stack) == ["Fleet", "Fleet's hosts", "Held toasts", "Refused toasts"]

    await stack.sql("UPDATE hosts SET seen_at = seen_at - interval '4 minutes'")
    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        assert "mac No owner Nobody Unknown" in words_in(await console.get("/hosts"))
        assert "mac No owner Nobody Unknown" in words_in(await console.get("/search?q=mac"))
        await stack.add_user()
        await stack.sql("UPDATE hosts SET owner = 'ada'")
        assert "Laptops mac Unknown" in words_in(await console.get("/person?id=ada"))
        await stack.sql("UPDATE hosts SET owner = NULL")
        assert "may be missing from this count" in words_in(await console.get("/"))

        # The Schedule's sync, by the workflow's clock, gets there before the workflow's own try.
        fleet.token, fleet.may_run_scripts, mac.online = TOKEN, True, False
        await read_fleet(stack.services, await clock.now_of(stack.temporal, "fleet:scripts"))
        await stack.settle()
        assert await findings(stack) == []
        assert "mac No owner Nobody Offline" in words_in(await console.get("/hosts"))
