from datetime import UTC, datetime, timedelta

import pytest

from tests.support.dump import dump_of

OWED = {"en": {"title": "{{ plan }}: {{ total | currency('EUR') }}"}}


async def test_each_gets_their_own_data_everywhere_and_their_profile_is_saved(forum):
    await forum.add_type("owed", templates=OWED)
    await forum.add_user("cy", time_zone="Asia/Tokyo")
    await forum.prefer("cy", "owed", email_mode="daily")
    to = [
        "ada",
        {"id": 7, "email": "new@example.org", "language": "German", "data": {"total": 7.5}},
        {"id": "cy", "name": None, "data": {"total": 3, "plan": "Own-Plan"}},
        {"id": "nobody", "data": {"total": 1}},
    ]
    event = {"type": "owed", "to": to, "data": {"plan": "Pro", "total": 1}}
    rehearsed = await forum.call("POST", "/v1/notifications/dry-run", event)
    assert (rehearsed["recipients"], rehearsed["reached"]) == (4, 3)
    assert (await forum.api.get("/v1/users/7")).status_code == 404

    once = {"Idempotency-Key": "k"}
    replies = [await forum.api.post("/v1/notifications", json=event, headers=once) for _ in "12"]
    assert replies[0].json() == replies[1].json()
    subjects = {message.to: message.subject for message in await forum.wait_for_mail(2)}
    assert subjects == {"ada@example.org": "Pro: €1.00", "new@example.org": "Pro: 7,50\xa0€"}
    assert (await forum.wait_for_inbox("cy"))[0]["title"] == "Own-Plan: €3.00"
    assert await forum.timeline(replies[0].json()["id"], "nobody") == [
        (None, "skipped", "unknown_user")
    ]
    cy = await forum.get("/v1/users/cy")
    assert (cy["name"], cy["email"], cy["time_zone"]) == (None, "cy@example.org", "Asia/Tokyo")

    before = await forum.wait_for_digest("cy")
    await forum.notify(to=[{"id": "cy", "time_zone": "Asia/Seoul"}, {"id": "ada", "name": "ada"}])
    await forum.notify(to=[{"id": "cy", "time_zone": "Asia/Shanghai"}])
    await forum.wait_for_mail(5)
    moved = await forum.wait_for_digest("cy")
    assert datetime.fromisoformat(moved["due_at"]) - datetime.fromisoformat(
        before["due_at"]
    ) == timedelta(hours=1)
    await forum.skip_to(moved["due_at"])
    assert "Own-Plan: €3.00" in (await forum.wait_for_mail(6))[-1].text

    assert (await forum.get("/v1/users/cy/export"))["own_data"][0]["data"]["plan"] == "Own-Plan"
    await forum.call("POST", "/v1/users/cy/erase")
    assert "Own-Plan" not in await dump_of(forum)


@pytest.mark.settings(worker=False)
async def test_one_bad_recipient_leaves_nothing_stored(forum):
    await forum.add_type("owed", templates=OWED)
    to = [{"id": f"u{n}", "email": f"u{n}@example.org", "data": {"total": n}} for n in range(9000)]
    to[8999]["data"]["total"] = "lots"
    event = {"type": "owed", "to": to, "data": {"plan": "Pro"}}

    reply = await forum.api.post("/v1/notifications", json=event)

    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "to.8999.data.total")
    assert await forum.sql("SELECT id FROM users UNION ALL SELECT type FROM notifications") == [
        ("ada",)
    ]


async def test_what_has_expired_is_skipped_in_a_digest_and_at_a_later_step(forum):
    await forum.add_type("daily", default_mode="daily")
    await forum.add_type("later", route=[{"channel": "email", "after": "PT2H"}])
    soon = (datetime.now(UTC) + timedelta(seconds=50)).isoformat()
    in_digest = await forum.notify("daily", expires_at=soon, data={"who": "Gone"})
    later = await forum.notify("later", expires_at=soon)
    await forum.notify("daily")

    await forum.skip(timedelta(minutes=1), "notification:")
    assert (await forum.counts(in_digest))["email"] == {"skipped": 1}
    await forum.skip_to(datetime.now(UTC) + timedelta(hours=26))

    [digest] = await forum.wait_for_mail(1)
    assert digest.subject.endswith(" 1 notification")
    assert ("email", "skipped", "expired") in await forum.timeline(in_digest)
    assert (None, "skipped", "expired") in await forum.timeline(later)
    past = {"type": "comment", "to": ["ada"], "expires_at": "2020-01-01T00:00:00Z"}
    assert (await forum.api.post("/v1/notifications", json=past)).json()["errors"][0][
        "field"
    ] == "expires_at"
