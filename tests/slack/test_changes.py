"""A message that was sent follows its event."""

import asyncio
from datetime import UTC, datetime, timedelta
from uuid import UUID

from activities.retention import schedule_id
from models.delivery import amendments, stopping
from tests.slack.workspace import ACTIONS, ANSWERED, answer_in_inbox, answers, ask, press, shows
from tests.support.dump import dump_of
from tests.support.slack_fake import DELETE, UPDATE
from tests.support.waiting import eventually
from tocsin.reconcile import reconcile

LATER = {"id": "later", "label": "Later", "snooze": "PT1H"}
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


async def test_a_snooze_a_reminder_and_an_answer_elsewhere_reach_every_message(stack_on, slack):
    acknowledge = {"within": "PT3H", "remind_every": "PT2H"}
    stack = await stack_on(actions=[*ACTIONS, LATER], acknowledge=acknowledge)
    _, first = await ask(stack, slack)
    assert first.lines[-1].startswith("Please respond by")

    await press(slack, first, "Later")
    await shows(first, "Snoozed until")
    assert (list(first.buttons), len(first.lines)) == (["Yes", "No"], 4)
    await stack.skip(2 * HOUR + MINUTE, "notification:")
    assert slack.messages[-1].lines[0] == "Reminder: Bo replied"
    await answer_in_inbox(stack)

    for message in slack.messages:
        await shows(message, ANSWERED)
        assert (message.lines[1:], message.buttons) == (["Hi ada", ANSWERED], {})


async def test_a_resolve_and_a_withdrawal_change_only_what_they_concern(stack_on, slack):
    stack = await stack_on()
    await stack.add_type("code", route=[{"channel": "slack"}], transactional=True)
    code, of_code = await ask(stack, slack, key="code")
    event = await stack.notify(to=["ada", "bo"])
    await stack.settle()
    ada, bo = sorted(slack.messages[1:], key=lambda message: message.to)

    for each in (event, code):
        await stack.call("POST", f"/v1/notifications/{each}/users/ada/resolve")
    await stack.settle()
    assert (ada.lines[-1], ada.buttons) == ("This no longer needs an answer.", {})
    assert (len(bo.buttons), slack.calls[UPDATE]) == (2, 1)
    assert await stack.sql("SELECT FROM amendments") == []
    assert (await stack.timeline(code))[-1] == ("api", "acted", "resolved")

    bo.by = "another app"
    slack.accept_then_drop(DELETE)
    for each in (code, event):
        await stack.withdraw(each)
    await stack.skip(MINUTE, "amendments:")
    await press(slack, bo, "Yes")

    assert (of_code.deleted, ada.deleted, bo.deleted) == (True, True, False)
    for each in (code, event):
        assert (await stack.timeline(each))[-1] == ("slack", "removed", None)
    assert (await stack.timeline(event, "bo"))[-1] == ("slack", "not_removed", None)
    assert await eventually(lambda: slack.told) == [(bo.to, "This notice was withdrawn.")]


async def test_what_comes_while_the_send_is_in_flight_still_changes_the_message(stack_on, slack):
    stack = await stack_on()
    slack.hang("after")
    withdrawn = await stack.notify()
    await stack.notify(to=["bo"])
    await eventually(lambda: slack.hanging == 2)
    ada, bo = sorted(slack.messages, key=lambda message: message.to)

    await stack.withdraw(withdrawn)
    await press(slack, bo, "Yes")
    assert await eventually(lambda: answers(stack)) == [("bo", "slack", "yes")]
    await eventually(lambda: stack.sql("SELECT FROM amendments WHERE due_at > asked_at"))
    slack.release()
    await stack.skip(MINUTE, "amendments:")

    assert (ada.deleted, bo.lines[-1], len(slack.messages)) == (True, ANSWERED, 2)


async def test_a_copy_whose_reply_was_lost_shows_the_answer_once_it_is_pressed(stack_on, slack):
    stack = await stack_on()
    slack.accept_then_drop()
    event = await stack.notify()
    await stack.wait_for_delivery(attempts=1, reason="provider_down")
    [message] = slack.messages

    await press(slack, message, "Yes")
    await shows(message, ANSWERED)
    await stack.skip(MINUTE)
    await stack.wait_for_delivery(status="skipped")
    await stack.withdraw(event)

    await eventually(lambda: message.deleted)
    assert slack.messages == [message]


