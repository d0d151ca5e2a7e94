"""Temporal's store is lost, or everything is and a backup is left."""

import asyncio
import subprocess
from datetime import timedelta

import pytest

from activities.retention import schedule_id
from tests.support.busy import assert_all_that_waited_goes, make_busy
from tocsin.local.temporal import LocalTemporal

WAITING = {"Notification": 1, "Digest": 1, "Delivery": 1, "Toast": 1, "Webhooks": 1}


@pytest.fixture(scope="module")
def empty_temporal():
    with LocalTemporal(None, ui_port=None) as server:
        yield server


async def reconcile(shell, stack):
    woken = (await shell.json("reconcile", **stack.environment()))["workflows"]
    # The first few would wait three seconds for their writer to start them.
    await stack.sql("UPDATE wakeups SET due_at = now()")
    return woken


async def test_a_backup_restored_beside_an_empty_temporal_sends_all_that_waited_once(
    empty_temporal, empty_database, hooks, make_stack, postgres, database_url, shell, tmp_path
):
    lost = await make_stack()
    await make_busy(lost, hooks)
    await lost.stop_worker()
    backup = tmp_path / "tocsin.dump"
    for program, *options in (
        ("pg_dump", "--format=custom", f"--file={backup}", database_url),
        ("pg_restore", "--no-owner", "--single-transaction", f"--dbname={empty_database}", backup),
    ):
        await asyncio.to_thread(subprocess.run, [postgres.program(program), *options], check=True)
    stack = await make_stack(database_url=empty_database, temporal_address=empty_temporal.address)
    assert await stack.running() == []

    assert await reconcile(shell, stack) == WAITING
    await reconcile(shell, stack)

    await assert_all_that_waited_goes(stack, hooks)
    await stack.temporal.get_schedule_handle(schedule_id(stack.services.runs)).describe()


async def test_held_email_resumes_on_an_empty_temporal(empty_temporal, make_stack, shell):
    lost = await make_stack()
    await lost.add_type()
    await lost.mailbox.stop()
    await lost.notify(to=await lost.add_users(30))
    await lost.settle()
    await lost.stop_worker()
    stack = await make_stack(temporal_address=empty_temporal.address)

    assert (await reconcile(shell, stack))["Provider"] == 1
    await stack.skip(timedelta(minutes=5), "provider:")
    await stack.skip(timedelta(minutes=5))

    assert len({message.to for message in await stack.wait_for_mail(30)}) == 30


async def test_reconciling_when_nothing_was_lost_changes_nothing(forum, shell):
    await forum.add_type("news", default_mode="daily")
    await forum.notify()
    await forum.notify("news")
    await forum.settle()
    [before] = await forum.running()

    assert await reconcile(shell, forum) == {"Digest": 1}
    await forum.settle()

    assert [run.run_id for run in await forum.running()] == [before.run_id]
    assert len(forum.mailbox.messages) == 1
    await forum.temporal.get_schedule_handle(schedule_id(forum.services.runs)).delete()
