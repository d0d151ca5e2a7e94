from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

ZONE = ZoneInfo("Asia/Kathmandu")
MINUTE = timedelta(minutes=1)


@pytest.fixture
async def quiet_ends(forum):
    now = datetime.now(ZONE).replace(second=0, microsecond=0)
    start, end = now - timedelta(hours=1), now + timedelta(hours=3)
    hours = {"start": f"{start:%H:%M}", "end": f"{end:%H:%M}"}
    await forum.change_user(time_zone=ZONE.key, quiet_hours=hours)
    return end


async def test_quiet_hours_hold_email_and_not_the_inbox(forum, quiet_ends):
    await forum.notify()

    await forum.skip_to(quiet_ends - MINUTE)
    await forum.wait_for_inbox()
    held = await forum.wait_for_delivery(status="pending", reason="quiet_hours", attempts=0)
    assert datetime.fromisoformat(held["next_attempt_at"]) == quiet_ends
    assert forum.mailbox.messages == []

    await forum.skip_to(quiet_ends + MINUTE)
    assert len(forum.mailbox.messages) == 1


async def test_an_urgent_type_goes_during_quiet_hours(forum, quiet_ends):
    await forum.add_type(urgent=True)

    await forum.notify()

    await forum.wait_for_mail()


async def test_ending_quiet_hours_releases_what_they_held(forum, quiet_ends):
    await forum.notify()
    await forum.wait_for_delivery(reason="quiet_hours")

    await forum.change_user(quiet_hours=None)

    await forum.wait_for_mail()


async def test_a_digest_is_shown_and_sent_at_the_end_of_quiet_hours(forum):
    await forum.change_user(quiet_hours={"start": "22:00", "end": "09:30"})
    await forum.prefer(email_mode="daily")
    await forum.notify()
    due_at = datetime.fromisoformat((await forum.wait_for_digest())["due_at"])
    assert f"{due_at.astimezone(UTC):%H:%M}" == "09:30"

    await forum.skip_to(due_at + MINUTE)

    assert len(forum.mailbox.messages) == 1


async def test_a_group_makes_one_email_in_each_window(forum):
    title = "{{ who }}{% if group.others %} and {{ group.others }} others{% endif %} replied"
    await forum.add_type(templates={"en": {"title": title}}, group_window="PT10M")

    async def reply(who, group="post-1"):
        event = await forum.notify(data={"who": who}, actor=who, group=group)
        await forum.settle()
        return event

    first = await reply("Gone")
    for who in ["Cy", "Di", "Cy", "Ed", "Flo", "Bo"]:
        await reply(who)
    await reply("Elsewhere", group="post-2")
    await forum.withdraw(first)
    await forum.skip(9 * MINUTE)
    assert forum.mailbox.messages == []

    await forum.skip(2 * MINUTE)
    titles = {"Bo and 4 others replied", "Elsewhere replied"}
    assert sorted(mail.subject for mail in forum.mailbox.messages) == sorted(titles)
    assert {item["title"] for item in await forum.wait_for_inbox(count=2)} == titles

    await reply("Later")
    await forum.skip(11 * MINUTE)
    assert forum.mailbox.messages[2].subject == "Later replied"


async def test_a_template_that_says_nothing_of_its_group_has_the_count_added(forum):
    await forum.add_type(group_window="PT10M")
    for _ in range(3):
        await forum.notify(group="post-1")

    await forum.skip(11 * MINUTE)

    assert [mail.subject for mail in forum.mailbox.messages] == ["Bo replied (and 2 more)"]
