"""A button beside a form does not lose what was typed in that form."""

import pytest
from playwright.async_api import expect

from tests.support.console import login_link


@pytest.mark.settings(worker=False)
async def test_a_button_waits_until_edits_are_saved_or_discarded(forum, page):
    async def press(name):
        await page.get_by_role("button", name=name, exact=True).click()

    held, people = page.locator("#unsaved"), page.get_by_label("Add people")
    await forum.call("PUT", "/v1/topics/staff/users/ada")
    await page.goto(await login_link(forum) + "&next=/topic?name=staff")
    await people.fill("zed")
    await press("Mute")
    await expect(held).to_be_visible()
    await press("Save")
    await expect(page.locator("#people-error")).to_contain_text("zed")
    await page.wait_for_load_state()
    await press("Mute")
    await expect(held).to_be_visible()
    await expect(people).to_have_value("zed")
    await press("Discard them and go on")
    await expect(page.locator("#outcome")).to_contain_text("Muted.")
    await page.wait_for_load_state()
    await press("Unmute")
    await expect(page.locator("#outcome")).to_contain_text("Unmuted.")
