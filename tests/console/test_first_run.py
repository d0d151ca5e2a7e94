"""From an empty installation to an application's first event, by the overview's links alone."""

import asyncio
import os

from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.console import login_link

STEPS = ["Add people", "Make a type", "Send a test", "Post it from your application"]


async def test_the_overview_leads_through_the_first_run(stack, page):
    async def overview_has_done(count):
        await page.goto(f"{stack.url}/console")
        expected = [f"{step} Done" for step in STEPS[:count]] + STEPS[count:]
        await expect(page.locator("#first-run h3")).to_have_text(expected)

    async def follow(name):
        await page.get_by_role("link", name=name).click()

    async def press(name):
        async with page.expect_navigation():
            await page.get_by_role("button", name=name).click()

    async def send_test(address, status):
        await follow("Send a test of notice")
        await page.get_by_label("Send a test to").fill(address)
        await press("Send test")
        await stack.settle()
        assert (await stack.deliveries())[0]["status"] == status

    await page.goto(await login_link(stack))
    await overview_has_done(0)
    await follow("Add a person")
    await page.get_by_label("Email address").fill("ada@example.org")
    await press("Add the person")

    await overview_has_done(1)
    await follow("Make a type")
    await page.get_by_label("Key", exact=True).fill("notice")
    await press("Create the type")
    await page.set_viewport_size({"width": 390, "height": 700})
    await follow("Send a test")
    await expect(page.get_by_role("button", name="Send test")).to_be_in_viewport()

    await overview_has_done(2)
    stack.mailbox.refuse("typo@example.org", text="5.1.1 No such mailbox")
    await send_test("typo@example.org", "failed")
    await overview_has_done(2)
    await expect(page.get_by_text("Your last test has not gone out")).to_be_visible()
    await assert_accessible(page)
    await send_test("me@example.org", "sent")
    await page.set_viewport_size({"width": 1280, "height": 600})
    await expect(page.get_by_role("button", name="Log out")).to_be_in_viewport(ratio=1)
    await page.get_by_role("searchbox").fill("ME@")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("row", name="me@example.org")).to_contain_text("A test")
    await overview_has_done(3)
    # A test for a user is a real event, and still none of the application's.
    await send_test("ada@example.org", "sent")

    await overview_has_done(3)
    await follow("Create a key")
    await page.get_by_label("Name").fill("shop")
    await press("Create key")
    key = await page.locator("#new-key").inner_text()
    await follow("Overview")
    await follow("copy the call")
    await expect(call := page.locator("#call-curl")).to_be_visible()
    command = (await call.inner_text()).replace("USER_ID", "ada@example.org")

    async def run_the_call():
        environment = {"PATH": os.environ["PATH"], "TOCSIN_API_KEY": key}
        shell = await asyncio.create_subprocess_shell(command, env=environment)
        assert await shell.wait() == 0

    await run_the_call()
    await overview_has_done(4)
    mails = await stack.wait_for_mail(3)
    assert [mail.to for mail in mails] == ["me@example.org", *["ada@example.org"] * 2]
    await run_the_call()
    await page.reload()
    await expect(page.locator("#first-run")).to_have_count(0)
