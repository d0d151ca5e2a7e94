"""A page says only what is so. None of this needs a browser."""

import html
import re
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.support.console import words_in
from tests.support.laptop import Laptop
from tests.support.links import link_in

without_worker = pytest.mark.settings(worker=False)


async def read(console, path, **params):
    return words_in(await console.get(path, params=params or None)).partition("Log out")[2]


@without_worker
async def test_search_and_each_field_find_a_person_however_they_are_typed(forum, console):
    await forum.add_user("ÉMP-7", name="María García López", email="mgl@example.org")
    for twin in ("bo", "cy"):
        await forum.add_user(twin, email="desk@example.org")
    for text in ("lóp", "garcía", "García López", "émp-7", "ADA"):
        assert "Nothing matches" not in await read(console, "/search", q=text), text

    event, mac = await forum.notify(to=["ÉMP-7"]), await Laptop.enrol(forum)
    await mac.notify()
    for typed in ("ÉMP-7 ", " MGL@example.org"):
        await mac.change(owner=None)
        await console.submit(f"/hosts/{mac.id}/owner", owner=typed)
        assert "Restart tonight" in await read(console, "/toasts", owner=typed)
        assert "waits to go to María" in await read(
            console, f"/events/{event}/timeline", user=typed
        )
        assert "No delivery matches" in await read(console, "/deliveries", user=typed)
    for typed, cause in [
        ("zed@example.org", "There is no user with this id or address."),
        ("desk@example.org", "Several users have this address"),
    ]:
        for page in (
            await console.submit(f"/hosts/{mac.id}/owner", owner=typed),
            await console.get("/toasts", params={"owner": typed}),
            await console.get("/deliveries", params={"user": typed}),
            await console.get(f"/events/{event}/timeline", params={"user": typed}),
        ):
            assert cause in page.text and f'value="{typed}"' in page.text, page.url


@without_worker
async def test_scheduled_stalled_and_withdrawn_events_are_told_as_that(forum, console):
    await forum.add_user("bo")
    await forum.call("PUT", "/v1/topics/staff/users/ada")
    later = (datetime.now(UTC) + timedelta(days=7)).replace(hour=3, minute=0, second=0)
    scheduled = await forum.notify(topic="staff", send_at=later.isoformat(), data={"who": "Cy"})
    stalled = await forum.notify()
    assert "On time" in await read(console, "")
    await forum.sql(
        "UPDATE notifications SET starts_at = now() - interval '5 minutes' WHERE id = %(id)s",
        id=stalled,
    )
    await console.submit("/person/test", user="bo")
    await forum.sql("UPDATE deliveries SET next_attempt_at = now() - interval '6 minutes'")

    console.cookies["tocsin_zone"] = "Asia/Kathmandu"
    when = f"{later.day} {later:%b %Y}, 08:45:00 UTC+0545"
    hers, overview = await read(console, "/person?id=ada"), await read(console, "")
    assert f"Cy replied Waiting It is scheduled for {when}." in hers
    assert "Bo replied Waiting It was due 5 minutes ago" in hers
    assert "none waits" in await read(console, "/person?id=bo")
    assert "Late 1 event , over a minute late" in overview and "1 delivery , over five" in overview
    assert f"Cy replied Scheduled For {when}" in overview and "Bo replied Late" in overview
    assert "will not go to bo" in await read(console, f"/events/{scheduled}/timeline?user=bo")

    await forum.withdraw(scheduled)
    page = await read(console, f"/events/{scheduled}")
    assert "withdrawn before it went out" in page and "Subscribe" not in page
    assert "Cy replied" not in await read(console, "/person?id=ada")


async def test_a_closed_channel_says_who_chose_that_and_an_answer_has_its_label(forum, console):
    for user in ("bo", "cy", "di"):
        await forum.add_user(user)
    await forum.notify()
    [mail] = await forum.wait_for_mail()
    async with httpx.AsyncClient() as reader:
        await reader.post(link_in(mail, "unsubscribe"))
    for user in ("ada", "bo"):
        await forum.prefer(user, email_mode="none")
    await forum.add_type(default_mode="none", actions=[{"id": "y", "label": "Count me in"}])
    event = await forum.notify(to=["ada", "bo", "cy", "di"])
    [item] = await forum.wait_for_inbox("di")
    await forum.call("POST", f"/v1/users/di/inbox/{item['id']}/actions", {"action": "y"})
    await forum.settle()

    coverage = await read(console, f"/events/{event}")
    assert "Count me in: 1" in coverage and "Answered “ Count me in ”" in coverage
    for user, said in {
        "ada": "They turned it off by an email's unsubscribe link on ",
        "bo": "The key “tests” turned it off through the API on ",
        "cy": "They have not chosen, and that is the type's default.",
    }.items():
        assert said in coverage
        assert said in await read(console, f"/events/{event}/timeline", user=user)
        assert said in (await read(console, "/person", id=user)).partition("Preferences in")[2]
    await forum.call("PUT", "/v1/topics/staff/users/cy")
    await forum.call("PUT", "/v1/topics/staff/users/cy", {"muted": True})
    await forum.prefer("di", email_mode="immediate")
    await forum.call("PUT", "/v1/users/di/preferences", {"optional_email": False})
    later = await forum.notify(topic="staff", to=["di"])
    await forum.settle()
    coverage = await read(console, f"/events/{later}")
    for path in ("/person?id=cy", f"/events/{later}/timeline?user=cy"):
        assert "The key “tests” muted staff through the API on " in await read(console, path)
    assert "The key “tests” turned all optional email off through the API on " in coverage
    await forum.prefer("bo", email_mode="daily")
    assert "changed since. The key “tests” chose daily" in await read(console, f"/events/{event}")


