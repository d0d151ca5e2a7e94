from collections import Counter
from datetime import timedelta

import pytest

from rules.providers import HOLD_AFTER
from tests.support.mailbox import Mailbox


@pytest.mark.settings(email_resume_rate=25)
async def test_a_long_outage_loses_nothing_and_repeats_nothing(stack):
    await stack.add_type()
    users = await stack.add_users(500)
    await stack.mailbox.stop()
    event = await stack.notify(to=users)

    await stack.skip(timedelta(hours=6))

    assert (await stack.counts(event))["email"] == {"pending": 500}
    # Only those that failed before the hold began have spent an attempt or have a workflow.
    [(spent,)] = await stack.sql("SELECT sum(attempts) FROM deliveries")
    assert spent < HOLD_AFTER
    assert len(stack.workflow_ids) < HOLD_AFTER + 2
    assert (await stack.timeline(event, "u499"))[-1] == ("email", "waiting", "provider_held")

    await stack.mailbox.start()
    await stack.skip(timedelta(minutes=7))

    assert Counter(mail.to for mail in stack.mailbox.messages) == {
        f"{u}@example.org": 1 for u in users
    }
    assert (await stack.counts(event))["email"] == {"sent": 500}
    assert [p["held_since"] for p in await stack.items("/v1/providers")] == [None]
    rounds = await stack.sql(
        "SELECT count(*), date_trunc('second', sent_at) FROM deliveries GROUP BY 2 ORDER BY 2"
    )
    assert rounds[0][0] < 20
    assert len(rounds) >= 20
    assert await stack.running() == []


async def fail_alone(stack):
    await stack.mailbox.stop()
    event = await stack.notify()
    await stack.skip(timedelta(seconds=160))
    delivery = await stack.wait_for_delivery(status="failed", attempts=5, reason="provider_down")
    assert delivery["resume_until"]
    return event, delivery


async def test_a_lone_email_that_an_outage_failed_goes_again_by_itself(forum):
    event, delivery = await fail_alone(forum)
    await forum.skip(timedelta(minutes=10))
    await forum.wait_for_delivery(status="failed", attempts=5)

    await forum.mailbox.start()
    await forum.skip(timedelta(minutes=2))

    assert len(forum.mailbox.messages) == 1
    await forum.wait_for_delivery(id=delivery["id"], key=delivery["key"], status="sent")
    assert [entry[1] for entry in await forum.timeline(event)][-2:] == ["failed", "sent"]


async def test_it_is_rechecked_before_it_goes_again(forum):
    event, _ = await fail_alone(forum)
    await forum.withdraw(event)

    await forum.mailbox.start()
    await forum.skip(timedelta(minutes=4))

    await forum.wait_for_delivery(status="skipped", reason="withdrawn")
    assert forum.mailbox.messages == []


async def test_after_a_day_it_stays_failed(forum):
    await fail_alone(forum)
    await forum.sql("UPDATE deliveries SET resume_until = resume_until - interval '23:55'")

    await forum.skip(timedelta(minutes=10))

    await forum.wait_for_delivery(status="failed", resume_until=None)
    assert await forum.running() == []


async def test_a_server_that_always_drops_the_line_gets_a_bounded_number_of_copies(forum):
    forum.mailbox.accept_then_drop(times=100)
    await forum.notify()

    await forum.skip(timedelta(seconds=160))
    await forum.skip(timedelta(hours=1))

    assert len(forum.mailbox.messages) == 10
    await forum.wait_for_delivery(status="failed", resume_until=None)


@pytest.fixture
async def two_providers(make_stack):
    async with Mailbox() as fallback:
        stack = await make_stack(email_fallback_url=fallback.url)
        await stack.add_type()
        await stack.add_user()
        yield stack, fallback


async def test_email_fails_over_and_comes_back(two_providers):
    stack, fallback = two_providers
    await stack.mailbox.stop()
    event = await stack.notify(to=await stack.add_users(100))
    await stack.settle()

    assert len({mail.to for mail in fallback.messages}) == len(fallback.messages) == 100
    assert {(d["provider"], d["attempts"]) for d in await stack.deliveries()} == {("fallback", 1)}
    assert ("email", "failed_over", "provider_down") in await stack.timeline(event, "u0")

    await stack.mailbox.start()
    await stack.notify(send_at=(await stack.items("/v1/providers"))[0]["probe_at"])
    await stack.skip(timedelta(seconds=11))

    await stack.wait_for_delivery(status="sent", provider="primary")
    assert [p["held_since"] for p in await stack.items("/v1/providers")] == [None, None]


async def test_an_email_that_the_first_provider_may_have_never_goes_to_the_second(two_providers):
    stack, fallback = two_providers
    stack.mailbox.accept_then_drop()
    await stack.notify()
    await stack.wait_for_delivery(attempts=1)

    await stack.mailbox.stop()
    await stack.skip(timedelta(seconds=160))

    await stack.wait_for_delivery(status="failed", provider="primary")
    assert fallback.messages == []


async def test_a_refusal_of_one_message_is_no_reason_to_fail_over(two_providers):
    stack, fallback = two_providers
    stack.mailbox.refuse_next(451)
    await stack.notify()

    await stack.skip(timedelta(seconds=11))

    assert (len(stack.mailbox.messages), fallback.messages) == (1, [])