async def test_a_withdrawal_owns_up_to_lost_copies_and_a_press_removes_one(stack_on, slack):
    async def removal(user):
        entries = await stack.items(f"/v1/notifications/{event}/timeline", user=user)
        return [(e["event"], e["detail"]) for e in entries if e["event"].endswith("removed")]

    stack = await stack_on()
    slack.accept_then_drop()
    slack.accept_then_drop()
    event = await stack.notify(to=["ada", "bo"])
    for user in ("ada", "bo"):
        await stack.wait_for_delivery(user, attempts=1, reason="provider_down")
    # Ada's second copy is accepted. Bo's attempts have run out.
    await stack.sql(
        "UPDATE deliveries SET status = 'failed', runner = NULL, runner_id = NULL"
        " WHERE user_id = 'bo'"
    )
    await stack.skip(MINUTE)
    await stack.wait_for_delivery(status="sent")
    *lost, known = slack.messages

    await stack.withdraw(event)
    await stack.settle()
    assert [message.deleted for message in (*lost, known)] == [False, False, True]
    [(of_ada, ada_why)], [(of_bo, bo_why)] = await removal("ada"), await removal("bo")
    assert (of_ada, of_bo) == ("removed", "not_removed")
    assert "may remain" in ada_why
    assert "may remain" in bo_why

    for message in lost:
        await press(slack, message, "Yes")
    await eventually(lambda: all(message.deleted for message in lost))
    assert await answers(stack) == []


async def test_an_answer_during_a_withdrawal_does_not_deadlock_with_it(stack_on, slack):
    stack = await stack_on(route=[{"channel": "slack"}, {"channel": "slack", "after": "PT1M"}])
    event, message = await ask(stack, slack)
    slack.throttle_next(3000)
    await stack.skip(2 * MINUTE, "notification:")
    await eventually(lambda: stack.sql("SELECT FROM deliveries WHERE error IS NOT NULL"))
    held_up = (
        "SELECT FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )

    async with stack.services.transaction() as db:
        await stopping.withdraw(db, UUID(event), now := datetime.now(UTC))
        path = f"/v1/notifications/{event}/users/ada/resolve"
        resolving = asyncio.create_task(stack.api.post(path))
        await eventually(lambda: stack.sql(held_up))
        await amendments.ask(db, UUID(event), None, now)

    assert (await resolving).is_success
    await eventually(lambda: message.deleted)


async def test_changes_outlast_an_outage_and_a_lost_workflow_but_not_an_erasure(
    stack_on, slack, temporal
):
    stack = await stack_on()
    event, message = await ask(stack, slack)
    _, erased = await ask(stack, slack, to=["bo"])
    stored = await stack.sql("SELECT payload::text FROM messages WHERE recipient = 'U0ADA'")
    await slack.stop()
    for user in ("ada", "bo"):
        await answer_in_inbox(stack, user=user)
    await stack.skip(MINUTE, "amendments:")
    await stack.call("POST", "/v1/users/bo/erase")
    await stack.temporal.get_workflow_handle("amendments:slack").terminate()
    await slack.start()
    slack.throttle_next(30, method=UPDATE)

    assert (await reconcile(stack.settings, temporal.address))["Amendments"] == 1
    await stack.temporal.get_schedule_handle(schedule_id(stack.services.runs)).delete()
    await stack.sql("UPDATE wakeups SET due_at = now()")
    await stack.skip(5 * MINUTE, "amendments:")

    assert (message.lines[-1], len(erased.buttons)) == (ANSWERED, 2)
    assert await stack.sql("SELECT payload::text FROM messages") == stored
    assert erased.to not in await dump_of(stack)

    slack.refuse_next("invalid_auth", times=2, method=DELETE)
    await stack.withdraw(event)
    await stack.settle()
    async with stack.services.transaction() as db:
        # As an answer does that had read the event just before it was withdrawn.
        await amendments.ask(db, UUID(event), "ada", datetime.now(UTC))
    await stack.sql("UPDATE amendments SET asked_at = asked_at - interval '1 day'")
    await stack.skip(MINUTE, "amendments:")
    assert (await stack.timeline(event))[-1] == ("slack", "not_removed", None)
    assert await stack.running("amendments:") == []
