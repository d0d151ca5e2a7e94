import asyncio
from datetime import UTC, datetime, timedelta

import pytest

INBOX = "/v1/users/ada/inbox"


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
    for how in ("read", "unread", "archive"):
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


async def test_the_first_answer_to_an_item_stands(forum):
    await forum.add_type(email=False, actions=[{"id": x, "label": x} for x in ("yes", "no")])
    await post(forum, "A")
    [item] = (await forum.inbox())["items"]
    path = f"{INBOX}/{item['id']}/actions"

    assert (await forum.api.post(path, json={"action": "maybe"})).status_code == 422
    assert await view(forum) == (["A"], 1)
    for action in ("no", "yes"):
        assert await forum.call("POST", path, {"action": action}) == {"unread": 0}
    assert (await forum.inbox())["items"][0]["action"] == "no"
