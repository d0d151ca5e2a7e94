"""What an application builds its own inbox from."""

from datetime import timedelta

from tests.inbox.test_api import INBOX, post

PICTURE = "https://pictures.test/bo.png"


async def listed(forum, **only):
    """Each item as its newest event's author, and its count of events."""
    items, cursor = [], {}
    while cursor is not None:
        page = await forum.inbox(limit=2, **only, **cursor)
        items += [f"{item['title'][0]}{item['count']}" for item in page["items"]]
        cursor = page["next"] and {"cursor": page["next"]}
    return " ".join(items)


async def test_filters_and_the_archive_keep_each_group_whole(forum):
    await forum.add_type(email=False)
    await forum.add_type("mention", email=False)
    await post(forum, "A", "B", group="post-1")
    await post(forum, "C", "D")
    await post(forum, "E", key="mention")
    _, d, _, group = (await forum.inbox())["items"]
    await forum.mark(d)
    await forum.mark(group, "archive")

    for only, items in [
        ({}, "E1 D1 C1"),
        ({"unread": True}, "E1 C1"),
        ({"unread": False}, "D1"),
        ({"archived": True}, "B2"),
        ({"type": "comment"}, "D1 C1"),
        ({"type": ["comment", "mention"], "unread": True}, "E1 C1"),
        ({"type": "mention", "archived": True}, ""),
    ]:
        assert await listed(forum, **only) == items, only
    assert (await forum.inbox(type="mention", archived=True))["unread"] == 1
    assert await forum.get(f"{INBOX}/count", type="comment") == {"unread": 1}

    [newest] = await post(forum, "F", group="post-1")
    assert (await listed(forum), await listed(forum, archived=True)) == ("F1 E1 D1 C1", "")
    await forum.mark(group, "archive")
    assert await listed(forum, archived=True) == "F1"
    for _ in range(2):
        assert await forum.mark(group, "unarchive") == {"unread": 3}
        assert await listed(forum) == "F1 E1 D1 C1"
    marks = [event for _, event, _ in await forum.timeline(newest)]
    assert marks[-2:] == ["archived", "unarchived"]

    await forum.call("POST", f"{INBOX}/read-all", type="comment")
    assert await listed(forum, unread=True) == "E1"


async def test_reading_a_group_reads_it_in_every_type_and_stops_its_email(forum):
    route = [{"channel": "email", "after": "PT30M", "unless": "seen"}]
    await forum.add_type(route=route)
    await forum.add_type("ask", route=route, acknowledge=True)
    await forum.add_user("bo", email=None)
    await post(forum, "A", "B", group="post-1", to=["ada", "bo"])
    await post(forum, "C", group="post-1", key="ask")
    await post(forum, "D", group="post-2")

    for unset in (None, ""):
        refusal = await forum.api.post(f"{INBOX}/read-all", json={"group": unset})
        assert (refusal.status_code, refusal.json()["errors"][0]["field"]) == (422, "group")
    assert await forum.call("POST", f"{INBOX}/read-all", {"group": "post-1"}) == {"unread": 1}

    assert (await forum.inbox("bo"))["unread"] == 1
    await forum.skip(timedelta(hours=1))
    assert [mail.subject for mail in forum.mailbox.messages] == ["D replied"]


async def test_an_item_shows_only_the_actors_name_and_picture_and_the_public_data(forum, access):
    await forum.add_type(email=False, public_data=["thread", "mine"], access_url=access.url)
    await forum.add_user("secret-id", name="Bo", avatar_url=PICTURE, data={"plan": "secret"})
    to, data = [{"id": "ada", "data": {"mine": 1}}], {"who": "Bo", "thread": [7], "pin": "secret"}
    await forum.notify(actor="secret-id", to=to, data=data)

    async def shown():
        [item] = await forum.wait_for_inbox()
        assert "secret" not in str(item)
        return item["actor"], item["data"]

    assert await shown() == ({"name": "Bo", "avatar_url": PICTURE}, {"thread": [7], "mine": 1})
    access.status = 500
    assert await shown() == (None, {})

    refusal = await forum.api.put("/v1/users/ada", json={"avatar_url": "http://pictures.test/a"})
    assert (refusal.status_code, "https" in refusal.json()["detail"]) == (422, True)
    assert (await forum.get("/v1/users/secret-id/export"))["profile"][0]["avatar_url"] == PICTURE
    await forum.call("POST", "/v1/users/secret-id/erase")
    await forum.add_type(email=False, public_data=["mine"])
    assert await shown() == (None, {"mine": 1})
