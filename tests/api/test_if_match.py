import asyncio

import pytest
from tocsin_client import AsyncTocsin, Conflict

from models.events import types
from rules.types import TypeSpec
from tests.support.waiting import eventually

pytestmark = pytest.mark.settings(worker=False)

BOTH = "{{ content }}{{ footer }}"


@pytest.mark.parametrize(
    ("path", "body_with"),
    [
        ("/v1/types/news", lambda text: {"templates": {"en": {"title": text}}}),
        ("/v1/layouts/plain", lambda text: {"html": text + BOTH}),
        ("/v1/brand", lambda text: {"name": text}),
    ],
)
async def test_a_save_with_an_old_etag_is_refused_and_changes_nothing(stack, path, body_with):
    async def put(text, etag=None):
        headers = {"If-Match": etag} if etag else {}
        return await stack.api.put(path, json=body_with(text), headers=headers)

    assert (await put("Unborn", '"0"')).status_code == 412
    first = (await put("First")).headers["etag"]
    assert (await stack.api.get(path)).headers["etag"] == first

    rivals = await asyncio.gather(*(put(f"Rival {n}", first) for n in range(4)))
    assert sorted(answer.status_code for answer in rivals) == [200, 412, 412, 412]
    [(n, won)] = [(n, answer) for n, answer in enumerate(rivals) if answer.is_success]
    assert await stack.get(path) == won.json()

    assert (await put(f"Rival {n}", first)).is_success, "a repeat, after its answer was lost"
    assert (await put("Through a proxy", f'"0", W/{won.headers["etag"]}')).is_success
    assert (await put("Whatever it is", "*")).is_success


async def test_a_change_that_is_being_committed_is_waited_for_and_not_erased(forum):
    read = await forum.api.get("/v1/types/comment")
    mine, headers = read.json() | {"name": "Mine"}, {"If-Match": read.headers["etag"]}

    async def is_waiting():
        query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
        return await forum.sql(f"{query} AND wait_event_type = 'Lock'")

    async with forum.services.database.transaction() as db:
        await types.save(db, "comment", TypeSpec(templates=mine["templates"], name="Theirs"))
        put = asyncio.create_task(forum.api.put("/v1/types/comment", json=mine, headers=headers))
        await eventually(is_waiting)

    assert (await put).status_code == 412


async def test_the_client_gives_the_etag_and_no_route_ignores_one(forum):
    async with AsyncTocsin(forum.url, forum.key) as tocsin:
        read = await tocsin.get_type("comment")
        saved = await tocsin.put_type(
            "comment", templates=read.templates, sample={"who": "Bo"}, if_match=read.etag
        )
        assert saved.sample == {"who": "Bo"}
        await tocsin.put_policy("comment", locked=True)
        with pytest.raises(Conflict, match="412"):
            await tocsin.put_type("comment", templates=read.templates, if_match=saved.etag)

    ignored = await forum.api.put("/v1/types", json={}, headers={"If-Match": read.etag})
    assert ignored.json()["errors"][0]["field"] == "If-Match"
