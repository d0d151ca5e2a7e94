"""A real browser, started once for each test process."""

import shutil

import pytest

from tests.support.waiting import PATIENCE

PROGRAMS = ["chromium", "chromium-browser", "google-chrome"]
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
async def browser():
    from playwright.async_api import async_playwright, expect  # Slow, and few tests need it.

    expect.set_options(timeout=PATIENCE * 1000)
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)
        yield chromium
        await chromium.close()
