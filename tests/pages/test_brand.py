import pytest
from playwright.async_api import expect

from api.pages import origin_of
from tests.support.axe import assert_accessible
from tests.support.links import link_in
from tests.support.outage import losing_the_database
from tests.support.reading import BOTH_WAYS, COMMENT, HOSTILE, WITH_MARKDOWN, left_to_right

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="32"/>'
BRAND = {
    "name": "Acme <Forge>",
    "logo_url": "https://cdn.example.org/logo.svg",
    # Too light for a link on white, and for white text.
    "color": "#ffd400",
    "footer": {"en": "Acme Ltd\n1 High Street", "fa": "Acme شرکت"},
}


async def test_pages_wear_the_brand_and_show_markdown(forum, overfull_digest, browser):
    await forum.call("PUT", "/v1/brand", BRAND)
    event = {"data": {"who": HOSTILE, "comment": COMMENT}}
    mail, _ = await overfull_digest(event, event, acknowledge=True, **WITH_MARKDOWN)
    confirm, more, leave, settings = (
        link_in(mail, path) for path in ("confirm", "more", "unsubscribe", "settings/notifications")
    )
    fetched, refusals = set(), []

    async def serve_logo(route):
        fetched.add((route.request.url, route.request.headers.get("referer") or None))
        await route.fulfill(body=LOGO, content_type="image/svg+xml")

    async with await browser.new_context(viewport={"width": 320, "height": 640}) as context:
        await context.route(lambda url: url.startswith("https://"), serve_logo)
        page = await context.new_page()
        page.on("console", lambda line: "Content Security" in line.text and refusals.append(line))
        for link in (confirm[:-5], leave, settings, confirm, more):
            policy = (await page.goto(link)).headers["content-security-policy"]
            assert "img-src https://cdn.example.org 'self' data:;" in policy
            assert "unsafe" not in policy
            assert (await page.get_by_alt_text(BRAND["name"]).bounding_box())["width"] == 90
            assert await page.locator("footer").inner_text() == BRAND["footer"]["en"] + "\n"
            assert await page.evaluate("document.documentElement.scrollWidth") == 320

        await expect(page.locator(".primary")).to_have_css("background-color", "rgb(255, 212, 0)")
        await expect(page.locator(".written strong")).to_have_text(HOSTILE)
        await expect(page.locator(".written a")).to_have_text(["a picture"])
        await expect(page.locator("main :is(script, img)")).to_have_count(0)
        await expect(page.locator("td").nth(1)).to_have_css("text-align", "right")
        await assert_accessible(page)
    assert (fetched, refusals) == ({(BRAND["logo_url"], None)}, [])


async def test_a_page_and_its_event_each_run_their_own_way(forum, browser):
    await forum.call("PUT", "/v1/brand", {"footer": BRAND["footer"]})
    await forum.change_user(email="a@example.org")
    await forum.add_type(templates=BOTH_WAYS, acknowledge=True)
    await forum.notify(data={"who": "سارة"})
    await forum.wait_for_mail()
    await forum.notify(data={"who": "Bo"})
    first, second = await forum.wait_for_mail(2)

    async with await browser.new_context() as context:
        page = await context.new_page()

        async def visit(language, link):
            await forum.change_user(language=language)
            await page.goto(link)
            return await page.evaluate("getComputedStyle(document.body).direction")

        assert await visit("he", link_in(second, "confirm")) == "rtl"
        assert await left_to_right(page.locator("h1"), "הגיב", "Bo")
        assert await left_to_right(page.locator(".written"), "כתב", "Bo")
        assert await visit("ar", link_in(first, "confirm")) == "rtl"
        assert await left_to_right(page.locator("h1"), "سارة", "replied")
        await page.goto(link_in(first, "settings/notifications"))
        assert await left_to_right(page.locator(".lead"), "•••", "example.org", "البريد")
        assert await visit("fa", link_in(first, "confirm")) == "ltr"
        assert await left_to_right(page.locator("footer"), "شرکت", "Acme")


@pytest.mark.settings(worker=False)
async def test_an_outage_leaves_the_brand_that_was_last_read(forum, database_url):
    await forum.call("PUT", "/v1/brand", {"name": "Acme"})
    token = (await forum.call("POST", "/v1/users/ada/tokens"))["token"]

    async def during_outage(token):
        visit = forum.api.get("/settings/notifications", params={"token": token})
        page = await losing_the_database(database_url, "brands", visit)
        return page.status_code, "Acme" in page.text

    assert await during_outage(token) == (503, False)
    await forum.api.get("/settings/notifications", params={"token": token})
    assert [await during_outage(token), await during_outage("bad")] == [(503, True), (403, True)]


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://CDN.example.org:8443/a.png?b", "https://cdn.example.org:8443"),
        ("https://bücher.example/a.png", "https://xn--bcher-kva.example"),
        ("https://example.org;script-src/a.png", None),
        ("https://*.example.org/a.png", None),
        ("https://me@example.org/a.png", None),
        ("https://a..example/a.png", None),
    ],
)
def test_an_image_adds_only_its_own_site_to_a_policy(url, origin):
    assert origin_of(url) == origin
