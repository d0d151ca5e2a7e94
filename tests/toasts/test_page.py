import pytest
from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.laptop import MESSAGE
from tests.support.reading import BOTH_WAYS, left_to_right
from tests.support.waiting import eventually

pytestmark = pytest.mark.settings(worker=False)

BRIDGE = """
window.told = [];
const postMessage = (message) => told.push({...message, while: document.readyState});
window.webkit = {messageHandlers: {fleetDesktop: {postMessage}}};
"""
MARKUP = "<img src=x onerror=alert(1)> & <b>Bo's</b>"


@pytest.fixture
async def page(browser):
    async with await browser.new_context(viewport={"width": 525, "height": 600}) as context:
        yield await context.new_page()


async def told(page):
    return [message["action"] for message in await page.evaluate("told")]


async def test_the_page_draws_a_view_as_text_and_is_answered_by_keyboard(stack, mac, page):
    item = {"name": MARKUP, "status": MARKUP, "icon_url": f"{stack.url}/static/icon.svg"}
    uuid = await mac.notify(MESSAGE | {"title": MARKUP, "items": [item]})
    await page.add_init_script(BRIDGE)

    reply = await page.goto(mac.page_url(uuid))

    assert reply.headers["referrer-policy"] == "no-referrer"
    policy = reply.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert f"img-src {stack.url} 'self'" in policy
    ready = {"v": 1, "action": "ready", "payload": {}, "while": "interactive"}
    assert await page.evaluate("told") == [ready]
    assert await page.locator("h1, li b, .status").all_inner_texts() == [MARKUP] * 3
    assert await page.locator("strong").inner_text() == "18:00"
    await assert_accessible(page)

    for key in ("Tab", "Tab", "Tab", "Enter"):
        await page.keyboard.press(key)
    await eventually(lambda: page.evaluate("told.length == 2"))
    assert await told(page) == ["ready", "primary"]
    assert (await mac.row(uuid))["status"] == "acted"


async def test_a_press_that_fails_says_so_and_the_toast_can_still_be_closed(stack, mac, page):
    uuid = await mac.notify()
    await page.goto(mac.page_url(uuid))
    await page.evaluate(f"() => {{ {BRIDGE}; dispatchEvent(new Event('tocsin:bridge')) }}")
    await stack.sql("UPDATE hosts SET token_expires_at = now()")

    await page.get_by_role("button", name="Got it").click()

    await expect(page.get_by_role("alert")).to_contain_text("That was not saved")
    assert await told(page) == ["ready"]
    assert (await mac.row(uuid))["status"] == "pending"
    await page.get_by_role("button", name="Close").click()
    assert await told(page) == ["ready", "dismiss"]
    assert (await page.reload()).status == 401


async def test_a_press_after_an_answer_elsewhere_says_only_that(stack, mac, page):
    await stack.start_worker()
    await stack.add_type(route=[{"channel": "toast"}], acknowledge=True)
    await stack.add_user()
    await mac.change(owner="ada")
    await stack.notify()
    await page.add_init_script("window.setInterval = () => 0")
    await page.goto(mac.page_url(await mac.run()))
    [item] = await stack.wait_for_inbox()
    await stack.call("POST", f"/v1/users/ada/inbox/{item['id']}/actions", {"action": "acknowledge"})

    await page.locator("[data-action]").click()

    await expect(page.get_by_text("You have answered this.")).to_be_visible()
    await expect(page.locator("#failed")).to_be_hidden()


async def test_a_press_after_access_was_lost_says_so(stack, mac, page, access):
    await stack.start_worker()
    await stack.add_type(route=[{"channel": "toast"}], acknowledge=True, access_url=access.url)
    await stack.add_user()
    await mac.change(owner="ada")
    await stack.notify()
    await page.goto(mac.page_url(await mac.run()))
    access.denied.add("ada")

    await page.locator("[data-action]").click()

    await expect(page.get_by_role("alert")).to_contain_text("you no longer have access")


async def test_after_update_now_the_page_stays_and_follows_the_progress(stack, mac, page):
    uuid = await mac.notify({"items": [{"name": "Zoom"}]}, "patch")
    await page.clock.install()
    await page.goto(mac.page_url(uuid))

    await page.get_by_role("button", name="Update now").click()
    await expect(page.locator(".status")).to_have_text("Waiting")
    path = f"/v1/end-user-notifications/{uuid}/items/Zoom"
    await stack.call("PUT", path, {"status": "installed"})
    await page.clock.run_for(5000)
    await expect(page.locator(".status")).to_have_text("Installed")

    await page.locator("footer").get_by_role("button", name="Close").click()
    await expect(page.get_by_role("status")).to_have_text("You can close this window.")


async def test_an_events_toast_runs_the_way_of_its_template(stack, mac, page):
    await stack.start_worker()
    await stack.call("PUT", "/v1/brand", {"name": "Acme IT"})
    await stack.add_type(route=[{"channel": "toast"}], templates=BOTH_WAYS)
    await stack.add_user(language="he")
    await mac.change(owner="ada")
    await stack.notify(data={"who": "C++"})
    uuid = await mac.run()

    await page.goto(mac.page_url(uuid))

    assert await left_to_right(page.locator("h1"), "הגיב", "C", "++")
    assert await left_to_right(page.locator("section p"), "כתב", "C", "++")
    assert await left_to_right(page.locator("header"), "×", "Acme IT")
    view = await mac.view(uuid)
    assert (view["title"], view["description"]) == ("C++ הגיב", "C++ כתב")
