import asyncio

import pytest
from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.waiting import eventually

ACTIONS = [{"id": "yes", "label": "Going"}, {"id": "no", "label": "No", "style": "secondary"}]
INBOX = "document.querySelector('tocsin-inbox')"


def bell(page):
    return page.locator("[part=bell]")


def titles(page):
    return page.locator("[part=title]")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


async def show(page, shown=True):
    """A headless browser's tabs are always visible."""
    await page.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        not shown,
    )


async def counts(page, unread):
    await expect(page.locator("[part=badge]")).to_have_text([str(unread)] if unread else [])


@pytest.mark.settings(worker=False)
async def test_the_script_is_small_compressed_and_cached(stack):
    script = await stack.api.get("/inbox.js", headers={"Accept-Encoding": "gzip"})
    plain = await stack.api.get("/inbox.js", headers={"Accept-Encoding": "identity"})
    again = await stack.api.get("/inbox.js", headers={"If-None-Match": script.headers["ETag"]})

    assert script.headers["Content-Encoding"] == "gzip"
    assert script.num_bytes_downloaded < 32_000 < plain.num_bytes_downloaded
    assert (script.text, again.status_code) == (plain.text, 304)


async def test_a_person_works_through_their_inbox_by_keyboard(forum, site):
    page = await site.open()
    await bell(page).press("Enter")
    await expect(page.get_by_text("You are all caught up")).to_be_visible()
    await forum.add_type("invite", email=False, actions=ACTIONS)
    await forum.notify(data={"who": "<img src=x>"}, url=f"{site.url}/post")
    await forum.notify("invite", data={"who": "Cy"})
    await forum.notify(data={"who": "Di"})
    await expect(bell(page)).to_have_accessible_name("3 unread notifications")
    await expect(titles(page)).to_contain_text(["Di", "Cy", "<img src=x> replied"])
    await assert_accessible(page)
    first = page.get_by_role("listitem").first

    await button(first, "Mark as read").press("Enter")
    await counts(page, 2)
    await expect(button(first, "Mark as unread")).to_be_focused()
    await page.keyboard.press("Enter")
    await counts(page, 3)
    await button(first, "Archive").press("Enter")
    await expect(titles(page)).to_have_count(2)
    await expect(first).to_be_focused()
    await page.keyboard.press("Tab")
    await page.keyboard.press("Enter")
    await expect(first).to_contain_text("Your answer: Going")
    await page.keyboard.press("Escape")
    await expect(bell(page)).to_be_focused()
    await expect(bell(page)).to_have_accessible_name("1 unread notification")

    await page.keyboard.press("Enter")
    await page.get_by_role("link").click()
    await page.wait_for_url("**/post")
    await eventually(lambda: unread_is(forum, 0))


async def test_a_refused_answer_is_explained_and_not_shown_as_given(forum, site, access):
    await forum.change_user(language="de")
    await forum.add_type(email=False, actions=ACTIONS, access_url=access.url)
    await forum.notify()
    [item] = await forum.wait_for_inbox()
    # With no stream, the page stays as it was drawn.
    await site.context.route("**/inbox/stream", lambda _: None)
    page = await site.open()
    await bell(page).click()
    alert, going = page.get_by_role("alert"), button(page, "Going")

    async def draw_again():
        access.status, access.denied = 200, set()
        await button(page, "Schließen").click()
        await bell(page).click()
        await expect(going).to_be_visible()

    await expect(going).to_be_visible()
    access.status = 500
    await going.click()
    await expect(alert).to_contain_text("Ihr Zugriff ließ sich nicht prüfen")
    await expect(going).to_have_count(0)
    await draw_again()
    access.denied.add("ada")
    await going.click()
    await expect(alert).to_contain_text("Sie haben keinen Zugriff mehr")
    await expect(titles(page)).to_have_count(0)
    await draw_again()
    await forum.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "no"})
    await going.click()
    await expect(alert).to_contain_text("Das war bereits beantwortet")
    await expect(page.get_by_role("listitem")).to_contain_text("Ihre Antwort: No")


async def test_the_element_marks_only_what_it_has_drawn(forum, site):
    await forum.notify(group="post-1")
    await forum.settle()
    await site.context.route("**/inbox/stream", lambda _: None)
    page = await site.open()
    await bell(page).click()
    await expect(titles(page)).to_have_count(1)

    for name in ("Mark as read", "Mark all as read", "Archive"):
        await forum.notify(group="post-1", data={"who": name})
        await forum.settle()
        await button(page, name).click()
        await expect(titles(page)).to_contain_text([f"Unread: {name} replied"])


async def unread_is(forum, unread):
    return (await forum.inbox())["unread"] == unread


async def test_every_tab_has_every_item_after_a_burst_and_after_being_offline(forum, site):
    tabs = [await site.open(), await site.open()]
    for tab in tabs:
        await bell(tab).click()

    await asyncio.gather(*(forum.notify(data={"who": f"n{n}"}) for n in range(22)))
    for tab in tabs:
        await counts(tab, 22)
        await expect(titles(tab)).to_have_count(20)
        await button(tab, "Show older").click()
        expected = [f"Unread: {item['title']}" for item in (await forum.inbox())["items"]]
        await expect(titles(tab)).to_have_text(expected)

    await site.context.set_offline(True)
    await button(tabs[0], "Mark all as read").click()
    await expect(tabs[0].get_by_role("alert")).to_contain_text("was not saved")
    await forum.notify(data={"who": "Latest"})
    await forum.wait_for_inbox(count=23)
    await site.context.set_offline(False)
    for tab in tabs:
        await counts(tab, 23)
        await expect(titles(tab).first).to_contain_text("Latest")

    await button(tabs[0], "Mark all as read").click()
    await counts(tabs[1], 0)


