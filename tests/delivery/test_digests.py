import asyncio
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from activities.looks import look_at_digest
from models.people import users
from rules.people import Profile
from rules.steps import Row
from tests.support.waiting import eventually

SECOND = timedelta(seconds=1)


def due(digest):
    return datetime.fromisoformat(digest["due_at"])


def zone_at(hour):
    """A zone in which it is about this hour now, so that no test runs into its 08:00."""
    offset = (hour - datetime.now(UTC).hour + 12) % 24 - 12
    return f"Etc/GMT{-offset:+d}"


@pytest.fixture
async def daily(stack):
    await stack.add_type(default_mode="daily")
    await stack.add_user(time_zone=zone_at(14))
    return stack


async def send_now(stack, digest):
    await stack.call("POST", f"/v1/users/ada/digests/{digest['key']}/send")
    await stack.settle()


@pytest.mark.parametrize("mode", ["daily", "weekly"])
async def test_a_digest_goes_at_local_eight_and_not_before(daily, mode):
    await daily.prefer(email_mode=mode)
    events = await asyncio.gather(*(daily.notify(data={"who": f"P{n}"}) for n in range(6)))
    digest = await daily.wait_for_digest(count=6)

    local = due(digest).astimezone(ZoneInfo(zone_at(14)))
    assert (local.hour, local.minute) == (8, 0)
    assert mode == "daily" or local.weekday() == 0
    assert digest["key"] == f"{mode}:ada:{local.date()}"
    await daily.skip_to(due(digest) - timedelta(minutes=1))
    assert [run.id for run in await daily.running()] == [f"digest:{digest['key']}"]
    assert daily.mailbox.messages == []

    await daily.skip_to(due(digest) + SECOND)

    [mail] = daily.mailbox.messages
    assert [mail.text.count(f"P{n} replied") for n in range(6)] == [1] * 6
    [delivery] = await daily.deliveries()
    assert (delivery["key"], delivery["status"]) == (digest["key"], "sent")
    assert (await daily.timeline(events[0]))[1:] == [
        ("email", "planned", mode),
        ("email", "sent", "accepted"),
    ]
    assert await daily.running() == []


async def test_it_lists_the_25_newest_and_counts_only_what_still_stands(daily):
    events = [await daily.notify(data={"who": f"P{n:02}"}) for n in range(30)]
    items = await daily.wait_for_inbox(count=30)
    await daily.withdraw(events[29])
    await daily.mark(items[-1])

    await send_now(daily, await daily.wait_for_digest(count=28))

    [mail] = daily.mailbox.messages
    assert [n for n in range(30) if f"P{n:02} replied" in mail.text] == list(range(4, 29))
    assert mail.text.index("P28") < mail.text.index("P04")
    assert "3 more notifications are waiting" in mail.text
    assert ("email", "skipped", "already_read") in await daily.timeline(events[0])
    assert (await daily.timeline(events[4]))[-1] == ("email", "sent", "accepted")
    assert (await daily.timeline(events[3]))[-1] == ("email", "counted", "counted_not_listed")
    assert (await daily.counts(events[3]))["email"] == {"counted": 1}
    [person] = await daily.items(f"/v1/notifications/{events[3]}/coverage")
    assert (person["status"], person["emailed_at"]) == ("not_reached", None)
    assert person["reasons"][-1]["reason"] == "counted_not_listed"


async def test_an_address_that_comes_before_eight_gets_the_digest(daily):
    await daily.change_user(email=None)
    await daily.notify()
    digest = await daily.wait_for_digest()
    too_soon = await daily.api.post(f"/v1/users/ada/digests/{digest['key']}/send")
    assert (too_soon.status_code, "no email address" in too_soon.text) == (409, True)

    await daily.change_user(email="ada@example.org")
    await daily.skip_to(due(digest) + SECOND)

    assert ["Bo replied" in mail.text for mail in daily.mailbox.messages] == [True]


async def test_sending_by_hand_to_a_suppressed_address_is_refused_and_loses_nothing(daily):
    await daily.add_type("alert")
    daily.mailbox.refuse_next(552)
    await daily.notify("alert")
    failed = await daily.wait_for_delivery(status="failed")
    await daily.notify()
    digest = await daily.wait_for_digest()
    await daily.call("PUT", "/v1/suppressions/ada@example.org")

    for path, body in [
        (f"/v1/users/ada/digests/{digest['key']}/send", None),
        (f"/v1/deliveries/{failed['id']}/retry", None),
        ("/v1/deliveries/test", {"user": "ada"}),
    ]:
        answer = await daily.api.post(path, json=body)
        assert (answer.status_code, "suppressed (operator" in answer.text) == (409, True)

    await daily.settle()
    assert (await daily.deliveries(), await daily.wait_for_digest()) == ([failed], digest)


