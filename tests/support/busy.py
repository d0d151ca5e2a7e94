"""An installation in which one thing of each kind is finished, and one of each waits."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.laptop import Laptop
from tests.support.receiver import Receiver

HOUR = timedelta(hours=1)
USER, NAME, ADDRESS = "lovelace", "Augusta King", "countess@example.org"


@dataclass
class Busy:
    laptop: Laptop
    sent: str
    toasted: str
    retried: str
    digested: str
    scheduled: str
    waiting_toast: str


@pytest.fixture
async def hooks():
    async with Receiver() as receiver:
        yield receiver


async def make_busy(stack, hooks):
    async def notify(key="comment", who="", **event):
        return await stack.notify(key, to=[USER], data={"who": who}, **event)

    await stack.add_type()
    await stack.add_type("news", default_mode="daily")
    await stack.add_type("urgent", route=[{"channel": "toast"}])
    await stack.add_user(USER, name=NAME, email=ADDRESS)
    await stack.prefer(USER, "news", inbox=True)
    await stack.call("PUT", f"/v1/topics/releases/users/{USER}")
    endpoint = await stack.call("POST", "/v1/webhooks", {"url": hooks.url, "events": ["displayed"]})
    laptop = await Laptop.enrol(stack, owner=USER)

    sent, toasted = await notify(who="Sent"), await notify("urgent", "Shown")
    await laptop.run()
    await stack.wait_for_delivery(USER, status="sent")

    hooks.status = 503
    stack.mailbox.refuse(ADDRESS, 451)
    await stack.call("POST", f"/v1/webhooks/{endpoint['id']}/test")
    retried = await notify(who="Retried")
    digested = await notify("news", "Digested")
    scheduled = await notify(who="Scheduled", send_at=(datetime.now(UTC) + HOUR).isoformat())
    waiting_toast = await laptop.notify()
    await laptop.run(exit_code=40)
    await stack.wait_for_delivery(USER, status="pending", reason="temporary_refusal")
    return Busy(laptop, sent, toasted, retried, digested, scheduled, waiting_toast)


async def assert_all_that_waited_goes(stack, hooks):
    """On a stack whose workers have just taken over the rows of a busy one."""
    hooks.status = 204
    stack.mailbox.accept(ADDRESS)
    await stack.skip(25 * HOUR)

    texts = [message.text for message in stack.mailbox.to(ADDRESS)]
    for who, times in {"Sent": 0, "Retried": 1, "Digested": 1, "Scheduled": 1}.items():
        assert sum(f"{who} replied" in text for text in texts) == times, who
    assert await stack.sql("SELECT DISTINCT status FROM webhook_messages") == [("delivered",)]
    toasts = await stack.sql("SELECT status FROM end_user_notifications ORDER BY id")
    assert toasts == [("displayed",), ("dispatched",)]
    titles = {item["title"] for item in (await stack.inbox(USER))["items"]}
    assert {"Sent replied", "Scheduled replied"} <= titles
