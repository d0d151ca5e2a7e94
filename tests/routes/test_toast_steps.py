from datetime import UTC, datetime, timedelta

import pytest

from tests.support.access import access  # noqa: F401
from tests.support.laptop import Laptop

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
TOAST = {"channel": "toast"}
ROUTE = [TOAST, {"channel": "email", "after": "PT30M", "unless": "seen"}]
GONE = "This notification is no longer available."


@pytest.fixture
async def mac(stack):
    await stack.add_type(route=ROUTE, acknowledge=True)
    await stack.add_user()
    return await Laptop.enrol(stack, owner="ada")


async def decisions(stack, event, channel="toast", user="ada"):
    await stack.settle()
    return [entry[1:] for entry in await stack.timeline(event, user) if entry[0] == channel]


async def rows(mac):
    await mac.stack.settle()
    return await mac.stack.items(f"/v1/hosts/{mac.id}/notifications")


def quiet_now(hours=2):
    now = datetime.now(UTC)
    return {"start": f"{now - HOUR:%H:%M}", "end": f"{now + hours * HOUR:%H:%M}"}


async def test_displayed_so_no_email(stack, mac):
    event = await stack.notify()
    await mac.run()
    await stack.skip(31 * MINUTE, "notification:")

    assert await stack.timeline(event) == [
        ("inbox", "added", "type_default"),
        ("toast", "planned", "immediate"),
        ("toast", "dispatched", None),
        ("toast", "displayed", None),
        ("email", "skipped", "already_seen"),
    ]
    assert stack.mailbox.messages == []
    assert (await stack.counts(event))["toast"] == {"displayed": 1}


async def test_not_displayed_so_email_at_30_minutes(stack, mac):
    event = await stack.notify()
    for _ in range(2):
        await mac.run(41)
        await stack.skip(1.1 * MINUTE)
    await stack.skip(26 * MINUTE, "notification:")
    assert stack.mailbox.messages == []

    await stack.skip(2 * MINUTE, "notification:")

    await stack.wait_for_mail()
    assert (await decisions(stack, event))[2:] == [("waiting", "screen_locked")]


async def test_the_toast_is_worded_by_the_type_in_the_users_language_and_stays_text(stack, mac):
    templates = {"en": {"title": "Hi"}, "de": {"title": "{{ who }} schrieb", "body": "{{ who }}"}}
    actions = [{"id": "yes", "label": {"en": "Yes", "de": "Ja"}}]
    await stack.add_type(route=ROUTE, templates=templates, actions=actions)
    await stack.change_user(language="de")
    await stack.notify(data={"who": "**<i>Bo</i>**"}, url="https://example.org/1")

    page = (await stack.api.get(mac.page_url(await mac.run()))).text

    assert "**&lt;i&gt;Bo&lt;/i&gt;** schrieb</h1>" in page and "<strong>" not in page
    for part in ('lang="de"', ">Ja</button>", 'href="https://example.org/1"', "Schließen"):
        assert part in page


async def test_with_no_toast_to_be_had_the_next_step_comes_at_once_and_once_only(stack, mac):
    await stack.add_type(route=[TOAST, TOAST | {"after": "PT5M"}, ROUTE[1]])
    await stack.add_user("bo")
    await stack.prefer(toast=False)

    event = await stack.notify(to=["ada", "bo"])
    await stack.wait_for_mail(2)
    await stack.skip(HOUR)

    for user, reason in (("ada", "toast_off"), ("bo", "no_laptop")):
        assert await decisions(stack, event, user=user) == [("skipped", reason)] * 2
        emails = await decisions(stack, event, "email", user)
        assert emails == [("planned", "immediate"), ("sent", "accepted")]
    assert "toast" not in await stack.counts(event)


async def test_having_no_laptop_pulls_no_reminder_forward(stack):
    acknowledge = {"within": "PT3H", "remind_every": "PT2H"}
    await stack.add_type(route=[{"channel": "email"}, TOAST], acknowledge=acknowledge)
    await stack.add_user()
    await stack.notify()
    await stack.settle()
    assert len(stack.mailbox.messages) == 1

    await stack.skip(2.1 * HOUR)
    await stack.wait_for_mail(2)


async def test_a_press_answers_the_event_and_settles_the_users_other_toasts(stack, mac):
    open_too, away = [await Laptop.enrol(stack, name, "ada") for name in ("open", "away")]
    event = await stack.notify()
    uuid, other = await mac.run(), await open_too.run()

    await mac.press(uuid, "acknowledge")

    assert (await decisions(stack, event))[-2:] == [("acted", None), ("skipped", "already_acted")]
    assert await away.poll() == []
    assert (await open_too.view(other))["actions"] == []
    assert (await stack.inbox())["unread"] == 0
    assert (await stack.counts(event))["toast"] == {"acted": 1}


async def test_an_answer_in_the_inbox_ends_an_unsent_toast(stack, mac):
    event = await stack.notify()
    await mac.next_script()
    [item] = await stack.wait_for_inbox()
    await stack.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "acknowledge"})

    assert (await decisions(stack, event))[-1] == ("skipped", "already_acted")
    assert await mac.poll() == []


