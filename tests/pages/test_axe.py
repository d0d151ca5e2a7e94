import pytest

from api.pages import STRICT_POLICY
from tests.support.axe import assert_accessible

PAGE = """<!doctype html><html lang="en"><title>Hello</title>
<link rel="stylesheet" href="/style.css"><main><h1>Hello</h1></main>"""
FAINT_IN_THE_DARK = "@media (prefers-color-scheme: dark) { h1 { color: #eee } }"


async def test_axe_finds_a_fault_of_dark_mode_under_a_strict_policy(browser):
    async with await browser.new_context() as context:
        page = await context.new_page()
        headers = {"Content-Security-Policy": STRICT_POLICY, "Content-Type": "text/html"}
        await page.route("**/", lambda route: route.fulfill(body=PAGE, headers=headers))
        await page.route(
            "**/style.css", lambda r: r.fulfill(body=FAINT_IN_THE_DARK, content_type="text/css")
        )
        await page.goto("http://page.test/")

        with pytest.raises(AssertionError, match="in dark mode:\ncolor-contrast"):
            await assert_accessible(page)
