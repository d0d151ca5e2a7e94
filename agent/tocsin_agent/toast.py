"""The life of one toast: what the page's messages mean, whatever draws the window."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from tocsin_agent.outcome import Exit, Outcome
from tocsin_agent.urls import belongs_to

WIDTH = 525
MIN_HEIGHT = 200
MARGIN = 16
LOAD_TIMEOUT = 30.0
LIFETIME = 600.0
TICK = 0.05


@dataclass(frozen=True)
class Page:
    """What bridge.js returns. `area` is the usable screen: left, top, width, height."""

    url: str
    messages: Sequence[object]
    painted: bool
    area: Sequence[int]


class Pane(Protocol):
    def read(self, shown: bool) -> Page | None: ...
    def place(self, x: int, y: int, height: int) -> None: ...
    def show(self) -> None: ...
    def open_in_browser(self, url: str) -> None: ...


class Toast:
    def __init__(self, pane: Pane, server: str, report: Callable[[Outcome], None]) -> None:
        self._pane = pane
        self._server = server
        self._report = report
        self._height = MIN_HEIGHT
        self._ready = False
        self._displayed = False

    def run(self, load_timeout: float = LOAD_TIMEOUT, lifetime: float = LIFETIME) -> None:
        """Reports one outcome, and returns when the window should close."""
        deadline = time.monotonic() + load_timeout
        while time.monotonic() < deadline:
            page = self._pane.read(shown=self._ready)
            if page is not None and page.url != "about:blank":
                if not belongs_to(self._server, page.url):
                    return self._fail(Exit.PAGE_LOAD_FAILED, "The page left the server.")
                if self._ready and page.painted and not self._displayed:
                    self._displayed = True
                    self._report(Outcome(Exit.DISPLAYED, "Displayed."))
                    deadline = time.monotonic() + lifetime
                if not all(self._obey(message, page) for message in page.messages):
                    return None
            time.sleep(TICK)
        return self._fail(Exit.PAGE_LOAD_FAILED, f"Nothing was drawn in {load_timeout:g} s.")

    def _obey(self, message: object, page: Page) -> bool:
        """False if the message closes the window."""
        match message:
            case {"action": "ready"} if not self._ready:
                self._ready = True
                self._place(page)
                self._pane.show()
                self._place(page)  # A window manager may have moved it as it appeared.
            case {"action": "resize", "payload": {"height": int(height) | float(height)}}:
                self._height = round(height)
                self._place(page)
            case {"action": "primary" | "dismiss"} if self._displayed:
                return False
            case {"action": "error", "payload": {"message": str(text)}}:
                self._fail(Exit.HTTP_ERROR, text)
                return False
            case {"action": "error"}:
                self._fail(Exit.HTTP_ERROR, "The page reported an error.")
                return False
            case {"action": "link", "payload": {"url": str(url)}} if self._displayed:
                if url.startswith(("https://", "http://", "mailto:")):
                    self._pane.open_in_browser(url)
        return True

    def _place(self, page: Page) -> None:
        left, top, screen_width, screen_height = page.area
        height = max(MIN_HEIGHT, min(self._height, screen_height - 2 * MARGIN))
        x = left + screen_width - WIDTH - MARGIN
        self._pane.place(x, top + screen_height - height - MARGIN, height)

    def _fail(self, code: Exit, output: str) -> None:
        if not self._displayed:
            self._report(Outcome(code, output))
