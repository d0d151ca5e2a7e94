"""The toast's window, drawn by pywebview."""

import json
import os
import sys
import threading
import webbrowser
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from tocsin_agent.frames import BY_RENDERER, Frame
from tocsin_agent.outcome import Exit, Outcome
from tocsin_agent.screen import NO_DISPLAY
from tocsin_agent.toast import LOAD_TIMEOUT, MIN_HEIGHT, WIDTH, Page

TITLE = "Tocsin"
BRIDGE = files("tocsin_agent").joinpath("bridge.js").read_text()
REMEDIES = {
    "linux": "Install python3-gi and gir1.2-webkit2-4.1 (Debian's names), then install "
    "tocsin-agent in an environment made by `/usr/bin/python3 -m venv --system-site-packages`.",
    "win32": "Install Microsoft's WebView2 Runtime, then install tocsin-agent again.",
}
NO_WEB_VIEW = Outcome(
    Exit.NO_WEB_VIEW,
    f"No web view is installed. {REMEDIES.get(sys.platform, 'Install tocsin-agent again.')}",
)


def obstacle() -> Outcome | None:
    """Load the platform's web view, or say why it cannot be used."""
    if os.environ.get("DISPLAY"):
        # Wayland lets no window choose its place or stay on top; XWayland does.
        os.environ["GDK_BACKEND"] = "x11"
    try:
        import webview
    except ImportError:
        return NO_WEB_VIEW
    try:
        if not webview.screens:
            return NO_DISPLAY
    except webview.WebViewException:
        return NO_WEB_VIEW
    except AttributeError:  # How pywebview fails when GTK cannot open the display.
        return NO_DISPLAY
    # Without WebView2, pywebview falls back on Internet Explorer, which cannot run the page.
    return NO_WEB_VIEW if webview.renderer == "mshtml" else None


class WebViewPane:
    def __init__(self, server: str, url: str) -> None:
        import webview

        webview.settings["ALLOW_FILE_URLS"] = False
        webview.settings["OPEN_EXTERNAL_LINKS_IN_BROWSER"] = False
        self._webview = webview
        screen = min(webview.screens, key=lambda each: abs(each.x) + abs(each.y))
        self._window: Any = webview.create_window(
            TITLE,
            url,
            width=WIDTH,
            height=MIN_HEIGHT,
            screen=screen,
            resizable=False,
            hidden=True,
            frameless=True,
            easy_drag=False,
            on_top=True,
            text_select=True,
        )
        self._frame = BY_RENDERER.get(webview.renderer, Frame)(self._window, screen, server)

    def run(self, drive: Callable[[], None]) -> None:
        """Keep the window until `drive`, on a thread of its own, returns, or the user closes it."""

        def drive_then_close() -> None:
            self._window.events.shown.wait(LOAD_TIMEOUT)
            try:
                drive()
            finally:
                self._window.destroy()

        threading.Thread(target=drive_then_close, daemon=True).start()
        self._webview.start(private_mode=True)

    def read(self, shown: bool) -> Page | None:
        if not self._frame.takes_scripts():
            return None
        # pywebview holds scripts back until every image has come; one slow icon would do.
        self._window.events.before_load.set()
        answer = self._window.run_js(f"{BRIDGE}({json.dumps(shown)})")
        return Page(**json.loads(answer)) if answer else None

    def place(self, x: int, y: int, height: int) -> None:
        self._frame.place(x, y, height)

    def show(self) -> None:
        self._frame.show()

    def open_in_browser(self, url: str) -> None:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
