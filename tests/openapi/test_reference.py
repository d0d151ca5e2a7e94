"""The page at /docs."""

import asyncio
import json
import os

import pytest

from tests.support.axe import assert_accessible
from tests.support.openapi import operations


@pytest.mark.settings(worker=False)
async def test_reference_is_whole_self_contained_and_its_commands_work(stack, browser, document):
    async with await browser.new_context(viewport={"width": 375, "height": 700}) as context:
        page, loaded, complaints = await context.new_page(), [], []
        page.on("request", lambda request: loaded.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        await page.goto(f"{stack.url}/docs")
        assert all(url.startswith(f"{stack.url}/") for url in loaded)
        assert complaints == []
        shown = await page.locator("article").evaluate_all("all => all.map(a => a.id)")
        assert sorted(shown) == sorted(op["operationId"] for _, _, op in operations(document))
        assert await page.evaluate("document.documentElement.scrollWidth") == 375

        tour = ["put_type", "put_user", "import_users", "subscribe", "post_notification"]
        commands = [await page.locator(f"#{id_} .request pre").inner_text() for id_ in tour]
        shell = await asyncio.create_subprocess_exec(
            *["sh", "-ec", "\n".join(f"{command} --fail -sw '\\n'" for command in commands)],
            env={"PATH": os.environ["PATH"], "TOCSIN_URL": stack.url, "TOCSIN_API_KEY": stack.key},
            stdout=asyncio.subprocess.PIPE,
        )
        output, _ = await shell.communicate()
        assert shell.returncode == 0
        event = json.loads(output.splitlines()[-1])["id"]
        assert (await stack.get(f"/v1/notifications/{event}"))["data"]["who"] == "Bo"

        await page.get_by_label("Find an operation").fill("withdraw")
        assert await page.locator("nav li:visible").all_inner_texts() == [
            "DELETE\nWithdraw an event"
        ]

        # Every article has the same markup, and axe takes seconds for each dozen.
        await page.evaluate("""() => {
            document.querySelectorAll("section ~ section").forEach((part) => part.remove());
            for (const part of document.querySelectorAll("article details")) part.open = true;
        }""")
        await assert_accessible(page)
