"""Finding people, and Slack's limits."""

from datetime import timedelta

from tests.slack.workspace import ADA, BO
from tests.support.slack_fake import LOOKUP, POST
from tests.support.waiting import eventually

ROUTE = [{"channel": "slack"}, {"channel": "email", "after": "P1D"}]


async def address_of(stack, user):
    return (await stack.get(f"/v1/users/{user}"))["addresses"].get("slack")


async def test_someone_with_no_address_is_looked_up_once(stack_on, slack):
    stack = await stack_on(route=ROUTE)
    slack.members = {"cy+a@example.org": "U0CY", "gone@example.org": "U0GONE"}
    slack.deactivated = {"U0GONE"}
    await stack.add_user("cy", email="Cy+a@example.org")
    for user in ("gone", "new"):
        await stack.add_user(user)

    for _ in range(2):
        event = await stack.notify(to=["ada", "cy", "gone", "new"])
        await stack.settle()

    assert (slack.calls[LOOKUP], await address_of(stack, "cy")) == (3, "U0CY")
    assert sorted(message.to for message in slack.messages) == [ADA, ADA, "U0CY", "U0CY"]
    assert ("slack", "skipped", "no_address") in await stack.timeline(event, "new")
    mailed = sorted(mail.to.partition("@")[0] for mail in await stack.wait_for_mail(4))
    assert mailed == ["gone", "gone", "new", "new"]

    slack.members |= {"new@example.org": "U0NEW", "cy@example.com": "U0CY2"}
    await stack.sql("UPDATE address_misses SET at = at - interval '1 day'")
    for user in ("ada", "cy"):
        await stack.change_user(user, email=f"{user}@example.com")
    await stack.notify(to=["ada", "new"])
    await stack.call("POST", "/v1/deliveries/test", {"user": "cy", "channel": "slack"})
    await stack.settle()

    assert sorted(message.to for message in slack.messages[4:]) == [ADA, "U0CY2", "U0NEW"]


async def test_lookups_that_fail_keep_back_nobody_who_has_an_address(stack_on, slack):
    stack = await stack_on(route=ROUTE)
    slack.members = {"cy@example.org": "U0CY"}
    await stack.add_user("cy")
    slack.throttle_next(30, method=LOOKUP)
    slack.refuse_next("missing_scope", method=LOOKUP)

    await stack.notify(to=["cy"])
    await stack.wait_for_delivery("cy", reason="lookup_waits", attempts=0)
    await stack.notify(to=["ada"])
    await stack.wait_for_delivery("ada", status="sent")
    await stack.skip(timedelta(seconds=31))
    failed = await stack.wait_for_delivery("cy", reason="temporary_refusal", attempts=1)
    await stack.skip(timedelta(minutes=2))

    assert "missing_scope" in failed["error"]
    await stack.wait_for_delivery("cy", status="sent")
    assert stack.mailbox.messages == []


async def test_one_persons_limit_keeps_back_nobody_else_and_the_workspaces_everyone(
    stack_on, slack, monkeypatch
):
    monkeypatch.setattr("channels.slack.limits.LATELY_SECONDS", 600)
    stack = await stack_on()
    await stack.notify()
    await stack.wait_for_delivery(status="sent")
    slack.limited = {ADA: 300}

    await stack.notify()
    await stack.wait_for_delivery(reason="recipient_throttled", attempts=0)
    await stack.notify(to=["bo"])
    await eventually(lambda: slack.messages[-1].to == BO)
    slack.limited = {}
    await stack.skip(timedelta(seconds=301))
    assert [message.to for message in slack.messages] == [ADA, BO, ADA]

    slack.limited = {None: 600}
    await stack.add_user("cy", addresses={"slack": "U0CY"})
    for user in ("cy", "bo"):
        await stack.notify(to=[user])
        await stack.wait_for_delivery(user, reason="throttled", attempts=0)
    assert slack.calls[POST] == 5
