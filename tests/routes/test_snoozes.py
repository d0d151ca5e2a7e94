from datetime import UTC, datetime, time, timedelta
from types import SimpleNamespace
from uuid import UUID, uuid4

import pytest

from activities import retention
from activities.looks import look_at_event
from api.actions import callbacks
from channels.callbacks import Press
from models.runs import owed
from rules.events import Event
from rules.preferences import TypeRules
from rules.snoozes import on_offer
from rules.steps import Row
from rules.types import Policy, TypeSpec
from tests.support.caller import COMMENT
from tests.support.laptop import Laptop
from tests.support.links import link_in, mail_digest

HOUR = timedelta(hours=1)
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
LATER = {"id": "later", "label": "Later", "snooze": "PT4H"}
DONE = {"id": "done", "label": "Done"}
ACTIONS = [LATER, DONE]
EVENTS = "notification:"


async def press(stack, user, action="later"):
    [item] = await stack.wait_for_inbox(user)
    path = f"/v1/users/{user}/inbox/{item['id']}/actions"
    return (await stack.api.post(path, json={"action": action})).status_code


def ids(view):
    return [action["id"] for action in view["actions"]]


@pytest.mark.parametrize(
    ("facts", "hours"),
    [
        ({}, 4),
        ({"snoozes": 2}, None),
        ({"snoozed_until": NOON}, None),
        ({"enabled": False}, None),
        ({"muted": True}, None),
        ({"muted": True, "locked": True}, 4),
        ({"deadline": NOON + 4 * HOUR}, None),
        ({"expires_at": NOON + 3 * HOUR}, None),
        ({"quiet_start": time(15)}, 8),
        ({"quiet_start": time(15), "deadline": NOON + 6 * HOUR}, None),
        ({"quiet_start": time(15), "urgent": True}, 4),
    ],
)
def test_a_snooze_is_offered_only_if_it_can_be_kept(facts, hours):
    get = facts.get
    spec = TypeSpec(templates=COMMENT, actions=ACTIONS, max_snoozes=2, urgent=get("urgent", False))
    event = Event(
        uuid4(), "t", spec, {}, None, None, None, NOON, get("deadline"), get("expires_at")
    )
    receipt = SimpleNamespace(snoozes=get("snoozes", 1), snoozed_until=get("snoozed_until"))
    quiet = {"quiet_start": get("quiet_start"), "quiet_end": get("quiet_start") and time(20)}
    person = SimpleNamespace(language="en", time_zone="UTC", **quiet)
    rules = TypeRules("t", spec, Policy(enabled=get("enabled", True), locked=get("locked", False)))
    offered = on_offer(event, rules, receipt, person, {}, NOON, muted=get("muted", False))
    assert offered.get("later") == (hours and NOON + hours * HOUR)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"actions": [LATER]}, "no answer"),
        ({"actions": [LATER | {"id": "acknowledge"}], "acknowledge": True}, "same id"),
        ({"acknowledge": True, "max_snoozes": 1}, "needs an action"),
    ],
)
def test_a_type_that_cannot_be_answered_or_snoozed_is_refused(spec, cause):
    with pytest.raises(ValueError, match=cause):
        TypeSpec(templates=COMMENT, **spec)