async def test_what_goes_again_is_waiting_and_retry_all_counts_what_it_takes(forum, console):
    await forum.add_user("bo")
    forum.mailbox.refuse("ada@example.org", 451)
    forum.mailbox.refuse("bo@example.org", text="5.1.1 No such mailbox")
    await forum.notify(to=["ada", "bo"])
    await forum.skip(timedelta(seconds=160))
    resuming = await forum.wait_for_delivery(status="failed", attempts=5)
    await forum.stop_worker()

    assert "Sent 0 Waiting 1 Failed 1" in await read(console, "")
    waiting = await read(console, "/deliveries?status=waiting")
    assert "tried again by itself until" in waiting and "To bo" not in waiting
    assert "Waiting To ada" in await read(console, f"/deliveries/{resuming['id']}")
    failed = await read(console, "/deliveries?status=failed")
    assert "Lift suppression and retry" in failed and "To ada" not in failed
    assert "Retry all (1)" in failed

    assert "queued for 1." in (await console.submit("/deliveries/retry")).text
    assert "Retry all" not in await read(console, "/deliveries")
    again = await console.submit("/deliveries/retry")
    assert "Nothing was left to retry" in again.text and "notice good" not in again.text


@without_worker
async def test_a_refused_key_or_suppression_keeps_what_was_typed(stack, console):
    blank = await console.submit("/keys", name="  ", scopes=["admin"])
    assert blank.status_code == 422 and "Give the key a name" in blank.text
    assert re.findall(r'value="(\w+)" checked', blank.text) == ["admin"]
    assert 'value="shop"' in (await console.submit("/keys", name="shop")).text
    assert (await stack.api.post("/v1/keys", json={"name": " "})).status_code == 422
    assert len(await stack.items("/v1/keys")) == 1

    wrong = await console.submit("/suppressions", address="ada@@example", back="/suppressions")
    assert wrong.status_code == 422 and 'value="ada@@example"' in wrong.text
    assert re.search(r'id="address-error"[^>]*>\w', wrong.text)


@without_worker
async def test_audit_entries_lead_to_their_subjects_until_those_are_erased(forum, console):
    await forum.add_user("zoe@example.org", email="zoe@example.org", name="Zoe")
    event, mac = await forum.notify(), await Laptop.enrol(forum)
    key = await forum.call("POST", "/v1/keys", {"name": "shop"})
    await console.submit("/person/test", user="zoe@example.org")
    await console.submit("/suppressions", address="Zoe@example.org")
    await console.submit(f"/events/{event}/withdraw")
    await console.submit(f"/keys/{key['id']}/revoke")
    await console.submit(f"/hosts/{mac.id}/owner", owner="ada")
    await console.submit(f"/toasts/{await mac.notify()}/cancel")

    page = await console.get("/audit-log")
    links = re.findall(r'<small><a href="/console([^"]*)" dir="auto">([^<]*)', page.text)
    assert [text for _, text in links] == [
        *("The toasts of mac", "The host mac", "The key shop", "The event of type comment"),
        *("zoe@example.org", "The delivery to zoe@example.org", "The key shop", "The type comment"),
    ]
    for place, _ in links:
        assert (await console.get(html.unescape(place))).status_code == 200, place
    assert event not in words_in(page)
    for query, count in [
        ("about=+ZOE@example.org", 1),
        ("about=shop", 2),
        ("about=shop&action=key.revoked&by=", 1),
        (f"by={key['id']}", 0),
    ]:
        assert (await console.get(f"/audit-log?{query}")).text.count("<article") == count, query
    assert "zoe@" not in str(await forum.sql("SELECT * FROM audit_log"))

    await forum.call("POST", "/v1/users/zoe@example.org/erase")
    assert "zoe@" not in (await console.get("/audit-log")).text
    assert "No entry matches" in await read(console, "/audit-log", about="zoe@example.org")
