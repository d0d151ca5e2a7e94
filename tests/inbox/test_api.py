import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from models.hooks import webhooks
from tests.inbox.crowds import fill
from tests.support.receiver import Receiver

INBOX = "/v1/users/ada/inbox"
READ = "notification.read"


@pytest.fixture
async def forum(stack):
    await stack.add_type(email=False)
    await stack.add_user()
    await stack.add_user("bo")
    return stack


async def post(forum, *names, **event):
    """One event from each name, in order."""
    ids = [await forum.notify(data={"who": name}, actor=name, **event) for name in names]
    await forum.settle()
    return ids


async def view(forum):
    """The titles, and the count, which must be that of the unread items."""
    inbox = await forum.inbox()
    counted = (await forum.get(f"{INBOX}/count"))["unread"]
    assert inbox["unread"] == counted == sum(not item["read_at"] for item in inbox["items"])
    return [item["title"].removesuffix(" replied") for item in inbox["items"]], counted


async def test_pages_hold_each_item_once_while_the_inbox_changes(forum):
    await post(forum, *"ABCDE")
    first = await forum.inbox(limit=2)
    await forum.mark(first["items"][1], "archive")
    await post(forum, "F")

    second = await forum.inbox(limit=2, cursor=first["next"])
    third = await forum.inbox(limit=2, cursor=second["next"])

    pages = [[item["title"][0] for item in page["items"]] for page in (first, second, third)]
    assert (pages, third["next"]) == ([["E", "D"], ["C", "B"], ["A"]], None)
    for query in ("limit=0", "limit=201", "cursor=x"):
        assert (await forum.api.get(f"{INBOX}?{query}")).status_code == 422


async def test_the_count_follows_every_change_however_often_it_is_made(forum):
    events = await post(forum, *"ABCD", to=["ada", "bo"])
    d, c, b, _ = (await forum.inbox())["items"]

    for item, how, titles, unread in [
        (d, "read", "DCBA", 3),
        (d, "unread", "DCBA", 4),
        (c, "archive", "DBA", 3),
        (c, "unread", "DBA", 3),
    ]:
        answers = await asyncio.gather(*(forum.mark(item, how) for _ in range(3)))
        assert answers == [{"unread": unread}] * 3
        assert await view(forum) == (list(titles), unread)

    await forum.withdraw(events[1])
    assert await view(forum) == (["D", "A"], 2)
    assert (await forum.api.post(f"{INBOX}/{b['id']}/read")).status_code == 404
    await asyncio.gather(forum.mark(d), *(forum.call("POST", f"{INBOX}/read-all") for _ in "12"))
    assert await view(forum) == (["D", "A"], 0)
    assert (await forum.inbox("bo"))["unread"] == 3
    marks = [event for channel, event, _ in await forum.timeline(events[3]) if channel == "inbox"]
    assert marks == ["added", "read", "unread", "read"]


async def test_a_user_token_reaches_its_own_inbox_until_it_expires(forum):
    await post(forum, "A", to=["ada", "bo"])
    [theirs] = (await forum.inbox("bo"))["items"]
    token = (await forum.call("POST", "/v1/users/ada/tokens"))["token"]
    [(handle,)] = await forum.sql("SELECT handle FROM users WHERE id = 'ada'")
    past = datetime.now(UTC) - timedelta(seconds=1)

    async def status(method, path, token=token):
        headers = {"Authorization": f"Bearer {token}"}
        return (await forum.api.request(method, f"/v1/users/{path}", headers=headers)).status_code

    assert await status("GET", "me/inbox") == await status("GET", "ada/preferences") == 200
    assert await status("GET", "bo/inbox") == await status("POST", "bo/inbox/read-all") == 403
    assert await status("GET", "bo/inbox/stream") == 403
    for how in ("read", "unread", "archive", "unarchive"):
        assert await status("POST", f"me/inbox/{theirs['id']}/{how}") == 404
    assert (await forum.inbox("bo"))["items"] == [theirs]
    assert await status("GET", "ada") == await status("POST", "ada/tokens") == 401
    expired = forum.services.tokens.make_user_token(handle, past)
    assert await status("GET", "me/inbox", expired) == 401
    await forum.call("DELETE", "/v1/users/ada")
    await forum.add_user()
    assert await status("GET", "me/inbox") == 401
    assert await view(forum) == ([], 0)


