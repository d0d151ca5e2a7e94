"""The example forum in Chromium, against the real stack."""

import asyncio
import html
import re
import socket
from contextlib import AsyncExitStack

import httpx
import pytest
import uvicorn
from playwright.async_api import expect

from examples.forum.app import build_forum
from tests.support.axe import assert_accessible
from tests.support.tenants import by_sender, digests_become
from tests.support.waiting import eventually


@pytest.fixture
async def site(stack):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        forum = build_forum(url, stack.url, stack.key)
        server = uvicorn.Server(uvicorn.Config(forum, log_config=None, ws="none"))
        serving = asyncio.create_task(server.serve([listener]))
        await eventually(lambda: server.started)
        yield url
        server.should_exit = True
        await serving


@pytest.fixture
async def sign_in(site, browser):
    async with AsyncExitStack() as windows:

        async def sign_in(name, thread):
            context = await windows.enter_async_context(await browser.new_context())
            page = await context.new_page()
            await page.goto(site)
            await page.get_by_role("button", name=name).click()
            await page.get_by_role("link", name=thread).click()
            return page

        yield sign_in


async def reply(page, text):
    await page.get_by_label("Your reply").fill(text)
    await page.get_by_role("button", name="Reply").click()
    await expect(page.locator("li:target")).to_contain_text(text)


@pytest.mark.settings(user_token_seconds=2)
async def test_replies_ring_live_and_only_for_those_who_may_read_them(stack, site, sign_in):
    ada, bo = await sign_in("Ada", "Surprise party"), await sign_in("Bo", "Surprise party")
    await bo.locator("[part=bell]").click()
    await expect(bo.get_by_text("You are all caught up")).to_be_visible()
    # His page is never loaded again, and outlives its first token.
    await bo.wait_for_event("response", lambda response: "/tocsin/token" in response.url)

    await reply(ada, "Lemon.")
    await reply(ada, "No, <b>carrot</b>.")
    await expect(bo.locator("[part=body]")).to_have_text(["No, <b>carrot</b>."])
    await expect(bo.locator("[part=title]")).to_contain_text("Ada replied in “Surprise party")
    await expect(bo.locator("[part=badge]")).to_have_text("1")
    # The forum's own --line, which is a name that the element must leave alone.
    await expect(bo.locator("[part=panel]")).to_have_css("border-color", "rgb(224, 221, 205)")
    await assert_accessible(ada)

    await ada.get_by_role("button", name="Delete").last.click()
    await expect(bo.locator("[part=body]")).to_have_text(["Lemon."])

    await ada.get_by_role("button", name="Remove Bo").click()
    await expect(ada.get_by_role("button", name="Add Bo")).to_be_visible()
    await reply(ada, "Bo must not read this.")
    await stack.skip_to((await stack.wait_for_delivery("bo"))["next_attempt_at"])

    stories = await stack.items("/v1/users/bo/timeline")
    secret, deleted, _ = ([d["reason"] for d in story["decisions"]] for story in stories)
    assert secret == ["access_denied"]
    assert "withdrawn" in deleted
    assert (await stack.wait_for_delivery("bo", status="skipped"))["attempts"] == 0
    assert (await stack.inbox("bo"))["items"] == stack.mailbox.messages == []
    await expect(bo.get_by_text("You are all caught up")).to_be_visible()

    async with httpx.AsyncClient(base_url=site) as stranger:
        assert (await stranger.post("/tocsin/access", json={"checks": []})).status_code == 401
        assert (await stranger.get("/tocsin/token")).status_code == 401


async def open_bell(page, community):
    await page.get_by_role("navigation").get_by_role("link", name=community).click()
    await expect(page).to_have_title(f"Threads · {community}")
    await page.locator("[part=bell]").click()
    return page.locator("[part=title]")


async def reply_in(page, site, thread, text):
    await page.goto(f"{site}/threads/{thread}")
    await reply(page, text)


async def test_two_communities_keep_apart_and_a_mention_gets_past_a_mute_once(stack, site, sign_in):
    ada, bo = await sign_in("Ada", "Lending"), await sign_in("Bo", "Lending")
    for community in ("The Allotment", "Sunday Wheelers"):
        await open_bell(ada, community)
        await ada.get_by_role("button", name="Preferences").click()
        async with ada.expect_response(lambda response: response.request.method == "PUT"):
            await ada.get_by_role("combobox").select_option("daily")
    await reply_in(bo, site, "tomatoes", "Try Ferline. It shrugs off the rain.")
    await reply_in(bo, site, "sunday", "We meet at nine, by the bridge.")
    digests = await digests_become(stack, {"allotment": 1, "wheelers": 1})

    await expect(await open_bell(ada, "Sunday Wheelers")).to_have_text(
        ["Unread: Bo replied in “Where shall we ride on Sunday?”"]
    )
    await expect(await open_bell(ada, "The Allotment")).to_have_text(
        ["Unread: Bo replied in “Which tomatoes did well this year?”"]
    )
    await stack.skip_to(digests["wheelers"]["due_at"], "digest:")
    await eventually(lambda: len(stack.mailbox.to("ada@example.org")) == 2)
    mails = by_sender(stack, "ada@example.org")
    assert "Ferline" in mails["allotment"].text and "bridge" not in mails["allotment"].text
    assert "Sunday Wheelers" in mails["wheelers"].html and "#1f5fa8" in mails["wheelers"].html

    [mute] = re.findall(r'href="([^"]*/mute\?[^"]*)"', mails["allotment"].html)
    await ada.goto(html.unescape(mute))
    await expect(ada.get_by_role("banner")).to_have_text("The Allotment")
    await ada.get_by_role("button", name="Mute").click()
    await expect(ada.get_by_role("button", name=re.compile("Undo|Unmute"))).to_be_visible()
    await reply_in(bo, site, "tomatoes", "Or Sungold.")
    await reply(bo, "@Ada, do you want some seed?")
    await stack.settle()

    await ada.goto(site)
    await expect(await open_bell(ada, "The Allotment")).to_have_text(
        ["Unread: Bo mentioned you in “Which tomatoes did well this year?”"]
    )
    digest = (await digests_become(stack, {"allotment": 1}))["allotment"]
    await stack.call("POST", f"/v1/users/ada/digests/{digest['key']}/send")
    await eventually(lambda: len(stack.mailbox.to("ada@example.org")) == 3)
    last = stack.mailbox.to("ada@example.org")[-1].text
    assert last.count("some seed") == 1 and "Sungold" not in last
