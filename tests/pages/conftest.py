import pytest


@pytest.fixture
async def page(browser):
    """With JavaScript off, as none of these pages may need it."""
    async with await browser.new_context(java_script_enabled=False) as context:
        yield await context.new_page()
