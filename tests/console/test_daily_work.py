"""Each task with plain forms and links, as a browser with no JavaScript does it."""

import asyncio
import csv
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.console import field_in, words_in
from tests.support.laptop import Laptop


def links_in(page):
    return re.findall(r'href="/console(/[^"]*)"', page.text.partition("<main")[2])


async def test_search_finds_people_and_events_and_two_clicks_say_why(forum, console):
    await forum.add_user("a/../b?", name="Żaneta <b>Nowak", email="zn@example.org")
    await forum.prefer("ada", email_mode="none")
    body = {"type": "comment", "to": ["ada", "ghost"], "data": {"who": "<script>"}}
    posted = await forum.api.post("/v1/notifications", json=body, headers={"Idempotency-Key": "k1"})
    event = posted.json()
    await forum.settle()

    for text in ("żan", "ZN@", " a/.. "):
        found = await console.get("/search", params={"q": text})
        assert "Żaneta &lt;b&gt;Nowak" in found.text
        assert "zn@example.org" in (await console.get(links_in(found)[0])).text
    for text in ("k1", event["id"]):
        assert links_in(await console.get(f"/search?q={text}")) == [f"/events/{event['id']}"]
    assert "Nothing matches" in (await console.get("/search?q=%25")).text

    person = await console.get(links_in(await console.get("/search?q=ada"))[0])
    timeline = await console.get(next(to for to in links_in(person) if "timeline" in to))
    assert "No email Their email mode for this type is none." in words_in(timeline)
    assert event["workflow_url"] in timeline.text and "&lt;script&gt; replied" in timeline.text
    assert "there is no user with this id" in (await console.get("/person?id=ghost")).text
    stranger = await console.get(f"/events/{event['id']}/timeline?user=zn@example.org")
    assert "The event was not addressed to them" in stranger.text


async def test_a_stored_message_is_sandboxed_and_shows_no_token(forum, console):
    await forum.add_type("a.b:c", acknowledge=True)
    await forum.notify("a.b:c")
    delivery = await forum.wait_for_delivery(status="sent")
    [(text,)] = await forum.sql("SELECT text FROM messages")
    tokens = re.findall(r"token=(\S+)", text)
    assert len(tokens) == 3

    page = await console.get(f"/deliveries/{delivery['id']}")
    message = await console.get(f"/deliveries/{delivery['id']}/message")

    assert "Bo replied" in message.text and "List-Unsubscribe" in page.text
    assert message.headers["content-security-policy"].startswith("sandbox; default-src 'none'")
    assert not [t for t in tokens if t[-20:] in page.text + message.text]


async def test_an_operator_retries_lifts_sends_a_digest_and_sets_an_owner(forum, console):
    await forum.add_user("bo")
    await forum.add_user("cy")
    await forum.prefer("cy", email_mode="daily")
    forum.mailbox.refuse_next(550, times=2)
    await forum.notify(to=["ada", "bo", "cy"])
    await forum.settle()
    failed = await forum.wait_for_delivery(status="failed")
    laptop = await Laptop.enrol(forum)
    overview = words_in(await console.get(""))
    assert "Sent 0 Waiting 0 Failed 2" in overview and "Hosts online 1 of 1" in overview

    today = datetime.now(UTC).date()
    for query, count in [
        ("status=failed&user=&until=", 2),
        (f"user=ada&until={today + timedelta(days=1)}", 1),
        (f"until={today - timedelta(days=2)}", 0),
        ("status=sent", 0),
    ]:
        assert (await console.get(f"/deliveries?{query}")).text.count("Bo replied") == count

    await console.submit(f"/deliveries/{failed['id']}/retry")
    await forum.wait_for_delivery(status="sent")
    again = await console.submit(f"/deliveries/{failed['id']}/retry", back="/deliveries")
    assert "it needed no retry" in again.text

    assert "Their address is suppressed" in (await console.get("/person?id=bo")).text
    await console.submit("/suppressions/lift", address="bo@example.org")
    assert "was queued for 1." in (await console.submit("/deliveries/retry")).text
    await console.submit(
        "/person/digest", user="cy", key=field_in(await console.get("/person?id=cy"), "key")
    )
    await forum.wait_for_mail(3)

    owner = f"/hosts/{laptop.id}/owner"
    assert "no user with this id" in (await console.submit(owner, owner="zed", back="/hosts")).text
    for given, stored in (("ada", "ada"), ("", None)):
        await console.submit(owner, owner=given)
        assert (await forum.get(f"/v1/hosts/{laptop.id}"))["owner"] == stored

    log = [e["action"] for e in await forum.items("/v1/audit-log") if e["via"] == "console"]
    assert log[::-1] == [
        *("delivery.retried", "suppression.lifted", "suppression.lifted"),
        *("deliveries.retried", "digest.sent"),
        *("host.changed", "host.changed"),
    ]


