import pytest
from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.console import RESTART, fill, form_in, login_link
from tests.support.managed import managing_pages

OVERFLOW = "document.documentElement.scrollWidth - innerWidth"
# axe is slow, and these are made only of parts that it checks on other pages.
REPEATS = {"?period=month", "/events", "/people", "/hosts", "/compose", "/compose?type=restart"}
REPEATS |= {"/layouts", "/layouts/plain"}
REPEATS |= {"/people/new", "/topics", "/webhooks", "/webhooks/new"}


async def test_every_page_is_accessible_and_fits_a_phone(stack, page):
    paths = await fill(stack) + await managing_pages(stack)
    await page.goto(f"{stack.url}/console")
    await assert_accessible(page)
    await page.get_by_label("API key").fill(stack.key)
    await page.get_by_role("button", name="Log in").click()
    await expect(page.get_by_role("heading", name="Overview")).to_be_visible()

    for path in paths:
        await page.set_viewport_size({"width": 360, "height": 700})
        assert (await page.goto(f"{stack.url}/console{path}")).status == 200, path
        assert await page.evaluate(OVERFLOW) <= 0, path
        if path not in REPEATS:
            await page.set_viewport_size({"width": 1280, "height": 800})
            await assert_accessible(page)


async def test_a_type_is_previewed_as_it_is_typed_then_saved_and_tested(forum, page):
    before = await forum.add_type("restart", **RESTART)
    await page.goto(await login_link(forum) + "&next=/types/restart")
    await page.get_by_role("button", name="Save the type").click()
    await expect(page.get_by_text("Saved.")).to_be_visible()
    assert await forum.get("/v1/types/restart") == before

    german = page.get_by_label("Title").nth(1)
    await german.fill("Bis {{ day")
    await expect(page.locator("[id='templates.1.title-error']")).to_contain_text("line 1")
    await german.fill("Neustart bis {{ day }}")
    await page.get_by_label("Sample data").fill('{"day": "<Freitag>"}')
    await page.get_by_role("radio", name="de", exact=True).check()
    for channel in ("Toast", "Digest", "Email", "Inbox"):
        await page.get_by_role("radio", name=channel).check()
        shown = page.frame_locator(f"#pane-{channel.lower()} iframe")
        await expect(shown.get_by_role("heading", name="Neustart bis <Freitag>")).to_be_visible()
    await expect(shown.get_by_text("Erledigt")).to_be_visible()

    await page.get_by_label("Send a test").fill("ada")
    await page.get_by_role("button", name="Send test").click()
    await expect(page.get_by_text("Save your changes first")).to_be_visible()
    await page.get_by_role("button", name="Save the type").click()
    await expect(page.get_by_text("Saved.")).to_be_visible()
    await forum.change_user(language="de")
    await page.get_by_label("Send a test").fill(" ADA@example.org")
    await page.get_by_role("button", name="Send test").click()
    await expect(page.get_by_text("posted as a real event for ada")).to_be_visible()
    assert (await forum.wait_for_inbox())[0]["title"] == "Neustart bis <Freitag>"


async def test_a_new_type_is_composed_and_its_coverage_refreshes(forum, console, page):
    form = form_in(await console.get("/new-type")) | {"do": "save"}
    taken = await console.submit("/new-type", form, key="comment")
    assert 'id="key-error" data-live>A type has this key already' in taken.text
    assert "Created." in (await console.submit("/new-type", form, key="notice")).text

    await page.clock.install()
    await page.goto(await login_link(forum) + "&next=/compose%3Ftype%3Dnotice")
    typed = {"And these people": "ada", "Title": "Fire drill", "Text": "At\nnoon"}
    for label, text in typed.items():
        await page.get_by_label(label).fill(text)
    await page.get_by_role("button", name="Dry run").click()
    await expect(page.get_by_text("1 of 1 would get it")).to_be_visible()
    await assert_accessible(page)
    await page.get_by_label("Title").fill("Fire drill today")
    await expect(page.get_by_role("button", name="Send it")).to_be_disabled()
    await page.get_by_role("button", name="Dry run").click()
    await page.get_by_role("button", name="Send it").click()
    await expect(page.locator("#tile-seen b")).to_have_text("0")

    [item] = await forum.wait_for_inbox()
    assert (item["title"], item["body"]) == ("Fire drill today", "At\nnoon")
    await forum.mark(item)
    await page.clock.fast_forward(3000)
    await expect(page.locator("#tile-seen b")).to_have_text("1")


async def test_a_layout_is_previewed_with_its_styles_and_logo_and_can_do_nothing(forum, browser):
    # The same server, as another origin.
    logo = forum.url.replace("127.0.0.1", "localhost") + "/static/icon.svg"
    assert not logo.startswith(forum.url)
    await forum.call("PUT", "/v1/brand", {"logo_url": logo})
    layout = """<style>.title { color: #123456 }</style><img src="{{ brand.logo_url }}" alt="Logo">
        <script>document.write("It ran")</script>{{ content }}{{ footer }}"""

    async def check(frame):
        await expect(frame.get_by_role("heading").first).to_have_css("color", "rgb(18, 52, 86)")
        await expect(frame.get_by_alt_text("Logo")).not_to_have_js_property("naturalWidth", 0)
        await expect(frame.get_by_text("It ran")).to_have_count(0)
        assert await frame.locator("body").evaluate("origin") == "null"

    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.goto(await login_link(forum) + "&next=/new-layout")
        await page.get_by_label("Source").fill("{{ content }}")
        await expect(page.locator("#source-error")).to_contain_text("must show {{ footer }}")
        await page.get_by_label("Source").fill(layout)
        await check(email := page.frame_locator("#pane-email iframe"))
        assert await email.locator("body").evaluate("innerWidth") == 375
        await page.get_by_role("radio", name="Desktop").check()
        await expect(email.locator("html")).not_to_have_js_property("clientWidth", 375)
        assert await email.locator("body").evaluate("innerWidth") >= 680

        await page.get_by_role("button", name="Create the layout").click()
        await expect(page.get_by_text("Created.")).to_be_visible()
        await forum.notify()
        delivery = await forum.wait_for_delivery(status="sent")
        await page.goto(f"{forum.url}/console/deliveries/{delivery['id']}")
        await check(page.frame_locator("iframe"))


@pytest.mark.settings(worker=False)
async def test_a_file_is_chosen_checked_and_imported(stack, page):
    await stack.add_user("ada")
    file = b"Email,Name,Team\nada@example.org,Ada,A\nbo@example.org,Bo,B\nnobody,Cy,C\n"
    await page.goto(await login_link(stack) + "&next=/people/import")
    await page.get_by_label("File").set_input_files(
        {"name": "staff.csv", "mimeType": "text/csv", "buffer": file}
    )
    await page.get_by_role("button", name="Check the file").click()
    # Enter checks again, and does not import.
    await page.get_by_label("Column of ids").fill("Email")
    await page.get_by_label("Subscribe them to a topic").fill("staff")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("is subscribed to the topic staff")).to_be_visible()
    await expect(page.get_by_text("Nothing was imported")).to_have_count(0)
    await expect(page.get_by_text("1 new, 1 changed, 0 unchanged, 1 refused")).to_be_visible()
    await assert_accessible(page)
    await page.set_viewport_size({"width": 360, "height": 700})
    assert await page.evaluate(OVERFLOW) <= 0
    assert len(await stack.items("/v1/users")) == 1

    await page.get_by_role("button", name="Import 2 people").click()
    await expect(page.get_by_role("link", name="Bo", exact=True)).to_be_visible()
