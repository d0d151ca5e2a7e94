"""The real Slack and SMS channels, against the mailbox's stand-ins."""

import asyncio
from datetime import timedelta

import httpx
import pytest
from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.laptop import Laptop
from tests.support.waiting import eventually
from tocsin.local.mailbox.launcher import LocalMailbox
from tocsin.local.mailbox.stand_ins.setup import StandIns, settings_for

SECRET = "a-secret-of-the-stand-ins"
NUMBERS = {"ada": "+447700900101", "bo": "+447700900102", "cy": "+447700900103"}
INCIDENT = {
    "templates": {"en": {"title": "{{ who }} is down", "body": "**Look** <b>now</b>\n\n- one"}},
    "format": "markdown",
    "email": False,
    "actions": [{"id": "on_it", "label": "I am on it"}],
    "route": [
        {"channel": "toast"},
        {"channel": "slack", "after": "PT1H", "unless": "acted"},
        {"channel": "sms", "after": "PT2H", "unless": "acted"},
    ],
}


def test_a_real_setting_wins_over_its_stand_in_and_leaves_the_other():
    def set_with(*given):
        return set(settings_for("http://127.0.0.1:1", SECRET, given))

    assert set_with("TOCSIN_SLACK_URL") == {"TOCSIN_SMS_URL"}
    assert set_with("TOCSIN_SMS_URL") == set_with() - {"TOCSIN_SMS_URL"}


@pytest.fixture
async def both(make_stack, tmp_path):
    mailbox = LocalMailbox(tmp_path)
    stack = await make_stack(environment=settings_for(mailbox.url, SECRET))
    mailbox.stand_ins = StandIns(stack.url, stack.url, SECRET)
    await asyncio.to_thread(mailbox.start)
    try:
        async with httpx.AsyncClient(base_url=mailbox.url, trust_env=False) as http:
            yield stack, http
    finally:
        mailbox.kill()


async def test_one_route_goes_toast_slack_sms_and_stops_at_an_answer_on_any(both, browser):
    stack, mailbox = both
    await stack.add_type(**INCIDENT)
    laptops = {}
    for user, number in NUMBERS.items():
        await stack.add_user(user, addresses={"sms": number})
        laptops[user] = await Laptop.enrol(stack, user, owner=user)

    async def caught(channel, count):
        async def look():
            items = (await mailbox.get("/api/messages", params={"channel": channel})).json()[
                "items"
            ]
            assert len(items) == count
            return {item["to"][0]: item["url"] for item in items}

        return await eventually(look)

    async def press(name, then):
        await page.get_by_role("button", name=name).click()
        await expect(page.get_by_role("main")).to_contain_text(then)

    async with await browser.new_context() as context:
        page = await context.new_page()
        event = await stack.notify(to=[*NUMBERS])
        (await laptops["ada"].press(await laptops["ada"].run(), "on_it")).raise_for_status()

        await stack.skip(timedelta(minutes=61))
        slack = await caught("slack", 2)
        await page.goto(slack["bo@example.org"])
        await expect(page.get_by_text("This is a stand-in for Slack.")).to_be_visible()
        await expect(page.get_by_role("article")).to_contain_text("Look <b>now</b>")
        await assert_accessible(page)
        await press("I am on it", then="Slack stand-in · updated")
        await expect(page.get_by_role("article").get_by_role("button")).to_have_count(0)

        await stack.skip(timedelta(hours=1))
        texts = await caught("sms", 1)
        await page.goto(texts[NUMBERS["cy"]])
        await press("Report it delivered", then="SMS stand-in · delivered")
        async with context.expect_page() as opened:
            await page.get_by_role("article").get_by_role("link").click()
        await (await opened.value).get_by_role("button", name="I am on it").click()
        await stack.wait_for_decision(event, "sms", "acted", None, user="cy")

        for user, channel, sent in [("ada", "toast", []), ("bo", "slack", ["slack"])]:
            timeline = await stack.timeline(event, user)
            assert (channel, "acted", None) in timeline
            assert [by for by, what, _ in timeline if what == "sent"] == sent
        timeline = await stack.timeline(event, "cy")
        assert [by for by, what, _ in timeline if what == "sent"] == ["slack", "sms"]
        assert ("sms", "delivered", None) in timeline
        coverage = await stack.items(f"/v1/notifications/{event}/coverage")
        assert {row["user"]: row["status"] for row in coverage} == dict.fromkeys(NUMBERS, "acted")

        await press("Reply STOP", then="You replied STOP.")
        [stopped] = await stack.items("/v1/suppressions", channel="sms")
        assert (stopped["address"], stopped["reason"]) == (NUMBERS["cy"], "opted_out")
        await press("Reply START", then="You replied START.")
        assert await stack.items("/v1/suppressions", channel="sms") == []

        await page.goto(slack["cy@example.org"])
        await expect(page.get_by_role("main")).to_contain_text("Slack stand-in · updated")
        await stack.withdraw(event)
        await expect(page.get_by_role("article")).to_have_text("Tocsin has removed this message.")

    stranger = await mailbox.post("/slack/api/auth.test")
    assert stranger.json() == {"ok": False, "error": "invalid_auth"}