async def test_digests_that_are_sent_together_each_keep_their_own_events_and_outcome(stack):
    await stack.add_type(default_mode="daily")
    people = await stack.add_users(12, time_zone=zone_at(14))
    for user in people:
        await stack.notify(to=[user], data={"who": f"For {user},"})
    stack.mailbox.refuse("u3@example.org", 451)

    await stack.skip_to(due(await stack.wait_for_digest("u11")) + SECOND)

    told = {
        mail.to: [u for u in people if f"For {u}," in mail.text] for mail in stack.mailbox.messages
    }
    assert told == {f"{user}@example.org": [user] for user in people if user != "u3"}
    assert [run.id.rpartition(":")[0] for run in await stack.running()] == ["delivery:daily:u3"]


async def test_an_empty_digest_is_not_sent(daily):
    event = await daily.notify()
    digest = await daily.wait_for_digest()
    await daily.withdraw(event)

    await daily.skip_to(due(digest) + SECOND)

    assert daily.mailbox.messages == []
    assert [(d["status"], d["reason"]) for d in await daily.deliveries()] == [("skipped", "empty")]


async def test_a_late_event_joins_the_next_unclaimed_period(daily):
    await daily.notify()
    first = await daily.wait_for_digest()
    await send_now(daily, first)

    await daily.notify(data={"who": "Late"})
    second = await daily.wait_for_digest()

    assert due(second) - due(first) == timedelta(days=1)
    again = await daily.api.post(f"/v1/users/ada/digests/{first['key']}/send")
    assert again.status_code == 409
    await daily.skip_to(due(second) + SECOND)
    assert ["Late" in mail.text for mail in daily.mailbox.messages] == [False, True]
    # The first went the afternoon before it was due, and says so.
    days = due(first) - timedelta(days=1), due(second)
    for mail, at in zip(daily.mailbox.messages, days, strict=True):
        day = at.astimezone(ZoneInfo((await daily.get("/v1/users/ada"))["time_zone"]))
        assert f"{day:%B} {day.day}, {day.year}" in mail.text


async def test_events_that_race_with_the_claim_are_each_in_one_digest(daily):
    await daily.notify(data={"who": "P00"})
    digest = await daily.wait_for_digest()
    posts = [daily.notify(data={"who": f"P{n:02}"}) for n in range(1, 20)]

    await asyncio.gather(*posts[:10], send_now(daily, digest), *posts[10:])
    await daily.skip(timedelta(days=2))

    text = "".join(mail.text for mail in daily.mailbox.messages)
    assert [text.count(f"P{n:02} replied") for n in range(20)] == [1] * 20


async def test_a_digest_that_was_due_while_no_worker_ran_goes_late_and_once(daily):
    await daily.notify()
    digest = await daily.wait_for_digest()
    await daily.settle()
    await daily.stop_worker()
    await daily.call("POST", f"/v1/users/ada/digests/{digest['key']}/send")
    assert [d["key"] for d in await daily.items("/v1/digests", overdue=True)] == [digest["key"]]

    await daily.start_worker()
    await daily.skip(timedelta(days=3))

    assert len(daily.mailbox.messages) == 1
    assert await daily.items("/v1/digests") == []


async def test_after_a_move_west_nothing_waits_past_the_next_eight(daily):
    await daily.change_user(time_zone="Pacific/Kiritimati")
    await daily.notify(data={"who": "Old"})
    before = await daily.wait_for_digest()

    await daily.change_user(time_zone="Pacific/Pago_Pago")
    await daily.notify(data={"who": "New"})

    after = await daily.wait_for_digest(count=2)
    period = await daily.get("/v1/digest-period", time_zone="Pacific/Pago_Pago")
    assert (after["key"], after["due_at"]) == (before["key"], period["ends_at"])
    await daily.skip_to(due(after) + SECOND)
    [mail] = daily.mailbox.messages
    assert "Old replied" in mail.text
    assert "New replied" in mail.text


async def test_after_a_move_east_a_digest_whose_eight_has_passed_goes_at_once(daily):
    await daily.change_user(time_zone="Pacific/Pago_Pago")
    await daily.notify()
    await daily.wait_for_digest()

    await daily.change_user(time_zone="Pacific/Kiritimati")

    await daily.wait_for_mail()


async def test_a_plan_that_waited_for_a_change_of_zone_does_not_undo_it(daily):
    await daily.notify()
    await daily.settle()
    [(digest_id,)] = await daily.sql("SELECT id FROM digests")
    now = datetime.now(UTC)

    async with daily.services.database.transaction() as db:
        await users.save(db, "ada", Profile(time_zone="Asia/Kathmandu"), {}, now)
        planning = asyncio.create_task(look_at_digest(daily.services, Row(digest_id), now))
        await eventually(lambda: daily.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))

    assert f"{(await planning).due[0].at:%H:%M}" == "02:15"


