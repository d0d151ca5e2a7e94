"""The element under a mouse, in several tabs, and on a site that is set up wrongly."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.async_api import expect

from tests.inbox.conftest import PAGE, TWO_LINES
from tests.inbox.test_api import post
from tests.inbox.test_element import INBOX, bell, button, counts, show, titles, unread_is
from tests.inbox.test_filters import PICTURE
from tests.support.axe import assert_accessible
from tests.support.reading import left_to_right
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]


async def click_on(page, locator):
    """On whatever lies there, as a mouse does."""
    box = await locator.bounding_box()
    await page.mouse.click(box["x"] + 4, box["y"] + box["height"] / 2)


async def test_a_double_click_archives_one_item_which_can_be_had_back(forum, site):
    await post(forum, *"ABC")
    page = await site.open()
    await bell(page).click()
    await expect(titles(page)).to_have_count(3)

    # The second click comes when the next item has moved up.
    await button(page, "Archive").first.click()
    await expect(titles(page)).to_have_count(2)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await assert_accessible(page)
    await button(page, "Undo").click()
    await expect(button(page, "Undo")).to_have_count(0)
    await expect(titles(page)).to_contain_text(["C", "B", "A"])

    await button(page, "Archive").first.click()
    await expect(titles(page)).to_have_count(2)
    await click_on(page, page.locator("[part=body]").first)
    await counts(page, 1)
    await button(page, "Unread").click()
    await expect(titles(page)).to_have_text(["Unread: A replied"])
    await button(page, "Archived").click()
    await expect(titles(page)).to_have_text(["C replied"])
    await button(page, "Move back to the inbox").click()
    await expect(page.get_by_text("Nothing is archived")).to_be_visible()
    await page.keyboard.press("Escape")
    await bell(page).click()
    await expect(titles(page)).to_have_text(["Unread: C replied", "B replied", "Unread: A replied"])


async def test_a_click_anywhere_on_an_item_shows_a_new_post_of_the_page_that_is_open(forum, site):
    page = await site.open()
    thread = PAGE.format(markup=TWO_LINES.format(api=forum.url)) + "<br>" * 200 + "<p id=new>New"
    site.answers["/"] = (200, "text/html", thread)
    await forum.notify(url=f"{site.url}/#new")
    await bell(page).click()

    await click_on(page, page.locator("[part=body]"))

    await expect(page.locator("#new")).to_be_in_viewport()
    assert page.url == f"{site.url}/#new"
    await eventually(lambda: unread_is(forum, 0))


async def test_a_tab_that_is_shown_again_asks_who_is_signed_in(forum, site):
    await forum.add_user("bo")
    await forum.prefer("bo", inbox=False)
    await forum.add_type("note", email=False)
    await forum.notify(data={"who": "For Ada"})
    await forum.notify("note", to=["bo"], data={"who": "For Bo"})
    page = await site.open()
    await bell(page).click()
    await expect(titles(page)).to_contain_text(["For Ada"])

    await show(page, False)
    site.user = "bo"
    await show(page)
    await expect(titles(page)).to_have_text(["Unread: For Bo replied"])

    await button(page, "Preferences").click()
    switch = page.get_by_role("group", name="comment").get_by_role("checkbox")
    await expect(switch).not_to_be_checked()
    site.user = "ada"
    await page.evaluate("for (const type of ['blur', 'focus']) dispatchEvent(new Event(type))")
    await expect(switch).to_be_checked()


async def test_only_a_token_route_that_says_so_ends_the_session(forum, site):
    await forum.notify()
    token, broken = (await site.token("ada"))["token"], "not working on this site"
    page = await site.open()
    await bell(page).click()

    for number, (answer, said) in enumerate(
        [
            ((404, "text/plain", "Not Found"), broken),
            ((200, "text/plain", "OK"), broken),
            ((200, "application/json", json.dumps({"jwt": token})), broken),
            ((200, "application/json", json.dumps({"token": "tu_of-another-server"})), broken),
            ((200, "application/json", json.dumps({"token": forum.key})), broken),
            ((502, "text/html", "Bad Gateway"), "cannot be reached"),
            ((403, "text/html", "Forbidden"), "session has ended"),
            ((200, "application/json", "null"), "session has ended"),
            (("302 Found\r\nlocation: /", "text/html", ""), "session has ended"),
            ((200, "text/plain", token), "Bo replied"),
        ]
    ):
        site.answers[f"/token?{number}"] = answer
        await page.evaluate(f"{INBOX}.tokenUrl = '/token?{number}'")
        await expect(page.get_by_role("dialog"), str(answer)).to_contain_text(said)


async def test_a_page_reads_its_own_group_and_an_element_may_keep_to_some_types(forum, site):
    await forum.add_type("mention", email=False)
    for group in ("post-1", "post-2", "post-3"):
        await forum.notify(group=group)
    await post(forum, "Cy", key="mention")
    page = await site.open(TWO_LINES.replace("x t", 'x type="comment" read-group="post-1" t'))
    await eventually(lambda: unread_is(forum, 3))
    await counts(page, 2)

    # The page does not show this one.
    await forum.notify(group="post-1")
    await counts(page, 3)
    assert await page.evaluate(f"{INBOX}.readGroup('post-2')")
    await counts(page, 2)
    await bell(page).click()
    await expect(titles(page)).to_have_count(3)
    await button(page, "Mark all as read").click()
    await counts(page, 0)
    assert await unread_is(forum, 1)


async def test_an_item_shows_its_actor_its_links_its_deadline_and_no_more_than_fits(forum, site):
    await forum.change_user(time_zone="Asia/Tokyo")
    await forum.add_user("bo", name="Bo Lind", avatar_url=PICTURE)
    link = {"id": "diff", "label": "Changes", "url": "{{ url }}/files"}
    templates = {"en": {"title": "{{ who }} הגיב לך!", "body": "{{ text }}"}}
    await forum.add_type(email=False, templates=templates, actions=[link], acknowledge=True)
    deadline = (datetime.now(UTC) + timedelta(days=2)).replace(hour=1, minute=30)
    data = {"who": "Bo", "text": "A short line\n" * 12}
    await forum.notify(actor="bo", data=data, url=f"{site.url}/1", deadline=deadline.isoformat())
    asked = []

    async def picture(route):
        asked.append(await route.request.all_headers())
        await route.fulfill(path=ROOT / "examples/codehost/static/logo.png")

    await site.context.route(PICTURE, picture)
    page = await site.open()
    await bell(page).click()
    item, due = page.get_by_role("listitem"), page.locator("[part~=deadline]")

    await expect(page.locator("[part=actor]")).to_have_text("Bo Lind")
    await expect(page.locator("[part=avatar] img")).not_to_have_js_property("naturalWidth", 0)
    assert "referer" not in asked[0]
    assert await left_to_right(titles(page), "!", "לך", "הגיב", "Bo")
    await expect(button(page, "Show more")).to_be_visible()
    assert (await item.bounding_box())["height"] < 330
    await button(page, "Show more").click()
    await expect(due).to_have_text(re.compile(r"^Deadline: .* 10:30\sAM \(UTC\+09:00\)$"))
    await page.clock.set_fixed_time(deadline + timedelta(minutes=1))
    await button(page, "Mark as read").click()
    await expect(due).to_contain_text("Overdue since")
    await assert_accessible(page)

    await button(page, "Confirm").click()
    await expect(item).to_contain_text("Your answer: Confirm")
    await page.get_by_role("link", name="Changes").click()
    await page.wait_for_url(f"{site.url}/1/files")


async def test_many_types_fold_by_category_and_email_and_threads_can_be_silenced(forum, site):
    await forum.add_type(category="Forum", description="In threads you watch", offer_mute=True)
    await forum.add_type("hidden", listed=False)
    for number in range(12):
        await forum.add_type(f"t{number}", category="Billing" if number % 2 else None, email=False)
    await forum.call("PUT", "/v1/topics/thread-7", {"name": "Tomatoes"})
    await forum.call("PUT", "/v1/topics/thread-7/users/ada")
    await forum.notify(topic="thread-7")
    page = await site.open()
    await bell(page).click()
    await button(page, "Mute this thread").click()
    await expect(button(page, "Unmute")).to_be_focused()

    await button(page, "Preferences").click()
    await expect(page.locator("summary")).to_have_text(["Billing", "Forum", "Other"])
    await expect(page.locator("fieldset")).to_have_count(13)
    await expect(page.locator("fieldset:visible")).to_have_count(0)
    await page.locator("summary").nth(1).click()
    await page.get_by_label("Send me optional email").click()
    await expect(page.get_by_text("Optional email is off")).to_be_visible()
    replies = page.get_by_role("group", name="comment")
    await expect(replies).to_contain_text("In threads you watch")
    await expect(replies.get_by_role("combobox")).to_have_value("immediate")
    assert (await forum.get("/v1/users/ada/preferences/comment"))["email_mode"] == "none"
    await assert_accessible(page)

    await expect(page.locator("[part=mutes]")).to_contain_text("Tomatoes")
    await button(page, "Unmute").click()
    await expect(page.locator("[part=mutes]")).to_have_count(0)
    assert await forum.items("/v1/users/ada/topics", muted=True) == []


async def test_an_element_may_keep_to_one_tenant(forum, site):
    await forum.call("PUT", "/v1/tenants/acme", {})
    await forum.notify()
    page = await site.open(TWO_LINES.replace("x t", 'x tenant="acme" t'))
    await forum.notify(tenant="acme", data={"who": "Acme"})
    await eventually(lambda: unread_is(forum, 2))
    await counts(page, 1)
    await bell(page).click()
    await expect(titles(page)).to_have_text(["Unread: Acme replied"])
