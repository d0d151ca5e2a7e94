"""The toast's window, drawn by pywebview."""

import json
import os
import sys
import threading
import webbrowser
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from tocsin_agent.outcome import Exit, Outcome
from tocsin_agent.screen import NO_DISPLAY
from tocsin_agent.toast import LOAD_TIMEOUT, MIN_HEIGHT, WIDTH, Page
from tocsin_agent.urls import belongs_to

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
        self._server = server
        self._screen = min(webview.screens, key=lambda screen: abs(screen.x) + abs(screen.y))
        self._window: Any = webview.create_window(
            TITLE,
            url,
            width=WIDTH,
            height=MIN_HEIGHT,
            screen=self._screen,
            resizable=False,
            hidden=True,
            frameless=True,
            easy_drag=False,
            on_top=True,
            text_select=True,
        )
        if webview.renderer == "gtkwebkit2":
            self._window.events.before_show += self._prepare_gtk

    def run(self, drive: Callable[[], None]) -> None:
        """Keep the window until `drive`, on a thread of its own, returns, or the user closes it."""

        def drive_then_close() -> None:
            self._window.events.shown.wait(LOAD_TIMEOUT)
            # pywebview holds scripts back until every image has come; one slow icon would do.
            self._window.events.before_load.set()
            try:
                drive()
            finally:
                self._window.destroy()

        threading.Thread(target=drive_then_close, daemon=True).start()
        self._webview.start(private_mode=True)

    def read(self, shown: bool) -> Page | None:
        answer = self._window.run_js(f"{BRIDGE}({json.dumps(shown)})")
        return Page(**json.loads(answer)) if answer else None

    def place(self, x: int, y: int, height: int) -> None:
        self._window.resize(WIDTH, height)
        self._window.move(x - self._screen.x, y - self._screen.y)

    def show(self) -> None:
        self._window.hidden = False  # Or pywebview hides it again at once, on GTK.
        self._window.show()

    def open_in_browser(self, url: str) -> None:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    def _prepare_gtk(self) -> None:
        from gi.repository import Gdk

        frame = self._window.native
        frame.set_resizable(True)  # Or GTK ignores our own resizing too.
        frame.set_type_hint(Gdk.WindowTypeHint.DIALOG)  # A tiling window manager lets it float.
        frame.set_focus_on_map(False)  # Someone who is typing must not press a button unawares.
        frame.stick()
        viewport = frame.get_child().get_child()
        viewport.get_child().connect("decide-policy", self._stay_on_server)

    def _stay_on_server(self, _view: Any, decision: Any, kind: Any) -> bool:
        if kind.value_nick == "response":
            return False
        if belongs_to(self._server, decision.get_navigation_action().get_request().get_uri()):
            return False
        decision.ignore()
        return True
