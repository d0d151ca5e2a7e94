"""The page at /docs."""

import socket
from dataclasses import replace

import pytest

from tests.support.openapi import operations
from tests.support.stack import serving

pytestmark = pytest.mark.settings(worker=False)

PHONE = {"width": 375, "height": 700}
# Each costs the browser seconds, so the examples that lead up to these are sent without it.
TOUR = ["import_users", "post_notification"]
BEFORE = ["put_type", "put_user", "subscribe"]


@pytest.fixture
async def origin(stack):
    """A server whose public URL has a prefix, and a name that the browser does not use."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        public = stack.settings.model_copy(update={"public_url": f"http://localhost:{port}/tocsin"})
        async with serving(replace(stack.services, settings=public), listener):
            yield f"http://127.0.0.1:{port}"


async def execute(page, operation_id):
    """Sends an operation's example, and gives the status that the page shows."""
    block = page.locator(f".opblock[id$='-{operation_id}']")
    await block.locator(".opblock-summary-control").click()
    await block.locator(".try-out__btn").click()
    await block.locator(".execute").click()
    return await block.locator(".live-responses-table tbody .response-col_status").inner_text()


async def send_example(stack, document, operation_id):
    [(method, path, its)] = [o for o in operations(document) if o[2]["operationId"] == operation_id]
    given = {each["name"]: each["example"] for each in its["parameters"] if each["required"]}
    body = its["requestBody"]
    example = body["content"]["application/json"]["example"] if body.get("required") else None
    await stack.call(method, path.format(**given), example)


async def test_reference_stays_on_its_server_and_sends_the_examples(
    stack, origin, browser, document
):
    async def strip_prefix(route):
        if route.request.url.startswith(f"{origin}/tocsin/"):
            await route.continue_(url=route.request.url.replace("/tocsin", "", 1))
        else:
            complaints.append(route.request.url)
            await route.abort()

    for operation_id in BEFORE:
        await send_example(stack, document, operation_id)
    async with await browser.new_context(viewport=PHONE) as context:
        page, complaints = await context.new_page(), []
        await context.route("**/*", strip_prefix)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        reply = await page.goto(f"{origin}/tocsin/docs")
        policy = reply.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy

        await page.locator(".btn.authorize").click()
        await page.locator(".modal-ux input").first.fill(stack.key)
        await page.get_by_label("Apply credentials").first.click()
        await page.locator(".close-modal").click()
        assert await page.locator(".opblock").count() == len([*operations(document)])
        for operation_id in TOUR:
            assert (await execute(page, operation_id)).startswith("2"), operation_id

        shown = await page.locator(".opblock[id$='-post_notification']").inner_text()
        assert "Needs a key with send." in shown
        assert (await stack.get("/v1/users/42"))["id"] == "42"
        assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert await context.storage_state() == {"cookies": [], "origins": []}
        assert await page.evaluate("sessionStorage.length") == 0
        assert complaints == []

    assert (await stack.api.get("/docs/__init__.py")).status_code == 404
