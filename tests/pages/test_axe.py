import pytest

from api.pages import STRICT_POLICY
from tests.support.axe import assert_accessible
from tests.support.links import link_in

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


async def test_every_page_is_accessible_and_fits_a_phone(forum, overfull_digest, browser):
    actions = [{"id": "yes", "label": "I will"}, {"id": "no", "label": "No", "style": "secondary"}]
    events = [{"data": {"who": who}, "url": "https://example.org/1"} for who in ("W" * 80, "Bo")]
    mail, _ = await overfull_digest(*events, actions=actions, acknowledge={"within": "P2D"})
    await forum.add_type("security", mandatory=True, default_mode="daily", name="W" * 80)
    confirm, more, leave, settings = (
        link_in(mail, path) for path in ("confirm", "more", "unsubscribe", "settings/notifications")
    )
    async with await browser.new_context(viewport={"width": 320, "height": 640}) as context:
        page = await context.new_page()
        for link in (confirm, confirm[:-5], more, leave, settings):
            await page.goto(link)
            await assert_accessible(page)
            assert await page.evaluate("document.documentElement.scrollWidth") == 320
