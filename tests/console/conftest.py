import pytest

from tests.support.console import Console


@pytest.fixture
async def console(stack):
    """Logged in with an admin key."""
    async with Console(stack.url) as client:
        await client.log_in(stack.key)
        yield client


@pytest.fixture
async def page(stack, browser):
    """It fails the test on a script's error, a breach of the CSP or a request to another site."""
    faults = []
    async with await browser.new_context() as context:
        page = await context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(stack.url) or faults.append(r.url))
        yield page
    assert faults == []