async def test_a_toast_is_snoozed_once_on_two_laptops_and_asks_again(forum):
    steps = [{"channel": "toast"}, {"channel": "email", "after": "PT1H"}]
    route = [step | {"unless": "acted"} for step in steps]
    await forum.add_type(route=route, actions=ACTIONS, max_snoozes=1, acknowledge={"within": "P1D"})
    mac, other, away = [await Laptop.enrol(forum, name, owner="ada") for name in "abc"]
    event = await forum.notify()
    first, second = await mac.run(), await other.run()
    for laptop, uuid in ((mac, first), (mac, first), (other, second)):
        view = (await laptop.press(uuid, "later")).json()
        assert (ids(view), view["description"][:13]) == (["done"], "Snoozed until")

    await forum.skip(3.9 * HOUR, EVENTS)
    coverage = await forum.get(f"/v1/notifications/{event}/coverage")
    assert (coverage["answers"], coverage["snoozed"]) == ({"done": 0}, 1)
    assert [(p["status"], p["snoozes"]) for p in coverage["items"]] == [("seen", 1)]
    assert (await away.poll(), forum.mailbox.messages, (await forum.inbox())["unread"]) == (
        [],
        [],
        0,
    )
    await forum.mark((await forum.wait_for_inbox())[0], "archive")

    await forum.skip(0.2 * HOUR, EVENTS)
    await forum.skip(4.2 * HOUR, "toast:")
    assert [mail.subject for mail in await forum.wait_for_mail()] == ["Reminder: Bo replied"]
    assert (await forum.inbox())["unread"] == 1
    again = await away.run()
    assert ids(await away.view(again)) == ["done"]
    assert ((await mac.press(first, "later")).status_code, await press(forum, "ada")) == (422, 422)
    await away.press(again, "done")
    assert (await forum.get(f"/v1/notifications/{event}/coverage"))["answers"] == {"done": 1}
    story = [(on, what) for on, what, why in await forum.timeline(event) if "snooze" in str(why)]
    assert story == [
        *(("toast", "snoozed"), ("toast", "skipped"), ("email", "skipped"), (None, "snooze_ended"))
    ]


async def test_a_type_that_is_deleted_or_off_for_a_tenant_offers_no_snooze(forum):
    await forum.add_type(actions=ACTIONS)
    await forum.call("PUT", "/v1/tenants/acme", {})
    await forum.notify(tenant="acme")
    link = link_in((await forum.wait_for_mail())[0], "confirm")
    await forum.settle()

    async def offers():
        [item] = await forum.wait_for_inbox()
        return "later" in ids(item), 'value="later"' in (await forum.api.get(link)).text

    assert await offers() == (True, True)
    await forum.call("PUT", "/v1/types/comment/policy", {"enabled": False}, tenant="acme")
    assert await offers() == (False, False)
    await forum.call("DELETE", "/v1/types/comment")
    assert await offers() == (False, False)
    assert [await press(forum, "ada", action) for action in ("later", "done")] == [422, 200]


async def test_a_campaign_ends_with_who_is_left(stack):
    await stack.call("POST", "/v1/webhooks", {"url": stack.url, "events": ["notification.overdue"]})
    await stack.add_type(actions=ACTIONS, acknowledge={"within": "PT6H", "remind_every": "PT3H"})
    await stack.add_user()
    await stack.prefer(email_mode="daily")
    answers, resolved, erased, silent = await stack.add_users(4)
    withdrawn = await stack.notify(to=[silent])
    assert await press(stack, silent) == 200
    await stack.withdraw(withdrawn)
    event = await stack.notify(to=["ada", answers, resolved, erased, silent])
    await stack.settle()
    link = link_in(await mail_digest(stack, 1), "confirm")
    page = await stack.api.post(link, data={"action": "later"}, follow_redirects=True)
    assert "Snoozed until" in page.text and 'value="later"' not in page.text
    assert [await press(stack, user) for user in (answers, resolved, erased)] == [200] * 3
    await press(stack, answers, "done")
    await stack.call("POST", f"/v1/users/{erased}/erase")
    resolve = f"/v1/notifications/{event}/users/{{}}/resolve".format
    for user, status in ((resolved, 204), (resolved, 204), (answers, 204), (erased, 404)):
        assert (await stack.api.post(resolve(user))).status_code == status
    assert await press(stack, resolved, "done") == 409
    assert (await stack.timeline(event, resolved)).count(("api", "acted", "resolved")) == 1
    before = len(stack.mailbox.messages)

    await stack.skip(7 * HOUR, EVENTS)
    for id_ in (event, withdrawn):
        await look_at_event(stack.services, Row(UUID(id_)), datetime.now(UTC) + 8 * HOUR)

    sent = [mail.to for mail in stack.mailbox.messages[before:]]
    assert sent == [f"{silent}@example.org", "ada@example.org"]
    coverage = await stack.get(f"/v1/notifications/{event}/coverage")
    assert (coverage["answers"], coverage["snoozed"]) == ({"done": 1, "resolved": 1}, 0)
    assert (await stack.get(f"/v1/notifications/{withdrawn}/coverage"))["snoozed"] == 0
    [overdue] = await stack.items("/v1/webhooks/messages")
    assert (overdue["body"]["data"]["users"], await stack.running(EVENTS)) == (["ada", silent], [])
    await stack.call("POST", f"/v1/users/{silent}/erase")
    [overdue] = await stack.items("/v1/webhooks/messages")
    assert overdue["body"]["data"]["users"] == ["ada"]


