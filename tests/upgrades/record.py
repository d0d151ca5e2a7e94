"""`make record-release`: stores this version's workflow histories, and a database with rows.

Pytest runs this file only when it is named.
"""

import asyncio
import json
import re
import shutil
import socket
import subprocess
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

from activities.retention import Place
from rules.runs import Queue, fleet_run
from rules.steps import Row
from tests.slack.workspace import answer_in_inbox, ask, stack_with
from tests.support.busy import ADDRESS, HOUR, USER, make_busy
from tests.support.fleet_server import sync, toast
from tests.support.slack_fake import UPDATE, FakeSlack

HERE = Path(__file__).parent
HISTORIES = HERE / "histories" / version("tocsin")
DATABASE = HERE / "databases" / f"{version('tocsin')}.sql"


def store(path, text):
    assert not re.search(rf"\b{re.escape(socket.gethostname())}\b", text)
    assert str(HERE.parents[1]) not in text
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


async def keep(stack, name, workflow_id):
    """A history that has ended holds every point at which an open run could be waiting."""
    history = await stack.temporal.get_workflow_handle(workflow_id).fetch_history()
    events = ",\n".join(json.dumps(event) for event in history.to_json_dict()["events"])
    store(HISTORIES / f"{name}.json", f'{{"events": [\n{events}\n]}}\n')


def only(stack, prefix):
    [workflow_id] = [id_ for id_ in stack.workflow_ids if id_.startswith(prefix)]
    return workflow_id


async def dump(postgres, database_url, hooks):
    """Plain SQL that any supported PostgreSQL loads without psql."""
    command = [postgres.program("pg_dump"), "--inserts", "--no-owner", "--no-acl", database_url]
    sql = await asyncio.to_thread(subprocess.check_output, command, text=True)
    sql = re.sub(
        r"(?m)^(--\n(-- .*\n)+--|-- Dumped .*|\\(un)?restrict .*|SET \w+ = .*;)\n+", "", sql
    )
    store(DATABASE, re.sub(r";\n{2,}", ";\n", sql).replace(hooks.url, "http://hooks.invalid"))


async def test_record_a_busy_installation(stack, hooks, postgres, database_url):
    shutil.rmtree(HISTORIES, ignore_errors=True)
    busy = await make_busy(stack, hooks)
    await dump(postgres, database_url, hooks)

    await stack.skip(timedelta(seconds=11), "delivery:")
    hooks.status = 204
    stack.mailbox.accept(ADDRESS)
    await stack.change_user(USER, time_zone="Pacific/Honolulu")
    await stack.skip(49 * HOUR)
    await busy.laptop.run()
    (await busy.laptop.press(busy.waiting_toast)).raise_for_status()
    await stack.settle()

    await keep(stack, "notification-immediate", f"notification:{busy.sent}")
    await keep(stack, "notification-scheduled", f"notification:{busy.scheduled}")
    await keep(stack, "delivery-retried", only(stack, "delivery:"))
    await keep(stack, "digest-moved-and-sent", only(stack, "digest:"))
    await keep(stack, "webhooks-retried", only(stack, "webhooks:"))
    await keep(stack, "toast-retried-and-pressed", f"toast:{busy.waiting_toast}")
    [ignored] = {id_ for id_ in stack.workflow_ids if id_.startswith("toast:")} - {
        f"toast:{busy.waiting_toast}"
    }
    await keep(stack, "toast-ignored", ignored)


async def test_record_large_grouped_routed_and_withdrawn_events(forum):
    later = {"channel": "email", "after": "PT30M"}
    await forum.add_type("routed", route=[{"channel": "inbox"}, later])
    await forum.add_type("grouped", group_window="PT5M")
    events = {
        "bulk": await forum.notify(to=await forum.add_users(1100)),
        "routed": await forum.notify("routed"),
        "withdrawn": await forum.notify("routed"),
        "grouped": await forum.notify("grouped", group="thread"),
    }
    await forum.settle()
    await forum.withdraw(events["withdrawn"])
    await forum.skip(HOUR)

    assert len(forum.mailbox.messages) == 1102
    for name, event in events.items():
        await keep(forum, f"notification-{name}", f"notification:{event}")


async def test_record_a_held_provider_and_a_sweep(stack):
    await stack.add_type()
    await stack.mailbox.stop()
    await stack.notify(to=await stack.add_users(40))
    await stack.skip(timedelta(seconds=30), "provider:")
    await stack.mailbox.start()
    await stack.skip(HOUR, "provider:")
    queue = stack.services.runs.task_queue(Queue.BULK)
    await stack.temporal.execute_workflow("Retention", Place(), id="retention", task_queue=queue)

    await keep(stack, "provider-probed-and-resumed", "provider:email")
    await keep(stack, "retention-swept", "retention")


async def test_record_a_toast_through_fleet(beside_fleet, fleet):
    stack = beside_fleet
    fleet.add("mac")
    queue, row = stack.services.runs.task_queue(Queue.BULK), Row(fleet_run().argument)
    await stack.temporal.execute_workflow("FleetSync", row, id="sync", task_queue=queue)
    await toast(stack, (await sync(stack))["mac"])
    await fleet.check_in()
    await stack.skip(timedelta(minutes=1), "fleet:")

    await keep(stack, "fleet-synced", "sync")
    await keep(stack, "fleet-script-run", "fleet:scripts")


async def test_record_a_message_that_is_changed_and_removed(make_stack):
    async with FakeSlack() as slack:
        stack = await stack_with(make_stack, slack)
        event, message = await ask(stack, slack)
        slack.refuse_next("service_unavailable", method=UPDATE)
        slack.refuse_next("an_error_that_is_new", method=UPDATE)
        await answer_in_inbox(stack)
        await stack.skip(timedelta(seconds=11), "amendments:")
        await stack.withdraw(event)
        await stack.skip(HOUR, "amendments:")

    assert message.deleted
    await keep(stack, "amendments-retried-and-removed", "amendments:slack")
