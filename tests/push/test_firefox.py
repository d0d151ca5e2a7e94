"""The example forum in Firefox: the inbox element, and push from the switch to the answer.

It is one test, since Firefox costs more to start than all of these steps.
"""

import asyncio
import socket

import pytest
import uvicorn
from fastapi import Response

from examples.forum.app import build_forum
from tests.support.access import AccessCheck
from tests.support.firefox import PROGRAM, running_firefox
from tests.support.push_service import Pushed
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(PROGRAM is None, reason="Firefox is not on PATH")

BY_PUSH = {"email": False, "route": [{"channel": "push"}]}
YES, NO, MAYBE = ({"id": word.lower(), "label": word} for word in ("Yes", "No", "Maybe"))
SWITCH, NOTE = "[role=switch]", "#push-note"
ON, OFF = (f"{SWITCH}[aria-disabled=false]{state}" for state in (":checked", ":not(:checked)"))
# A site that has a service worker, a subscription and messages of its own.
OWN_WORKER = """importScripts("{api}/push.js");
addEventListener("push", (event) => event.waitUntil(registration.showNotification("Our own")));"""
OWN_PAGE = """<!doctype html><html lang="en"><script src="{api}/inbox.js"></script>
<tocsin-inbox service-worker="/own/worker.js"></tocsin-inbox>"""


@pytest.fixture
async def site(pushing):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, api = f"http://127.0.0.1:{listener.getsockname()[1]}", pushing.url
        forum = build_forum(url, api, pushing.key)
        worker, page = (text.replace("{api}", api) for text in (OWN_WORKER, OWN_PAGE))
        forum.get("/own/worker.js")(lambda: Response(worker, media_type="text/javascript"))
        forum.get("/own/")(lambda: Response(page, media_type="text/html"))
        server = uvicorn.Server(uvicorn.Config(forum, log_config=None, ws="none"))
        serving = asyncio.create_task(server.serve([listener]))
        await eventually(lambda: server.started)
        yield url
        server.should_exit = True
        await serving


