"""What a newcomer tries first."""

import pytest

pytestmark = pytest.mark.settings(worker=False)


async def test_an_answer_can_be_edited_and_saved_again(forum):
    route = [{"channel": "toast"}, {"channel": "email", "after": "PT30M", "unless": "seen"}]
    await forum.add_type(route=route, acknowledge=True, actions=[{"id": "ok", "label": "OK"}])
    await forum.set_policy(default_mode="daily")
    await forum.change_user(quiet_hours={"start": "22:00", "end": "07:00"})
    for path, own in (("/v1/types/comment", "key"), ("/v1/users/ada", "id")):
        edited = await forum.get(path) | {"name": "New"}
        assert await forum.call("PUT", path, edited) == edited == await forum.get(path)

        elsewhere = await forum.api.put(f"{path}2", json=edited)
        assert (elsewhere.status_code, elsewhere.json()["errors"][0]["field"]) == (422, own)
        assert (await forum.api.get(f"{path}2")).status_code == 404

    assert (await forum.add_type())["policy"]["default_mode"] == "daily"
    changed = (await forum.add_type(policy={"locked": True}))["policy"]
    assert (changed["default_mode"], changed["locked"]) == ("daily", True)


async def test_common_slips_are_told_what_to_send_and_the_root_leads_to_the_docs(stack):
    async def refusal(method, path, body=None):
        return (await stack.api.request(method, path, json=body)).json()["detail"]

    quiet = {"quiet_hours": {"start": "10pm", "end": "07:00"}}
    assert "no such field" in await refusal("PUT", "/v1/users/ada", {"timezone": "UTC"})
    assert "such as 07:00" in await refusal("PUT", "/v1/users/ada", quiet)
    assert "a JSON object" in await refusal("PUT", "/v1/users/ada", [])
    for at in ("2030-05-17T09:00:00+02:00", "2030-05-17T09:00:00"):
        assert "%2B" in await refusal("GET", f"/v1/digest-period?time_zone=UTC&mode=daily&at={at}")
    assert (await stack.api.get("/")).headers["location"] == "/docs"