async def test_preferences_are_changed_in_the_users_language(forum, site):
    await forum.change_user(language="pl")
    await forum.add_type(name={"en": "Replies", "pl": "Odpowiedzi"}, default_mode="weekly")
    await forum.add_type("security", mandatory=True)
    await asyncio.gather(forum.notify(), forum.notify())
    page = await site.open()
    await page.set_viewport_size({"width": 320, "height": 568})
    await expect(bell(page)).to_have_accessible_name("2 nieprzeczytane powiadomienia")
    await bell(page).click()
    await expect(page.locator("time").first).to_have_text("teraz")

    await button(page, "Ustawienia").click()
    replies = page.get_by_role("group", name="Odpowiedzi")
    await expect(replies.get_by_role("combobox")).to_have_value("weekly")
    await expect(
        page.get_by_role("group", name="security").get_by_role("combobox")
    ).to_be_disabled()
    await replies.get_by_role("combobox").select_option("daily")
    await expect(page.get_by_role("status")).to_have_text("Zapisano")
    assert await forum.sql("SELECT email_mode, inbox FROM preferences") == [("daily", None)]
    await assert_accessible(page)
    box = await page.get_by_role("dialog").bounding_box()
    assert 0 <= box["x"] <= 320 - box["width"]

    await site.context.set_offline(True)
    await replies.get_by_role("checkbox").click()
    await expect(page.get_by_role("alert")).to_contain_text("nie została zapisana")
    await expect(replies.get_by_role("checkbox")).to_be_checked()


@pytest.mark.settings(user_token_seconds=2)
async def test_an_expired_token_is_replaced_until_the_person_is_signed_out(forum, site):
    page = await site.open()
    await bell(page).click()
    await eventually(lambda: site.tokens_given >= 2)
    await forum.notify()
    await expect(titles(page)).to_have_count(1)

    site.user = None
    await expect(page.get_by_role("alert")).to_contain_text("Your session has ended")
    await expect(titles(page)).to_have_count(0)
    site.user = "ada"
    await button(page, "Try again").dispatch_event("click")
    await forum.notify()
    await expect(titles(page)).to_have_count(2)
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_framework_may_set_properties_early_and_move_the_element(forum, site):
    await forum.add_user("bo")
    await forum.notify(url=f"{site.url}/post")
    page = await site.open("<tocsin-inbox></tocsin-inbox>")
    await page.expose_function("askOwnServer", lambda: site.token("ada"))
    await page.evaluate(f"void ({INBOX}.getToken = () => askOwnServer())")
    await page.evaluate("(url) => import(url).then(() => {})", f"{forum.url}/inbox.js")
    await counts(page, 1)

    await page.evaluate(f"document.querySelector('main').append({INBOX})")
    await forum.notify()
    await counts(page, 2)
    element = await page.evaluate_handle(INBOX)
    async with page.expect_event("requestfailed", lambda request: "stream" in request.url):
        await element.evaluate("(inbox) => inbox.remove()")
    await forum.notify()
    await element.evaluate("(inbox) => document.querySelector('header').append(inbox)")
    await counts(page, 3)

    await element.evaluate(
        """(inbox) => inbox.addEventListener("tocsin-open", (event) => {
            event.preventDefault();
            document.title = event.detail.item.url;
        })"""
    )
    await bell(page).click()
    await page.get_by_role("link").click()
    await counts(page, 2)
    assert (await page.title(), page.url) == (f"{site.url}/post", f"{site.url}/")

    token = (await site.token("bo"))["token"]
    await element.evaluate("(inbox, token) => inbox.setAttribute('token', token)", token)
    await bell(page).click()
    await expect(page.get_by_text("You are all caught up")).to_be_visible()


async def test_a_list_that_failed_to_load_comes_back_by_itself(forum, site):
    page = await site.open()
    await bell(page).click()
    await expect(page.get_by_text("You are all caught up")).to_be_visible()

    await page.route("**/inbox?*", lambda route: route.abort())
    await forum.notify()
    await counts(page, 1)
    await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    await page.unroute("**/inbox?*")

    await expect(titles(page)).to_have_count(1)
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_hidden_tab_gives_up_its_connection_and_catches_up(forum, site):
    page = await site.open()
    await forum.notify()
    await counts(page, 1)

    async with page.expect_event("requestfailed", lambda request: "stream" in request.url):
        await show(page, False)
    await forum.notify()
    await show(page)

    await counts(page, 2)


@pytest.mark.settings(env="production")
async def test_a_site_that_is_not_allowed_sees_an_error_and_no_item(forum, site):
    await forum.notify()
    page = await site.open()
    await bell(page).click()

    await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    await expect(button(page, "Try again")).to_be_visible()
    await expect(titles(page)).to_have_count(0)
