"""In a burst one event's step works for the others. Each still has its workflow and its result."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.histories import result_of, story_of
from tests.support.waiting import eventually

pytestmark = pytest.mark.settings(worker=False)


@pytest.fixture
async def burst(stack):
    """Forty events, by their one recipient, that wait for a worker."""
    await stack.add_type()
    return {user: await stack.notify(to=[user]) for user in await stack.add_users(40)}


def recipients(stack):
    return [mail.to.partition("@")[0] for mail in stack.mailbox.messages]


async def test_events_are_routed_together_and_each_says_what_became_of_it(stack, burst):
    await stack.withdraw(burst["u37"])
    await stack.prefer("u38", email_mode="none")
    await stack.prefer("u39", email_mode="daily")

    await stack.start_worker()
    await stack.settle()

    assert sorted(recipients(stack)) == sorted(list(burst)[:37])
    [(transactions,)] = await stack.sql("SELECT count(DISTINCT xmin::text) FROM receipts")
    assert transactions <= 3
    results = [await result_of(stack, f"notification:{event}") for event in burst.values()]
    assert [set(result.split("; ")) for result in results[36:]] == [
        {"inbox added 1", "email sent 1"},
        {"withdrawn"},
        {"inbox added 1", "email skipped 1: email off"},
        {"inbox added 1", "email waiting 1: digest"},
    ]


async def test_what_another_step_has_planned_keeps_its_own_timer(stack, burst):
    """The last events' workflows start late, and have a retry, a wait or a step still to come."""
    await stack.add_type("later", route=[{"channel": "email", "after": "PT1H"}])
    await stack.add_user("ada")
    await stack.notify("later")
    now = datetime.now(UTC)
    quiet = {
        "start": f"{now - timedelta(hours=1):%H:%M}",
        "end": f"{now + timedelta(hours=1):%H:%M}",
    }
    await stack.change_user("u39", time_zone="UTC", quiet_hours=quiet)
    stack.mailbox.refuse_next(451, times=2)

    await stack.start_worker()
    await stack.settle()
    assert len(recipients(stack)) == 37
    await stack.skip(timedelta(minutes=61))

    assert sorted(recipients(stack)) == sorted([*burst, "ada"])
    assert await stack.running() == []


async def test_an_event_that_cannot_be_stored_holds_up_none_of_the_others(stack, burst):
    await stack.sql("ALTER TABLE receipts ADD CONSTRAINT broken CHECK (user_id <> 'u3') NOT VALID")
    await stack.start_worker()
    await stack.wait_for_mail(39)

    await stack.sql("ALTER TABLE receipts DROP CONSTRAINT broken")

    await stack.wait_for_mail(40)
    assert recipients(stack)[-1] == "u3"


@pytest.mark.settings(worker=False, email_rate=4)
async def test_an_urgent_event_takes_the_next_slot_under_a_rate_limit(stack, burst):
    await stack.add_type("code", urgent=True)
    await stack.add_user("ada")
    await stack.start_worker()
    await eventually(lambda: stack.mailbox.messages)

    await stack.notify("code")
    await stack.wait_for_inbox("ada")
    before = len(stack.mailbox.messages)
    await eventually(lambda: "ada" in recipients(stack))

    # One slot was booked already, and a busy machine may let a few more go by.
    assert recipients(stack).index("ada") <= before + 6
    assert len(stack.mailbox.messages) < 40


async def test_the_first_digest_to_wake_sends_all_that_are_due(stack):
    """One step sends them all. The others' workflows find that done, and say so."""
    await stack.add_type(default_mode="daily")
    users = await stack.add_users(30)
    await stack.start_worker()
    await stack.notify(to=users)
    await stack.settle()
    await stack.sql("UPDATE digests SET send_now = true, due_at = now()")

    digest = await stack.wait_for_digest("u0")
    await stack.call("POST", f"/v1/users/u0/digests/{digest['key']}/send")
    await stack.wait_for_mail(30)

    runs = await stack.running("digest:")
    assert len(runs) >= 29
    await stack.skip(timedelta(days=1))
    assert len(stack.mailbox.messages) == 30
    results = await asyncio.gather(*(result_of(stack, run.id) for run in runs))
    assert set(results) == {"email sent 1"}


async def test_a_wait_is_one_timer_whatever_happens_meanwhile(forum):
    await forum.add_type(route=[{"channel": "email"}, {"channel": "email", "after": "PT1H"}])
    event = await forum.notify()
    await forum.start_worker()
    await forum.wait_for_mail(1)
    await forum.settle()

    await forum.temporal.get_workflow_handle(f"notification:{event}").signal("wake")
    await forum.settle()

    story = await story_of(forum, f"notification:{event}")
    assert story.count(("timer", "Wait for the email step")) == 1
