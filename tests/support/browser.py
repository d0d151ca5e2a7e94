"""A real browser, started once for each test process."""

import shutil

import pytest

from tests.support.waiting import PATIENCE

# The first has no windows of its own to draw, and costs far less.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
UNUSED_FEATURES = [
    # Each window would load its address bar's popups, which cost more than most of our pages.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # Chromium reads one list only, so this one repeats what Playwright turns off.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
]
QUIET_FLAGS = [
    f"--disable-features={','.join(UNUSED_FEATURES)}",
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
