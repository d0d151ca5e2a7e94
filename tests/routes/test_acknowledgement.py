from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest

from activities.routing.lane import route_once
from tests.support.caller import COMMENT

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
DAILY_FOR_THREE_DAYS = {"within": "P3D", "remind_every": "P1D"}


async def answer(stack, user, action="acknowledge"):
    [item] = await stack.wait_for_inbox(user)
    path = f"/v1/users/{user}/inbox/{item['id']}/actions"
    return await stack.api.post(path, json={"action": action})


async def read(stack, user):
    await stack.mark((await stack.wait_for_inbox(user))[0], user=user)


def mails(stack, *users):
    return [len(stack.mailbox.to(f"{user}@example.org")) for user in users]


async def test_reminders_go_until_an_answer_or_the_deadline(stack):
    await stack.add_type(acknowledge=DAILY_FOR_THREE_DAYS)
    users = prompt, late, reader, silent = await stack.add_users(4)
    event = await stack.notify(to=users)
    await stack.wait_for_mail(4)
    await answer(stack, prompt)
    await read(stack, reader)

    await stack.skip(DAY + HOUR)
    assert mails(stack, prompt, late, reader, silent) == [1, 2, 2, 2]
    await answer(stack, late)
    await stack.skip(7 * DAY)

    assert mails(stack, prompt, late, reader, silent) == [1, 2, 3, 3]
    assert await stack.running() == []
    assert (await stack.timeline(event, silent)).count(("email", "planned", "reminder")) == 2
    assert (await answer(stack, silent)).is_success


@pytest.mark.parametrize(("down_for", "reminders"), [(3.5 * DAY, 1), (6 * DAY, 0)])
async def test_after_downtime_only_the_latest_reminder_goes(forum, down_for, reminders):
    await forum.add_type(acknowledge={"within": "P5D", "remind_every": "P1D"})
    event = UUID(await forum.notify())
    await forum.settle()
    await forum.stop_worker()

    # A clock skips only while a worker runs, so the steps are taken as a late worker would.
    back_at = datetime.now(UTC) + down_for
    while (await route_once(forum.services, event, back_at, may_ask=True)).more:
        pass

    assert (await forum.timeline(event)).count(("email", "planned", "reminder")) == reminders
    assert ("email", "skipped", "already_queued") not in await forum.timeline(event)


async def test_a_reminder_that_is_retried_past_the_deadline_is_not_sent(forum):
    await forum.add_type(acknowledge={"within": "PT1H5S", "remind_every": "PT1H"})
    event = await forum.notify()
    await forum.wait_for_mail()
    forum.mailbox.refuse_next(450)

    await forum.skip(HOUR + timedelta(seconds=1))
    await forum.skip(2 * HOUR)

    assert (await forum.timeline(event))[-1] == ("email", "skipped", "deadline_passed")
    assert mails(forum, "ada") == [1]


@pytest.mark.parametrize(("unless", "sent"), [("seen", [0, 0, 1]), ("acted", [0, 1, 1])])
async def test_reading_stops_a_step_only_if_seeing_is_enough(stack, unless, sent):
    route = [{"channel": "email", "after": "PT30M", "unless": unless}]
    await stack.add_type(route=route, acknowledge=True)
    users = answers, reads, _ = await stack.add_users(3)
    event = await stack.notify(to=users)
    await answer(stack, answers)
    await read(stack, reads)
    assert stack.mailbox.messages == []

    await stack.skip(HOUR)

    assert mails(stack, *users) == sent
    assert ("email", "skipped", "already_acted") in await stack.timeline(event, answers)


async def test_an_event_in_flight_keeps_the_type_that_it_was_posted_under(stack):
    actions = [{"id": "done", "label": "Done"}, {"id": "cannot", "label": "I cannot"}]
    await stack.add_type(acknowledge=DAILY_FOR_THREE_DAYS, actions=actions)
    event = await stack.notify(to=await stack.add_users(2))
    await stack.wait_for_mail(2)

    route = [{"channel": "inbox", "after": "P9D"}]
    await stack.add_type(templates={"en": {"title": "Changed"}}, route=route)

    assert "no such action" in (await answer(stack, "u0", "other")).json()["detail"]
    await answer(stack, "u0", "done")
    await answer(stack, "u0", "cannot")
    await stack.skip(DAY + HOUR)
    assert mails(stack, "u0", "u1") == [1, 2]
    assert "Bo replied" in stack.mailbox.messages[-1].subject
    [acted] = await stack.items(f"/v1/notifications/{event}/coverage", status="acted")
    assert acted["action"] == "done"


@pytest.mark.settings(worker=False)
async def test_bad_routes_and_deadlines_are_refused_with_the_cause(stack):
    email = {"channel": "email"}
    for spec, cause in [
        ({"route": [{"channel": "fax"}]}, "unknown channel 'fax'"),
        ({"route": [email | {"after": "-PT5M"}]}, "cannot be negative"),
        ({"route": [email | {"after": 30}]}, "ISO 8601"),
        ({"route": [email | {"unless": "read"}]}, "'seen' or 'acted'"),
        ({"route": [email] * 11}, "at most 10"),
        ({"route": [email | {"after": "PT1H"}, email]}, "earlier than the last"),
        ({"route": [email], "email": False}, "needs `email: true`"),
        ({"acknowledge": {"remind_every": "PT0S"}}, "remind_every"),
        ({"acknowledge": {"within": "PT0S"}}, "within: it must be longer"),
        ({"acknowledge": {"remind_every": "P1D"}, "email": False}, "sends neither"),
        ({"acknowledge": {"within": "P30D", "remind_every": "PT1H"}}, "over 100 reminders"),
    ]:
        body = {"templates": COMMENT, "email": True} | spec
        refusal = await stack.api.put("/v1/types/comment", json=body)
        assert (refusal.status_code, cause in refusal.text) == (422, True), (spec, refusal.text)

    await stack.add_type("plain")
    await stack.add_type("hourly", acknowledge={"remind_every": "PT1H"})
    now = datetime.now(UTC)
    for key, deadline, cause in [
        ("plain", now + DAY, "needs a type with `acknowledge`"),
        ("hourly", None, "so give one"),
        ("hourly", now - HOUR, "after the event"),
        ("hourly", now + 91 * DAY, "within 90 days"),
        ("hourly", now + 5 * DAY, "over 100 reminders"),
        ("hourly", (now + DAY).replace(tzinfo=None), "with an offset"),
    ]:
        event = {"type": key, "to": ["ada"], "deadline": deadline and deadline.isoformat()}
        refusal = await stack.api.post("/v1/notifications", json=event)
        assert (refusal.status_code, cause in refusal.text) == (422, True), (key, refusal.text)
