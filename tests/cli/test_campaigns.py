from datetime import timedelta

from activities.retention import schedule_id

ACTIONS = [{"id": "later", "label": "Later", "snooze": "PT4H"}, {"id": "done", "label": "Done"}]


async def test_a_campaign_is_followed_and_outlives_its_workflows(tocsin, forum):
    await forum.call("POST", "/v1/webhooks", {"url": forum.url, "events": ["notification.overdue"]})
    await forum.add_type(email=False, actions=ACTIONS)
    await forum.add_type("restart", email=False, acknowledge={"within": "PT1H"})
    await forum.add_user("bo #1", email="bo@example.org")
    event = await forum.notify(to=["ada", "bo #1"])
    [item] = await forum.wait_for_inbox()
    await forum.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "later"})
    await forum.notify("restart")

    assert await tocsin.out(f"resolve {event} 'bo #1'") == "bo #1 counts as having answered.\n"
    assert "no such notification" in await tocsin.error(f"resolve {event} cy")
    shown = await tocsin.out(f"coverage {event}")
    assert shown.splitlines()[1] == "done: 0, resolved: 1; 1 snoozed now"
    assert "(snoozed until" in shown and "(resolved)" in shown

    # One has only a snooze left to keep time for, and the other only its deadline.
    await forum.settle()
    for run in await forum.running():
        await forum.temporal.get_workflow_handle(run.id).terminate()
    woken = await tocsin.json("reconcile", **forum.environment())
    assert woken["workflows"] == {"Notification": 2}
    await forum.sql("UPDATE wakeups SET due_at = now()")
    await forum.skip(timedelta(hours=5), "notification:")
    assert (await forum.inbox())["unread"] == 2
    [overdue] = await forum.items("/v1/webhooks/messages")
    assert overdue["body"]["data"]["users"] == ["ada"]
    await forum.temporal.get_schedule_handle(schedule_id(forum.services.runs)).delete()
