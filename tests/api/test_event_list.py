from datetime import UTC, datetime, timedelta


async def test_events_are_found_by_each_filter_a_page_at_a_time(forum):
    await forum.add_user("bo")
    await forum.add_type(email=False)
    await forum.add_type("slow", route=[{"channel": "email", "after": "PT1H"}])
    await forum.add_type("reset", transactional=True)
    await forum.call("PUT", "/v1/topics/b/users/bo")
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    ids = {
        "plain": await forum.notify(group="g", actor="bo"),
        "topical": await forum.notify(topics=["a", "b"], group="g"),
        "slow": await forum.notify("slow", to=["ada", "bo"]),
        "scheduled": await forum.notify(send_at=tomorrow),
        "withdrawn": await forum.notify(topic="a", send_at=tomorrow),
        "reset": await forum.notify("reset", data={"who": "hunter2"}, url="https://a.org/hunter2"),
    }
    await forum.withdraw(ids["withdrawn"])
    await forum.wait_for_mail()
    await forum.settle()
    names = {id_: name for name, id_ in ids.items()}
    middle = (await forum.get(f"/v1/notifications/{ids['slow']}"))["created_at"]

    for only, expected in [
        ({}, "reset withdrawn scheduled slow topical plain"),
        ({"type": "slow"}, "slow"),
        ({"topic": "a"}, "withdrawn topical"),
        ({"topic": "b", "group": "g"}, "topical"),
        ({"actor": "bo"}, "plain"),
        ({"user": "ada"}, "reset slow plain"),
        ({"user": "bo", "type": "comment", "until": middle}, "topical"),
        ({"since": middle}, "reset withdrawn scheduled slow"),
        ({"until": middle}, "topical plain"),
        ({"state": "scheduled"}, "scheduled"),
        ({"state": "routing"}, "slow"),
        ({"state": "routed"}, "reset topical plain"),
        ({"state": "withdrawn"}, "withdrawn"),
    ]:
        page = await forum.get("/v1/notifications", limit=2, **only)
        found = page["items"]
        while page["next"]:
            page = await forum.get("/v1/notifications", limit=2, cursor=page["next"], **only)
            found += page["items"]
        assert " ".join(names[event["id"]] for event in found) == expected, only
        assert all(event["state"] == only.get("state", event["state"]) for event in found)
        assert [e["transactional"] for e in found] == [e["type"] == "reset" for e in found]
        assert "hunter2" not in str(found)
