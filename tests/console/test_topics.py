import pytest

from tests.support.console import Console, new_key, words_in
from tests.support.forms import audited, form_of


@pytest.mark.settings(worker=False)
async def test_a_topic_is_created_named_filled_muted_and_deleted(stack, console):
    async def members(**query):
        found = await stack.items("/v1/topics/team%2Fa/users", **query)
        return {person["id"]: person["muted"] for person in found}

    for user in ("ada", "bo", "cy"):
        await stack.add_user(user)
    path, typed = "/topic?name=team%2Fa", {"id": "team/a", "name": "<b>A", "people": "y\nzed"}
    refused = await console.submit("/topics", typed)
    assert "“y”, “zed”: there is no user" in words_in(refused)
    assert form_of(refused, "/topics").items() >= typed.items()
    assert await stack.items("/v1/topics") == []

    page = await console.submit(
        "/topics", typed, people='"N, A" <ada@example.org>\n BO@example.org '
    )
    assert "<b>A" in words_in(page) and "<b>A" not in page.text
    again = words_in(await console.submit("/topics", typed))
    assert "has this id already" in again and "“zed”" in again

    await stack.call("PUT", "/v1/topics/team%2Fa", {"name": "Named elsewhere"})
    stale = await console.submit(path, form_of(page, path), people="bo, cy")
    added = await console.submit(path, form_of(stale, path))
    assert "People added: 1." in added.text and "Named elsewhere" in added.text
    for user, do in [("ada", "mute"), ("ada", "remove"), ("bo", "mute"), ("bo", "unmute")]:
        await console.submit("/topic/person", topic="team/a", user=user, do=do)
    assert (await members(), await members(muted=True)) == (
        {"bo": False, "cy": False},
        {"ada": True},
    )

    async with Console(stack.url) as reader:
        await reader.log_in((await new_key(stack, "read"))["key"])
        assert "Named elsewhere team/a 2 1" in words_in(await reader.get("/topics"))
        muters = words_in(await reader.get(f"{path}&muted=true"))
        assert "ada@example.org · not watching" in muters and "Unmute" not in muters

    assert "No topics yet" in (await console.submit("/topic/delete", topic="team/a")).text
    done = "named joined joined joined muted left muted unmuted deleted"
    assert await audited(stack) == [f"topic.{word}" for word in done.split()]