class Visit:
    def __init__(self, stack, service, site, firefox):
        self.stack, self.service, self.site, self.firefox = stack, service, site, firefox

    async def notify(self, key="comment", tenant="allotment", **event):
        """In the community that the forum opens with."""
        return await self.stack.notify(key, tenant=tenant, **event)

    async def sign_in(self, user):
        """With no page in between, as from another tab."""
        script = (
            "await fetch('/sign-in', {method: 'POST', body: new URLSearchParams(arguments[0])})"
        )
        await self.firefox.run(script, {"user": user})

    async def open_preferences(self):
        await self.firefox.click("[part=bell]")
        await self.firefox.click("[aria-label=Preferences]")

    async def turn_on(self):
        await self.firefox.click(OFF)
        await self.firefox.find(ON)

    async def has_browsers(self, count, user="ada"):
        async def look():
            found = await self.stack.items(f"/v1/users/{user}/push-subscriptions")
            assert len(found) == count
            return [found]

        return (await eventually(look))[0]

    def live(self):
        return [browser for browser in self.service.browsers.values() if not browser.status]

    async def the_element_lists_marks_answers_and_saves(self):
        stack, firefox = self.stack, self.firefox
        await stack.add_type("ask", email=False, actions=[YES, NO])
        await firefox.open(self.site)
        await firefox.click("button[value=ada]")
        await firefox.click("[part=bell]")
        await firefox.wait_for_texts("[part=empty] strong", ["You are all caught up"])
        await self.notify(data={"who": "<b>Cy</b>"})
        await firefox.wait_for_texts("[part=badge]", ["1"])
        event = await self.notify("ask")
        await firefox.wait_for_texts("[part~=title]", ["Bo replied", "<b>Cy</b> replied"])
        await firefox.click("button[part~=action]")
        await stack.wait_for_decision(event, "inbox", "acted", None)
        await firefox.wait_for_texts("[part~=unread] [part~=title]", ["<b>Cy</b> replied"])
        await firefox.click("[aria-label='Mark as read']")
        await firefox.wait_for_texts("[part=badge]", [])
        await firefox.click("[aria-label=Archive]")
        await firefox.wait_for_texts("[part~=title]", ["<b>Cy</b> replied"])
        await firefox.click("[aria-label=Preferences]")
        await firefox.click("[part=preference] input")

        async def is_saved():
            return not all(
                p["inbox"]
                for p in await stack.items("/v1/users/ada/preferences", tenant="allotment")
            )

        await eventually(is_saved)

    async def permission_is_asked_at_the_click(self):
        firefox = self.firefox
        await firefox.find(OFF)
        assert not await firefox.asks_permission()
        await firefox.click(SWITCH)
        await eventually(firefox.asks_permission)
        await firefox.allow()
        await firefox.find(ON)
        [listed] = await self.has_browsers(1)
        assert listed["label"].startswith("Firefox, ")

    async def a_groups_notices_replace_each_other_and_a_click_reads_them(self):
        stack, firefox, url = self.stack, self.firefox, f"{self.site}/?opened"
        await firefox.open("about:blank")
        for who in ("Bo", "Żaneta 語"):
            event = await self.notify(group="7", url=url, data={"who": who})
            await stack.wait_for_decision(event, "push", "seen", None)
            await firefox.wait_for_notices([f"{who} replied", "Hi Ada", []])
        await firefox.click_notice()
        await stack.wait_for_decision(event, "push", "read", None)
        assert (await stack.inbox())["unread"] == 0

        async def is_open():
            return url in await firefox.tabs()

        await eventually(is_open)
        await firefox.close_other_tabs()

    async def a_button_answers_or_says_why_not(self):
        stack, firefox = self.stack, self.firefox

        async def ask(*actions, shows):
            await stack.add_type("poll", actions=actions, access_url=access.url, **BY_PUSH)
            event = await self.notify("poll")
            await firefox.wait_for_notices(["Bo replied", "Hi Ada", shows])
            return event

        async with AccessCheck(stack.services.signing_secret) as access:
            event = await ask(YES, NO, shows=["Yes", "No"])
            access.status = 500
            await firefox.click_notice("No")
            failed = "Your answer could not be recorded. Try again in a minute."
            await firefox.wait_for_notices(["Bo replied", failed, ["Yes", "No"]])
            access.status = 200
            await firefox.click_notice("No")
            await stack.wait_for_decision(event, "push", "acted", None)
            await firefox.wait_for_notices()

            await ask(YES, NO, MAYBE, shows=["Choose an answer"])
            await firefox.click_notice("Choose an answer")

            async def is_open():
                return any(f"{stack.url}/confirm?" in url for url in await firefox.tabs())

            await eventually(is_open)
            await firefox.close_other_tabs()

            await stack.withdraw(await ask(YES, shows=["Yes"]))
            await firefox.click_notice("Yes")
            await firefox.wait_for_notices(["Bo replied", "This notice was withdrawn.", []])

    async def a_replaced_subscription_is_followed_with_no_page_open(self):
        query = "SELECT id, digest FROM channel_subscriptions"
        [(id_, digest)] = await self.stack.sql(query)
        await self.service.lose_subscriptions()

        async def is_replaced():
            return await self.stack.sql(query + " WHERE digest <> %(was)s", was=digest)

        assert (await eventually(is_replaced))[0][0] == id_
        await self.stack.wait_for_decision(await self.notify(), "push", "seen", None)

    async def the_other_community_is_turned_on_and_off_apart(self):
        stack, firefox = self.stack, self.firefox
        await firefox.open(f"{self.site}/?community=wheelers")
        await self.open_preferences()
        await self.turn_on()
        await stack.wait_for_decision(await self.notify(tenant="wheelers"), "push", "seen", None)
        await firefox.click(ON)
        await firefox.find(OFF)
        unsent = await self.notify(tenant="wheelers")
        await stack.wait_for_decision(unsent, "push", "skipped", "no_address")

    async def another_user_and_signing_out_end_it(self):
        firefox = self.firefox
        await firefox.open(self.site)
        await self.open_preferences()
        await firefox.find(ON)
        await self.sign_in("bo")
        await firefox.open(self.site)
        await self.has_browsers(0)
        await firefox.wait_for_notices()
        await eventually(lambda: not self.live())

        await self.open_preferences()
        await self.turn_on()
        await self.has_browsers(1, "bo")
        await self.sign_in("")
        await firefox.run("dispatchEvent(new Event('blur')); dispatchEvent(new Event('focus'))")
        await self.has_browsers(0, "bo")

        await self.sign_in("bo")
        await firefox.open(self.site)
        await self.open_preferences()
        await self.turn_on()
        await firefox.click("[aria-label=Close]")
        await firefox.click("header form button")
        await self.has_browsers(0, "bo")

    async def the_sites_own_push_is_left_alone(self):
        stack, firefox = self.stack, self.firefox
        await firefox.open(f"{self.site}/own/")
        await firefox.run("""
            await navigator.serviceWorker.register("worker.js");
            await (await navigator.serviceWorker.ready).pushManager.subscribe();
        """)
        own = list(self.service.browsers.values())[-1]
        give = "document.querySelector('tocsin-inbox').setAttribute('token', arguments[0])"
        await firefox.run(give, (await stack.call("POST", "/v1/users/ada/tokens"))["token"])
        await self.open_preferences()
        await self.turn_on()

        await stack.wait_for_decision(await stack.notify(), "push", "seen", None)
        await firefox.wait_for_notices(["Bo replied", "Hi Ada", []])
        await self.service.deliver(Pushed(own, {}, b""))
        await firefox.wait_for_notices(["Bo replied", "Hi Ada", []], ["Our own", "", []])

        await firefox.click(ON)
        await self.has_browsers(0)
        await self.turn_on()
        await firefox.run(give, "")
        await self.has_browsers(0)
        await eventually(lambda: self.live() == [own])
        await firefox.wait_for_notices(["Our own", "", []])


async def test_the_element_and_push_in_firefox(pushing, service, site, tmp_path):
    async with running_firefox(tmp_path, service) as firefox:
        visit = Visit(pushing, service, site, firefox)
        await visit.the_element_lists_marks_answers_and_saves()
        await visit.permission_is_asked_at_the_click()
        await visit.a_groups_notices_replace_each_other_and_a_click_reads_them()
        await visit.a_button_answers_or_says_why_not()
        await visit.a_replaced_subscription_is_followed_with_no_page_open()
        await visit.the_other_community_is_turned_on_and_off_apart()
        await visit.another_user_and_signing_out_end_it()
        await visit.the_sites_own_push_is_left_alone()
