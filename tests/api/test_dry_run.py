from datetime import timedelta

from tests.support.laptop import Laptop

TABLES = "notifications receipts timeline deliveries digests end_user_notifications wakeups"
ROUTE = [{"channel": "toast"}, {"channel": "email", "after": "PT30M", "unless": "seen"}]


def by_user(run):
    return {
        (user, decision["channel"], decision["event"], decision["reason"])
        for decision in run["decisions"]
        for user in decision["users"]
    }


async def test_a_dry_run_stores_nothing_and_foretells_the_timeline(forum):
    await forum.add_type(route=ROUTE)
    for user in ("bo", "cy", "di", "ed"):
        await forum.add_user(user)
        await forum.call("PUT", f"/v1/topics/staff/users/{user}")
    await forum.change_user("bo", email=None)
    await forum.prefer("cy", email_mode="daily", inbox=False)
    await forum.call("PUT", "/v1/suppressions/di@example.org")
    await Laptop.enrol(forum, owner="ada")
    await forum.settle()
    event = {"topic": "staff", "to": ["ada", "bo", "ghost"], "actor": "ed", "data": {"who": "Ed"}}

    run = await forum.call("POST", "/v1/notifications/dry-run", {"type": "comment"} | event)

    assert not [table for table in TABLES.split() if await forum.sql(f"SELECT 1 FROM {table}")]
    assert (run["recipients"], run["reached"], run["complete"]) == (6, 4, True)
    later = [d for d in run["decisions"] if d["at"] != run["starts_at"]]
    assert [(d["channel"], d["users"]) for d in later] == [("email", ["ada"])]
    assert ("di", "email", "skipped", "suppressed") in by_user(run)

    sent = await forum.notify(**event)
    await forum.skip(timedelta(minutes=31), "notification:")
    timeline = await forum.items(f"/v1/notifications/{sent}/timeline")
    happened = {(e["user"], e["channel"], e["event"], e["reason"]) for e in timeline}
    assert by_user(run) <= happened


async def test_a_dry_run_and_the_event_name_a_topic_that_reaches_nobody(forum):
    await forum.call("PUT", "/v1/topics/staff/users/ada")
    event = {"type": "comment", "to": ["ada"], "data": {"who": "Bo"}}
    for topic, warnings in [
        ("staff", []),
        ("Staff", ["nobody subscribes to the topic 'Staff': you may mean 'staff'"]),
        ("stuff", ["nobody subscribes to the topic 'stuff': check its spelling"]),
    ]:
        for path in ("/v1/notifications/dry-run", "/v1/notifications"):
            answer = await forum.call("POST", path, event | {"topic": topic})
            assert answer["warnings"] == warnings


async def test_a_dry_run_walks_every_page(forum):
    users = await forum.add_users(2100, quiet_start="00:00", quiet_end="23:59:59.999")
    await forum.sql("INSERT INTO subscriptions SELECT 'all', id FROM users WHERE id < 'u5'")
    event = {"type": "comment", "topic": "all", "to": users[400:], "data": {"who": "Bo"}}
    [(expected,)] = await forum.sql(
        "SELECT count(*) FROM users WHERE id < 'u5' OR id = ANY(%(to)s)", to=event["to"]
    )

    run = await forum.call("POST", "/v1/notifications/dry-run", event)

    assert run["recipients"] == run["reached"] == expected
    emails = {d["reason"]: d["count"] for d in run["decisions"] if d["channel"] == "email"}
    assert emails == {"quiet_hours": expected - 1, "immediate": 1}
    assert max(len(d["users"]) for d in run["decisions"]) == 100


async def test_a_dry_run_asks_the_access_check(forum, access):
    await forum.add_type(access_url=access.url, email=False)
    await forum.add_user("bo")
    access.denied = {"bo"}
    event = {"type": "comment", "to": ["ada", "bo"], "data": {"who": "Cy"}}

    run = await forum.call("POST", "/v1/notifications/dry-run", event)
    assert run["reached"] == 1
    assert ("bo", None, "skipped", "access_denied") in by_user(run)

    access.status = 500
    run = await forum.call("POST", "/v1/notifications/dry-run", event)
    assert by_user(run) == {(user, None, "waiting", "access_unreachable") for user in event["to"]}
