import asyncio
from datetime import UTC, datetime

import pytest

from models.events import posting, types
from rules.events import NewEvent
from tests.support.waiting import eventually

PATH = "/v1/types/comment"
EVENT = {"type": "comment", "to": ["ada"], "data": {"who": "Bo"}}


async def test_a_type_is_deleted_only_once_nothing_waits_on_it(forum):
    for spec, wait in [
        ({"route": [{"channel": "email", "after": "PT1H"}]}, "a step of the route"),
        ({"email": False, "acknowledge": {"within": "P1D"}}, "a deadline"),
        ({"group_window": "PT1H"}, "a message to be sent"),
        ({"default_mode": "weekly"}, "a digest"),
    ]:
        await forum.add_type(**spec)
        event = await forum.notify(group="g")
        await forum.wait_for_inbox()
        reply = await forum.api.delete(PATH)
        assert (reply.status_code, f"wait: 1 for {wait} ({event})." in reply.text) == (409, True)
        await forum.withdraw(event)

    await forum.call("DELETE", PATH)
    assert (await forum.items("/v1/audit-log"))[0]["action"] == "type.deleted"


async def test_its_old_items_stay_and_an_opt_out_outlives_it(forum):
    await forum.call("PUT", "/v1/layouts/plain", {"html": "<p>{{ content }}{{ footer }}</p>"})
    await forum.add_type(layout="plain", actions=[{"id": "ok", "label": "OK"}])
    await forum.set_policy(default_mode="daily")
    await forum.prefer(email_mode="none")
    event = await forum.notify()
    [item] = await forum.wait_for_inbox()

    await forum.call("DELETE", PATH)

    for method, path in ("GET", PATH), ("DELETE", PATH), ("GET", f"{PATH}/policy"):
        assert (await forum.api.request(method, path)).status_code == 404
    assert (await forum.api.post("/v1/notifications", json=EVENT)).status_code == 422
    assert await forum.items("/v1/types") == await forum.items("/v1/users/ada/preferences") == []
    await forum.call("DELETE", "/v1/layouts/plain")
    assert (await forum.inbox())["items"] == [item]
    await forum.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "ok"})
    assert (await forum.get(f"/v1/notifications/{event}"))["type"] == "comment"

    policy = (await forum.add_type())["policy"]
    assert (policy["enabled"], policy["default_mode"]) == (True, None)
    assert (await forum.get("/v1/users/ada/preferences/comment"))["email_mode"] == "none"


@pytest.mark.settings(worker=False)
async def test_of_a_post_and_a_deletion_at_once_the_later_is_refused(forum):
    app = forum.services

    async def held_up(request):
        async def look():
            return await forum.sql(
                "SELECT FROM pg_stat_activity"
                " WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )

        task = asyncio.create_task(request)
        await eventually(look)
        return task

    async with app.transaction() as db:
        event = await posting.accept(db, NewEvent(**EVENT), None, app.settings, datetime.now(UTC))
        deleting = await held_up(forum.api.delete(PATH))
    assert (await deleting).status_code == 409

    await forum.withdraw(event)
    async with app.transaction() as db:
        await types.delete(db, "comment")
        sending = await held_up(forum.api.post("/v1/notifications", json=EVENT))
    assert (await sending).status_code == 422