async def test_events_of_a_group_fold_into_one_item(forum):
    title = "{{ who }}{% if group.others %} and {{ group.others }} others{% endif %} replied"
    await forum.add_type(email=False, templates={"en": {"title": title}})
    events = await post(forum, "A", "B", "A", "C", "D", "Bo", group="post-1")
    [item] = (await forum.inbox())["items"]
    assert (item["count"], await view(forum)) == (6, (["Bo and 4 others"], 1))

    await forum.withdraw(events[-1])
    await forum.mark(item)
    assert await view(forum) == (["D and 3 others"], 0)
    await post(forum, "E", group="post-1")
    assert await view(forum) == (["E and 4 others"], 1)

    await forum.mark(item, "archive")
    await forum.add_type(email=False)
    await post(forum, "F", "G", group="post-1")
    assert await view(forum) == (["G replied (and 1 more)"], 1)


async def test_access_is_checked_on_every_read(forum, access):
    await forum.add_type(email=False, access_url=access.url)
    [alone] = await post(forum, "A", url="https://example.org/a")
    _, newest = await post(forum, "B", "C", group="post-1")

    access.denied |= {(alone, "ada"), (newest, "ada")}
    assert await view(forum) == (["B"], 1)
    access.denied.clear()
    assert await view(forum) == (["C replied (and 1 more)", "A"], 2)
    assert (await forum.timeline(alone))[-2:] == [
        ("inbox", "hidden", "access_denied"),
        ("inbox", "restored", None),
    ]

    access.status = 500
    assert await view(forum) == (["", ""], 2)
    for item in (await forum.inbox())["items"]:
        assert (item["unavailable"], item["body"], item["url"]) == (True, "", None)


async def test_marking_leaves_what_came_after_the_page_was_drawn(forum):
    await forum.add_type(route=[{"channel": "email", "after": "PT30M", "unless": "seen"}])
    [other] = await post(forum, "A")
    await post(forum, "B", "C", group="post-1")
    drawn, _ = (await forum.inbox())["items"]
    seen, item = drawn["notification_id"], f"{INBOX}/{drawn['id']}"
    await post(forum, "D", group="post-1")
    await forum.withdraw(seen)

    for path, titles, unread in [
        (f"{item}/read", ["D replied (and 1 more)", "A"], 2),
        (f"{item}/archive", ["D", "A"], 2),
        (f"{INBOX}/read-all", ["D", "A"], 1),
    ]:
        assert await forum.call("POST", path, up_to=seen) == {"unread": unread}
        assert await view(forum) == (titles, unread)
    for path, up_to in [(f"{item}/read", other), (f"{INBOX}/read-all", str(uuid4()))]:
        refusal = await forum.api.post(path, params={"up_to": up_to})
        assert (refusal.status_code, "up_to" in refusal.text) == (422, True)

    await forum.skip(timedelta(hours=1))
    assert [mail.subject for mail in forum.mailbox.messages] == ["D replied"]


async def test_each_event_that_becomes_read_is_reported_once(forum):
    await forum.add_type("ask", email=False, acknowledge=True)
    async with Receiver() as receiver:
        await forum.call("POST", "/v1/webhooks", {"url": receiver.url, "events": [READ]})

        async def reported(item, how, body=None):
            path = f"{INBOX}/{item['id']}/{how}" if item else f"{INBOX}/{how}"
            receiver.requests.clear()
            for _ in range(2):
                await forum.call("POST", path, body)
            await forum.settle()
            return sorted(request.event["data"]["notification_id"] for request in receiver.requests)

        alone = await post(forum, *"ABCD")
        folded = await post(forum, "E", "F", group="post-1")
        questions = await post(forum, "G", "H", key="ask")
        h, g, group, d, c, *_ = (await forum.inbox())["items"]
        answer = {"action": "acknowledge"}

        assert await reported(d, "read") == [alone[3]]
        assert receiver.requests[0].event["type"] == READ
        assert receiver.requests[0].event["data"] == {
            "notification_id": alone[3],
            "notification_type": "comment",
            "user": "ada",
            "channel": "inbox",
        }
        assert await reported(c, "archive") == []
        assert await reported(group, "read") == folded
        assert await reported(h, "actions", answer) == [questions[1]]
        assert await reported(None, "read-all") == [*alone[:2], questions[0]]
        assert await reported(g, "actions", answer) == []


@pytest.mark.settings(worker=False)
async def test_reading_builds_no_report_unless_an_endpoint_wants_it(forum, monkeypatch):
    built, emit_many = [], webhooks.emit_many

    async def counting(db, event_type, events, now):
        assert isinstance(events, Iterator)
        await emit_many(db, event_type, (built.append(each) or each for each in events), now)

    monkeypatch.setattr(webhooks, "emit_many", counting)
    for events, count, reports in [(["acted"], 10, 0), ([READ], 1001, 1001)]:
        await forum.call("POST", "/v1/webhooks", {"url": f"{forum.url}/hook", "events": events})
        async with forum.services.database.connect() as db:
            await fill(db, "ada", count)
        assert await forum.call("POST", f"{INBOX}/read-all") == {"unread": 0}
        assert len({report["notification_id"] for report in built}) == len(built) == reports
