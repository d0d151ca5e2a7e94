"""Pages that are left open, and forms that are sent twice or too late."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.console import login_link
from tests.support.waiting import eventually


async def until(page, locator):
    """Until it shows this. A page that is looked at again refreshes without its pause."""

    async def shown():
        await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        return await locator.is_visible()

    await eventually(shown)


async def test_open_pages_follow_an_outage_and_a_retry_and_act_once(forum, page):
    await forum.notify()
    await forum.wait_for_delivery(status="sent")
    await page.goto(await login_link(forum))
    await page.get_by_text("Show as a table").click()
    await page.get_by_text("Email provider").select_text()
    await (link := page.get_by_role("link", name="Bo replied")).focus()

    await forum.add_user("bo")
    forum.mailbox.refuse_next(550, text="5.1.1 No such mailbox")
    await forum.notify(to=["bo"], data={"who": "Cy"})
    await until(page, page.get_by_role("link", name="Failed 1"))
    await expect(link).to_be_focused()
    await expect(page.get_by_role("columnheader", name="From")).to_be_visible()
    assert await page.evaluate("getSelection().toString().trim()") == "Email provider"

    await page.context.set_offline(True)
    await until(page, outdated := page.locator("#stale"))
    await page.context.set_offline(False)
    await forum.mailbox.stop()
    await forum.notify()
    await until(page, page.get_by_text("Its last attempt failed"))
    await expect(outdated).to_be_hidden()
    await forum.mailbox.start()
    await forum.skip(timedelta(seconds=20))

    failed = await forum.wait_for_delivery("bo", status="failed")
    await page.goto(f"{forum.url}/console/deliveries/{failed['id']}")
    await forum.stop_worker()
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    await page.get_by_role("button", name="Lift suppression and retry").dblclick(delay=30)
    await expect(
        notice := page.get_by_text("suppression of its address was lifted")
    ).to_be_visible()
    await forum.start_worker()
    await until(page, page.get_by_role("heading", name="Sent", exact=True))
    await expect(notice).to_be_hidden()
    assert len(posts) == 1
    [lifted, _] = (await forum.items("/v1/audit-log"))[:2]
    assert lifted["summary"] == "Lifted the suppression of b… at example.org, by a retry"


@pytest.mark.settings(worker=False)
async def test_times_are_the_viewers_and_what_was_typed_outlives_the_session(forum, browser):
    day = datetime.now(UTC) + timedelta(days=7)
    event = await forum.notify(expires_at=f"{day.date()}T00:00:00Z")
    async with await browser.new_context(timezone_id="Asia/Tokyo") as context:
        page = await context.new_page()
        await page.goto(await login_link(forum) + f"&next=/events/{event}")
        await expect(page.get_by_text(f"{day.day} {day:%b %Y}, 09:00:00 JST")).to_be_visible()
        await expect(page.get_by_text("Times are in Asia/Tokyo.")).to_be_visible()

        await (field := page.get_by_label("Their id or address")).fill("ada@exa")
        await forum.sql("DELETE FROM console_sessions")
        await until(page, ended := page.get_by_text("Your session has ended"))
        await context.request.get(await login_link(forum))
        await forum.withdraw(event)
        await until(page, page.get_by_text("It was withdrawn before it went out"))
        await expect(ended).to_be_hidden()
        await expect(page.get_by_text("Withdraw", exact=True)).to_be_hidden()
        await expect(field).to_have_value("ada@exa")

        await page.goto(f"{forum.url}/console/keys")
        await page.get_by_label("Name").fill("shop")
        await forum.sql("DELETE FROM console_sessions")
        await page.get_by_role("button", name="Create key").click()
        await page.get_by_label("API key").fill(forum.key)
        await page.get_by_role("button", name="Log in").click()
        await expect(again := page.get_by_role("button", name="Send it now")).to_be_visible()
        await assert_accessible(page)
        # Another login, as from another tab, leaves this form's token behind too.
        await context.request.get(await login_link(forum))
        async with page.expect_navigation():
            await again.click()
        assert len(await forum.items("/v1/keys")) == 1
        await again.click()
        await expect(page.get_by_text("Copy the key for shop now")).to_be_visible()
    assert (await forum.items("/v1/keys"))[-1]["scopes"] == ["read", "send"]