async def test_a_providers_repeat_starts_no_second_snooze(relayed, relay):
    await relayed.add_type(route=[{"channel": "relay"}], actions=ACTIONS)
    await relayed.add_user()
    event = await relayed.notify()
    await relayed.settle()

    async def hear(request):
        app, pressed = relayed.services, Press("later", delivery_id=request.event["id"])
        taken = await callbacks.record(app, app.channels["relay"], pressed, datetime.now(UTC))
        return taken, (await relayed.items(f"/v1/notifications/{event}/coverage"))[0]["snoozes"]

    assert await hear(relay.requests[0]) == ("recorded", 1)
    await relayed.skip(4.1 * HOUR, EVENTS)
    first, second = await relay.wait_for(2)
    assert (await hear(first), await hear(second)) == (("recorded", 1), ("recorded", 2))


async def test_many_snoozes_outlast_retention_and_end_in_pages_but_never_after_the_expiry(stack):
    await stack.add_type(email=False, actions=ACTIONS)
    now, users = datetime.now(UTC), await stack.add_users(2000)
    event = await stack.notify(to=users, expires_at=(now + 5 * HOUR).isoformat())
    await stack.settle()
    await stack.stop_worker()
    await stack.sql(
        "UPDATE receipts SET snoozes = 1, snoozed_until = %(at)s, read_at = now()", at=now + HOUR
    )
    place = retention.Place()
    while not place.done:
        place = await retention.remove_expired(stack.services, place, now + 2400 * HOUR)
    async with stack.services.database.transaction() as db:
        assert [str(run.argument) async for page in owed.pages(db) for run in page] == [event]

    for at, is_more in ((now + 2 * HOUR, True), (now + 6 * HOUR, False)):
        assert bool((await look_at_event(stack.services, Row(UUID(event)), at)).due) == is_more
    assert (await stack.counts(event))["inbox"] == {"unread": 1000, "read": 1000}


async def test_a_snooze_makes_up_for_what_it_stopped_and_finds_another_way_to_ask(stack):
    route = [{"channel": "email"}, {"channel": "toast", "after": "PT1H", "unless": "seen"}]
    await stack.add_type(route=route, actions=ACTIONS)
    await stack.add_type("late", route=[{"channel": "email", "after": "PT1H"}], actions=ACTIONS)
    await stack.add_type("news", default_mode="daily", actions=[LATER | {"snooze": "PT1S"}, DONE])
    now = datetime.now(UTC)
    quiet = {"start": f"{now + 3 * HOUR:%H:%M}", "end": f"{now + 6 * HOUR:%H:%M}"}
    await stack.add_user("quiet", time_zone="UTC", quiet_hours=quiet)
    unreached, reader = await stack.add_users(2)
    await Laptop.enrol(stack, owner=unreached)
    event, late = await stack.notify(to=[unreached]), await stack.notify("late", to=["quiet"])
    [mail] = await stack.wait_for_mail()
    await stack.api.post(link_in(mail, "confirm"), data={"action": "later"})
    await stack.call("PUT", f"/v1/suppressions/{mail.to}")
    assert await press(stack, "quiet") == 200

    await stack.skip(5 * HOUR, EVENTS)
    assert ("toast", "planned", "reminder") in await stack.timeline(event, unreached)
    assert (await stack.timeline(late, "quiet"))[-1] == ("email", "skipped", "snoozed")
    await stack.skip(1.1 * HOUR, EVENTS)
    assert (await stack.wait_for_mail(2))[1].to == "quiet@example.org"
    assert (await stack.inbox("quiet"))["unread"] == 1

    await stack.notify("news", to=[reader])
    await stack.wait_for_digest(reader)
    await stack.stop_worker()
    assert await press(stack, reader) == 200
    assert [digest["count"] for digest in await stack.items("/v1/digests")] == [1]
