"""Every workflow goes on where it was when Temporal has it start a new history."""

from datetime import UTC, datetime, timedelta

import pytest

from activities import retention
from rules.ids import first_id_at
from tests.slack.workspace import ANSWERED, answer_in_inbox, ask, stack_with
from tests.support.fleet_server import standing, sync, toast
from tests.support.histories import has_continued_as_new, result_of
from tests.support.laptop import Laptop
from tests.support.slack_fake import UPDATE, FakeSlack
from tests.support.waiting import eventually
from tocsin.local.temporal import LocalTemporal

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
# Room for a start and one step.
LONG_HISTORY = 12


@pytest.fixture(scope="module")
def temporal():
    settings = {
        "limit.historyCount.suggestContinueAsNew": LONG_HISTORY,
        # By default a run that follows a short one starts a second late.
        "history.workflowIdReuseMinimalInterval": "0s",
    }
    with LocalTemporal(None, ui_port=None, dynamic_settings=settings) as server:
        yield server


async def assert_continued_and_ended(stack, prefix):
    await stack.settle()
    [workflow_id] = [id_ for id_ in stack.workflow_ids if id_.startswith(prefix)]
    assert await has_continued_as_new(stack, workflow_id)
    assert await stack.running(prefix) == []


async def test_a_notification_goes_on_along_its_route(stack):
    await stack.add_type(route=[{"channel": "inbox"}, {"channel": "email", "after": "PT30M"}])
    users = await stack.add_users(30)
    await stack.notify(to=users, send_at=(datetime.now(UTC) + HOUR).isoformat())
    await stack.skip(HOUR + MINUTE)
    assert stack.mailbox.messages == []
    await stack.skip(HOUR)

    await assert_continued_and_ended(stack, "notification:")
    assert sorted(mail.to for mail in stack.mailbox.messages) == sorted(
        f"{user}@example.org" for user in users
    )
    await stack.wait_for_inbox("u0", count=1)


async def test_a_notification_goes_on_with_its_snoozes(forum):
    later = {"id": "later", "label": "Later", "snooze": "PT1H"}
    await forum.add_type(acknowledge={"within": "PT2H"}, actions=[later])
    await forum.notify()
    [item] = await forum.wait_for_inbox()
    await forum.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "later"})
    await forum.skip(3 * HOUR)

    await assert_continued_and_ended(forum, "notification:")
    assert (await forum.inbox())["unread"] == 1


async def test_a_delivery_goes_on_with_its_retries(forum):
    forum.mailbox.refuse_next(451, times=4)
    await forum.notify()
    await forum.skip(HOUR)

    await assert_continued_and_ended(forum, "delivery:")
    await forum.wait_for_delivery(status="sent", attempts=5)
    assert len(forum.mailbox.messages) == 1


async def test_a_digest_goes_on_waiting_for_its_morning(forum):
    await forum.add_type(default_mode="weekly")
    await forum.notify()
    await forum.wait_for_digest()
    for zone in ("Atlantic/Azores", "America/Noronha", "America/Sao_Paulo"):
        await forum.change_user(time_zone=zone)
        await forum.settle()
    assert forum.mailbox.messages == []
    await forum.skip(timedelta(days=8))

    await assert_continued_and_ended(forum, "digest:")
    [mail] = forum.mailbox.messages
    assert mail.text.count("Bo replied") == 1


async def test_the_provider_goes_on_probing_and_sends_what_it_held(stack):
    await stack.add_type()
    await stack.mailbox.stop()
    users = await stack.add_users(40)
    await stack.notify(to=users)
    await stack.skip(MINUTE, "provider:")
    await stack.mailbox.start()
    await stack.skip(HOUR, "provider:")
    await stack.skip(HOUR)

    await assert_continued_and_ended(stack, "provider:")
    assert sorted(mail.to for mail in stack.mailbox.messages) == sorted(
        f"{user}@example.org" for user in users
    )


async def test_a_toast_goes_on_from_a_failed_attempt_to_the_press(stack):
    mac = await Laptop.enrol(stack)
    uuid = await mac.notify()
    await mac.run(41)
    await stack.skip(MINUTE)
    await mac.run()
    await mac.press(uuid)

    await assert_continued_and_ended(stack, "toast:")
    assert await result_of(stack, f"toast:{uuid}") == "displayed, then answered"
    assert [entry["text"].split()[0] for entry in await mac.feed()] == ["Could", "Showed", "The"]
    assert (await mac.row(uuid))["attempt_count"] == 2


async def test_fleet_goes_on_asking_after_a_script(beside_fleet, fleet):
    stack, mac = beside_fleet, fleet.add("mac")
    uuid = await toast(stack, (await sync(stack))["mac"])
    await stack.skip(MINUTE, "fleet:")
    await fleet.check_in()
    await stack.skip(MINUTE, "fleet:")

    await assert_continued_and_ended(stack, "fleet:")
    assert (await standing(stack, uuid), len(mac.scripts)) == (("displayed", None), 1)


async def test_webhooks_go_on_with_their_retries(stack, hooks):
    endpoint = await stack.call("POST", "/v1/webhooks", {"url": hooks.url})
    hooks.status = 503
    await stack.call("POST", f"/v1/webhooks/{endpoint['id']}/test")
    await stack.skip(2 * MINUTE)
    await hooks.wait_for(3)
    hooks.status = 204
    await stack.skip(HOUR)

    await assert_continued_and_ended(stack, "webhooks:")
    assert len(hooks.requests) == 4


async def test_retention_goes_on_from_its_place_and_keeps_its_count(stack, monkeypatch):
    # Each page is then a step, as it is in a large table.
    monkeypatch.setattr(retention, "STEP_SECONDS", 0)
    await stack.sql(
        """
        INSERT INTO type_versions
        SELECT (left(%(old)s, -4) || lpad(n::text, 4, '0'))::uuid, '{}'
        FROM generate_series(1, 1600) n
        """,
        old=str(first_id_at(datetime.now(UTC) - timedelta(days=100))),
    )
    await stack.stop_worker()
    await stack.start_worker(retention=True)
    schedule = stack.temporal.get_schedule_handle(retention.schedule_id(stack.services.runs))
    await schedule.trigger()

    async def started():
        return (await schedule.describe()).info.recent_actions

    run = (await eventually(started))[0].action.workflow_id
    assert await result_of(stack, run) == "removed 1600 from type_versions"
    assert await has_continued_as_new(stack, run)
    assert await stack.sql("SELECT FROM type_versions") == []


async def test_amendments_go_on_through_an_outage(make_stack):
    async with FakeSlack() as slack:
        stack = await stack_with(make_stack, slack)
        _, message = await ask(stack, slack)
        slack.refuse_next("service_unavailable", times=3, method=UPDATE)
        await answer_in_inbox(stack)
        await stack.skip(HOUR)

        await assert_continued_and_ended(stack, "amendments:")
        assert message.lines[-1] == ANSWERED