async def test_withdrawal_ends_an_unsent_toast_and_blanks_an_open_one(stack, mac):
    away = await Laptop.enrol(stack, "away", "ada")
    event = await stack.notify()
    uuid = await mac.run()

    await stack.withdraw(event)

    assert (await decisions(stack, event))[-1] == ("skipped", "withdrawn")
    assert await away.poll() == []
    view = await mac.view(uuid)
    assert (view["title"], view["description"], view["actions"]) == (GONE, "", [])
    assert (await mac.press(uuid, "acknowledge")).status_code == 422


async def test_a_laptop_that_was_away_is_rechecked_as_it_fetches(stack, access):  # noqa: F811
    async def read(user):
        await stack.mark((await stack.inbox(user))["items"][0], user=user)

    async def deny(user):
        access.denied.add(user)

    changes = {
        "user_deleted": lambda user: stack.call("DELETE", f"/v1/users/{user}"),
        "owner_changed": lambda user: laptops[user].change(owner="toast_off"),
        "toast_off": lambda user: stack.prefer(user, toast=False),
        "access_denied": deny,
        "already_seen": read,
        "type_disabled": lambda _: stack.set_policy(enabled=False),
    }
    await stack.add_type(route=[TOAST | {"unless": "seen"}], access_url=access.url)
    laptops = {}
    for user in changes:
        await stack.add_user(user)
        laptops[user] = await Laptop.enrol(stack, user, user)
    event = await stack.notify(to=list(changes))
    listed = {user: await laptop.next_script() for user, laptop in laptops.items()}
    await stack.settle()
    # So that only the fetch can be what stops each.
    await stack.stop_worker()

    for user, change in changes.items():
        await change(user)
        assert (await laptops[user].fetch(listed[user]))["notification_url"] is None
        assert (await stack.timeline(event, user))[-1] == ("toast", "skipped", user)


async def test_a_toast_waits_for_an_access_check_that_is_down(stack, mac, access):  # noqa: F811
    await stack.add_type(route=[TOAST], access_url=access.url)
    event = await stack.notify()
    await mac.next_script()
    access.status = 500

    assert (await mac.fetch())["notification_url"] is None
    assert (await decisions(stack, event))[-1] == ("waiting", "access_unreachable")
    access.status = 200
    await stack.skip(MINUTE)
    await mac.run()
    assert (await decisions(stack, event))[-1] == ("displayed", None)


async def test_quiet_hours_hold_a_toast_until_they_end_but_not_an_urgent_one(stack, mac):
    await stack.add_type(route=[TOAST])
    await stack.add_type("alarm", route=[TOAST], urgent=True)
    await stack.change_user(quiet_hours=quiet_now(), time_zone="UTC")
    held, urgent = await stack.notify(), await stack.notify("alarm")

    await mac.run()

    assert (await decisions(stack, urgent))[-1] == ("displayed", None)
    assert (await decisions(stack, held))[-1] == ("waiting", "quiet_hours")
    await stack.skip(1.9 * HOUR)
    assert await mac.poll() == []
    await stack.skip(0.2 * HOUR)
    await mac.run()
    assert (await decisions(stack, held))[-1] == ("displayed", None)


async def test_a_toast_fetched_in_quiet_hours_waits_and_follows_the_users_clock(stack, mac):
    event = await stack.notify()
    await mac.next_script()
    await stack.change_user(quiet_hours=quiet_now(), time_zone="UTC")
    assert (await mac.fetch())["notification_url"] is None
    assert (await decisions(stack, event))[-1] == ("waiting", "quiet_hours")

    await stack.change_user(time_zone="Asia/Tokyo")

    await mac.run()
    assert (await decisions(stack, event))[-1] == ("displayed", None)


async def test_reminders_do_not_pile_up_and_stop_at_the_deadline(stack, mac):
    acknowledge = {"within": "PT60H", "remind_every": "P1D"}
    await stack.add_type(route=[TOAST | {"unless": "seen"}], acknowledge=acknowledge)
    event = await stack.notify()
    await mac.next_script()
    await stack.mark((await stack.wait_for_inbox())[0])

    await stack.skip(DAY + MINUTE, "notification:")
    assert (await decisions(stack, event))[-1] == ("skipped", "toast_waiting")
    assert (await mac.view(await mac.run()))["title"] == "Reminder: Bo replied"

    await stack.skip(DAY, "notification:")
    assert [row["status"] for row in await rows(mac)] == ["dispatched", "displayed"]
    await stack.skip_to(datetime.now(UTC) + 60 * HOUR, "toast:")
    assert (await decisions(stack, event))[-1] == ("skipped", "deadline_passed")
    assert await mac.poll() == []


async def test_deleting_the_laptop_is_on_the_timeline(stack, mac):
    event = await stack.notify()
    await mac.next_script()
    await stack.call("DELETE", f"/v1/hosts/{mac.id}")
    assert (await decisions(stack, event))[-1] == ("skipped", "host_deleted")


async def test_a_mute_takes_back_a_toast_that_waits(stack, mac):
    await stack.call("PUT", "/v1/topics/project/users/ada")
    event = await stack.notify(topics=["issue", "project"])
    await stack.wait_for_decision(event, "toast", "planned", "immediate")

    await stack.call("PUT", "/v1/topics/issue/users/ada", {"muted": True})

    await stack.wait_for_decision(event, "toast", "skipped", "muted")