@pytest.mark.settings(language_zones="ja=Asia/Tokyo", default_language="en")
async def test_the_zone_is_the_users_else_their_languages_else_utc(stack):
    await stack.add_type(default_mode="daily")
    await stack.add_user("own", language="ja", time_zone="Asia/Kathmandu")
    await stack.add_user("language", language="ja-JP")
    await stack.add_user("broken", language="ja")
    await stack.add_user("neither", language="en")
    await stack.sql("UPDATE users SET time_zone = 'Gone/Away' WHERE id = 'broken'")
    people = ["own", "language", "broken", "neither"]

    await stack.notify(to=people)

    times = [f"{due(await stack.wait_for_digest(user)):%H:%M}" for user in people]
    assert times == ["02:15", "23:00", "23:00", "08:00"]


async def test_a_changed_mode_replans_what_waits(daily):
    event = await daily.notify()
    await daily.wait_for_digest()

    await daily.prefer(email_mode="weekly")
    await daily.settle()
    assert (await daily.wait_for_digest())["mode"] == "weekly"
    await daily.prefer(email_mode="immediate")
    await daily.skip(timedelta(days=8))

    assert [mail.subject for mail in daily.mailbox.messages] == ["Bo replied"]
    assert (await daily.wait_for_delivery(status="sent"))["key"] == f"immediate:{event}:ada"
    assert (await daily.counts(event))["email"] == {"sent": 1}


async def test_none_drops_what_waits(daily):
    event = await daily.notify()
    await daily.wait_for_digest()

    await daily.prefer(email_mode="none")
    await daily.skip(timedelta(days=1))

    assert daily.mailbox.messages == []
    assert (await daily.timeline(event))[-1] == ("email", "skipped", "email_off")


async def test_a_new_installation_default_reaches_waiting_events(daily):
    await daily.notify()
    await daily.wait_for_digest()

    await daily.set_policy(default_mode="immediate")

    assert [mail.subject for mail in await daily.wait_for_mail()] == ["Bo replied"]


async def test_an_item_whose_template_fails_is_left_out_of_the_digest(daily):
    await daily.add_type(
        "named", default_mode="daily", templates={"en": {"title": "{{ user.name[0] }}"}}
    )
    await daily.change_user(name=None)
    await daily.notify()
    broken = await daily.notify("named")

    await send_now(daily, await daily.wait_for_digest(count=2))

    assert [mail.subject for mail in daily.mailbox.messages] == [
        "Your daily digest: 1 notification"
    ]
    assert (await daily.timeline(broken))[-1] == ("email", "skipped", "template_error")


async def test_a_withdrawal_before_a_retry_moves_the_rest_to_the_next_digest(daily):
    gone, _ = await daily.notify(data={"who": "Gone"}), await daily.notify(data={"who": "Kept"})
    digest = await daily.wait_for_digest(count=2)
    daily.mailbox.refuse_next(451)
    await send_now(daily, digest)

    await daily.withdraw(gone)
    await daily.skip(timedelta(seconds=11))

    await daily.wait_for_delivery(key=digest["key"], status="skipped", reason="withdrawn")
    await send_now(daily, await daily.wait_for_digest())
    [mail] = daily.mailbox.messages
    assert ("Kept" in mail.text, "Gone" in mail.text) == (True, False)


async def test_the_rest_do_not_move_if_the_first_attempt_may_have_arrived(daily):
    gone, kept = await daily.notify(), await daily.notify()
    daily.mailbox.accept_then_drop()
    await send_now(daily, await daily.wait_for_digest(count=2))

    await daily.withdraw(gone)
    await daily.skip(timedelta(seconds=11))

    assert len(daily.mailbox.messages) == 1
    assert await daily.items("/v1/users/ada/digests") == []
    assert (await daily.timeline(kept))[-1] == ("email", "skipped", "item_removed")


async def test_a_run_that_outlived_its_row_serves_the_row_that_takes_its_place(daily):
    await daily.notify()
    await daily.settle()
    await daily.sql("TRUNCATE digests, email_items")

    await daily.notify(data={"who": "After"})
    await daily.skip_to(due(await daily.wait_for_digest()) + SECOND)

    assert ["After replied" in mail.text for mail in daily.mailbox.messages] == [True]


async def test_the_period_route(stack):
    period = await stack.get(
        "/v1/digest-period", time_zone="Europe/Warsaw", mode="daily", at="2026-03-29T01:00:00Z"
    )

    assert period == {
        "key_date": "2026-03-29",
        "starts_at": "2026-03-28T07:00:00Z",
        "ends_at": "2026-03-29T06:00:00Z",
    }
