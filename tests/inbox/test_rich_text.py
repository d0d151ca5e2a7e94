from playwright.async_api import expect

from tests.inbox.test_element import bell, button, counts
from tests.support.axe import assert_accessible
from tests.support.reading import BOTH_WAYS, COMMENT, HOSTILE, WITH_MARKDOWN, left_to_right


async def test_markdown_is_drawn_under_a_strict_policy_and_values_stay_text(forum, site):
    await forum.add_type(email=False, **WITH_MARKDOWN)
    comment = f"[The docs]({site.url}/docs?a=1&b=2)\n\n{COMMENT}"
    await forum.notify(data={"who": HOSTILE, "comment": comment}, url=f"{site.url}/post")
    page = await site.open()
    refusals = []
    page.on("console", lambda line: "Content Security" in line.text and refusals.append(line.text))
    await page.set_viewport_size({"width": 320, "height": 568})
    await bell(page).click()
    body = page.locator("[part=body]")

    await expect(page.locator("[part=title] a")).to_have_text(f"{HOSTILE} commented")
    await expect(body.locator("strong")).to_have_text(HOSTILE)
    await expect(body.locator("a")).to_have_text(["The docs", "a picture"])
    await expect(page.locator("#panel :is(script, img, a a)")).to_have_count(0)
    await expect(body.locator("td").nth(1)).to_have_css("text-align", "right")
    assert await page.locator(".scroll").evaluate("(s) => s.scrollWidth == s.clientWidth")
    folded = (await body.bounding_box())["height"]
    await button(page, "Show more").click()
    await expect(button(page, "Show less")).to_be_focused()
    assert (await body.bounding_box())["height"] > 2 * folded
    await assert_accessible(page)

    await page.locator("[part=title] a").press("Tab")
    async with site.context.expect_page() as opening:
        await page.keyboard.press("Enter")
    tab = await opening.value
    await tab.wait_for_url(f"{site.url}/docs?a=1&b=2")
    assert await tab.evaluate("[opener, document.referrer]") == [None, ""]
    await counts(page, 0)
    assert refusals == []


async def test_the_panel_and_each_item_run_their_own_way(forum, site):
    await forum.change_user(language="he")
    await forum.add_type(email=False, templates=BOTH_WAYS)
    await forum.add_type("english", email=False, templates={"en": BOTH_WAYS["en"]})
    for key, who in (("english", "سارة"), ("comment", "Bo"), ("comment", "Bo")):
        await forum.notify(key, data={"who": who}, group="post-1")
    await forum.settle()
    page = await site.open()
    await bell(page).click()
    hebrew, english = (page.locator("[part=title]").nth(place) for place in (0, 1))

    await expect(page.get_by_role("dialog", name="התראות")).to_have_css("direction", "rtl")
    await expect(hebrew).to_contain_text("Bo הגיב (ועוד 1)")
    assert await left_to_right(hebrew, "ועוד", "הגיב", "Bo")
    assert await left_to_right(english, "سارة", "replied")

    await forum.change_user(language="fa")
    await page.reload()
    await page.evaluate("document.dir = 'rtl'")
    await bell(page).click()
    await expect(hebrew).to_contain_text("Bo replied")
    await expect(page.get_by_role("dialog", name="Notifications")).to_have_css("direction", "ltr")