async def test_a_notice_is_tried_then_sent_once_however_often_it_is_clicked(forum, console):
    await forum.add_user("bo", email=None)
    for user in ("ada", "bo"):
        await forum.call("PUT", f"/v1/topics/staff/users/{user}")
    notice = {"type": "comment", "topic": "staff", "data.who": "IT", "data": ""}
    for wrong, cause in [
        ({"topic": ""}, "Name a topic"),
        ({"data.who": ""}, "Fill in who"),
        ({"data": "{"}, "This is not JSON"),
        ({"url": "example.org"}, "absolute http or https URL"),
        ({"deadline": "2030-01-01T10:00"}, "A deadline needs a type with"),
    ]:
        refused = await console.submit("/compose", notice | wrong)
        assert refused.status_code == 422 and cause in refused.text

    tried = await console.submit("/compose", notice)
    assert "They have no email address. 1 bo" in words_in(tried)
    assert await forum.sql("SELECT 1 FROM notifications") == []

    once = field_in(tried, "once")
    clicks = [console.submit("/compose/send", notice, once=once) for _ in range(3)]
    [coverage] = {page.url for page in await asyncio.gather(*clicks)}
    await forum.settle()
    assert len(forum.mailbox.messages) == 1
    assert "Only emailed 1 Not reached 1" in words_in(await console.get(coverage))
    sheet = await console.get(f"{forum.url}{coverage.path}/coverage.csv?reach=not_reached")
    assert [row[0] for row in csv.reader(sheet.text.splitlines()[1:])] == ["bo"]
    assert [e["action"] for e in await forum.items("/v1/audit-log")].count("event.sent") == 1


async def test_counts_are_bounded_until_everyone_is_asked_for(forum, console):
    await forum.add_type(email=False, acknowledge=True)
    event = await forum.notify(to=await forum.add_users(1200))
    await forum.settle()
    await forum.sql(
        """
        INSERT INTO digests (id, key, user_id, mode, key_date, due_at)
        SELECT handle, id, id, 'daily', now(), now() - interval '1 hour' FROM users
        """
    )

    assert "1,000+ digests" in words_in(await console.get(""))
    assert "Not reached 1,000+" in words_in(await console.get(f"/events/{event}"))
    for user in ("u998", "u999"):
        await forum.mark((await forum.inbox(user))["items"][0], user=user)
    await forum.call("POST", f"/v1/notifications/{event}/users/u999/resolve")
    for reach, user in (("acted", "u999"), ("seen", "u998")):
        page = await console.get(f"/events/{event}?reach={reach}")
        assert "Acted 1 Seen 1 " in words_in(page) and "Resolved: 1 " in words_in(page)
        assert [to.partition("user=")[2] for to in links_in(page) if "user=" in to] == [user]
    page = await console.get(f"/events/{event}?everyone=1")
    assert "Not reached 1,198 " in words_in(page)
    following = next(to for to in links_in(page) if "cursor=" in to).replace("&amp;", "&")
    people = [
        {to for to in links_in(p) if "user=" in to} for p in (page, await console.get(following))
    ]
    assert len(people[0] | people[1]) == 50


@pytest.mark.settings(worker=False)
async def test_a_new_key_is_shown_once_and_can_be_revoked(stack, console):
    assert "at least one scope" in (await console.submit("/keys", name="x", back="/keys")).text

    created = await console.submit("/keys", name="shop", scopes=["send", "read"])

    secret = re.search(r"tk_[\w-]{40,}", created.text)[0]
    assert secret not in (await console.get("/keys")).text + (await console.get("/audit-log")).text
    as_shop = {"headers": {"Authorization": f"Bearer {secret}"}}
    assert (await stack.api.get("/v1/users", **as_shop)).status_code == 200
    await console.submit(f"/keys/{(await stack.items('/v1/keys'))[-1]['id']}/revoke")
    assert (await stack.api.get("/v1/users", **as_shop)).status_code == 401


@pytest.mark.settings(worker=False)
async def test_an_empty_installation_and_a_wrong_address_say_what_to_do(console):
    for path in ("", "/events", "/people", "/deliveries", "/compose", "/types", "/hosts"):
        page = await console.get(path)
        assert page.status_code == 200 and 'class="empty"' in page.text, path
    assert "the secret that the server has" in page.text
    for path, status in [
        ("/nothing", 404),
        ("/hosts/9", 404),
        ("/person?id=zed", 404),
        ("/events/x", 422),
        ("/search?q=%00", 422),
        ("/deliveries?until=9999-12-31", 422),
    ]:
        page = await console.get(path)
        assert (page.status_code, "first page" in page.text) == (status, True), path
    assert "The “until” in this page" in page.text


@pytest.mark.settings(worker=False)
async def test_a_stored_template_that_is_now_refused_opens_in_the_editor(forum, console):
    await forum.sql("UPDATE type_versions SET spec = replace(spec::text, 'who', 'who|gone')::json")
    page = await console.get("/types/comment")
    assert "{{ who|gone }} replied" in page.text


@pytest.mark.settings(worker=False)
async def test_a_type_with_no_channel_opens_in_the_editor(stack, console):
    await stack.add_type(inbox=False, email=False)
    assert "This type does not use this channel" in (await console.get("/types/comment")).text
