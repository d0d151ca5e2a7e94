"""Each platform's way to place and show the window without taking the keyboard.

Someone who is typing must not press a button unawares. These follow pywebview 6.2's source.
"""

import ctypes
from importlib import import_module
from typing import Any

from tocsin_agent.toast import WIDTH
from tocsin_agent.urls import belongs_to


class Frame:
    """What pywebview does by itself."""

    def __init__(self, window: Any, screen: Any, server: str) -> None:
        self._window, self._screen, self._server = window, screen, server
        window.events.before_show += self.prepare

    def prepare(self) -> None:
        """Runs on the toolkit's thread, once the native window exists."""

    def takes_scripts(self) -> bool:
        return bool(self._window.events.shown.is_set())

    def place(self, x: int, y: int, height: int) -> None:
        self._window.resize(WIDTH, height)
        self._window.move(x - self._screen.x, y - self._screen.y)

    def show(self) -> None:
        self._window.hidden = False  # Or pywebview hides it again at once, on GTK.
        self._window.show()


class GtkFrame(Frame):
    def prepare(self) -> None:
        from gi.repository import Gdk

        frame = self._window.native
        frame.set_resizable(True)  # Or GTK ignores our own resizing too.
        frame.set_type_hint(Gdk.WindowTypeHint.DIALOG)  # A tiling window manager lets it float.
        frame.set_focus_on_map(False)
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


class CocoaFrame(Frame):
    """pywebview asks for a Dock icon as it loads, and activates as it starts and as it shows."""

    # NSApplicationActivationPolicy. Neither has a Dock icon, and the last cannot be activated.
    ACCESSORY, PROHIBITED = 1, 2

    def __init__(self, window: Any, screen: Any, server: str) -> None:
        super().__init__(window, screen, server)
        self._on_main_thread = import_module("PyObjCTools.AppHelper").callAfter
        self._application = import_module("AppKit").NSApplication.sharedApplication()
        self._application.setActivationPolicy_(self.PROHIBITED)

    def place(self, x: int, y: int, height: int) -> None:
        self._window.resize(WIDTH, height)
        # pywebview queues the resize for the main thread, but would move from this one.
        self._on_main_thread(self._window.move, x - self._screen.x, y - self._screen.y)

    def show(self) -> None:
        self._on_main_thread(self._application.setActivationPolicy_, self.ACCESSORY)
        self._on_main_thread(self._window.native.orderFrontRegardless)


class WindowsFrame(Frame):
    """pywebview's `show`, `resize` and `move` each show the window and activate it."""

    SWP_NOZORDER, SWP_NOACTIVATE = 0x4, 0x10
    SW_SHOWNOACTIVATE = 4

    def prepare(self) -> None:
        # pywebview shows even a hidden window for an instant. A disabled one cannot take the focus.
        self._window.native.Enabled = False

    def takes_scripts(self) -> bool:
        # A script that is run before WebView2 has started never returns. Both events come after.
        events = self._window.events
        return bool(events.response_received.is_set() or events.before_load.is_set())

    def place(self, x: int, y: int, height: int) -> None:
        user32, handle = self._system()
        scale = user32.GetDpiForWindow(handle) / 96
        pixels = (round(length * scale) for length in (x, y, WIDTH, height))
        user32.SetWindowPos(handle, None, *pixels, self.SWP_NOZORDER | self.SWP_NOACTIVATE)

    def show(self) -> None:
        user32, handle = self._system()
        self._window.native.Enabled = True
        user32.ShowWindow(handle, self.SW_SHOWNOACTIVATE)

    def _system(self) -> tuple[Any, int]:
        return vars(ctypes)["windll"].user32, self._window.native.Handle.ToInt32()


BY_RENDERER: dict[str | None, type[Frame]] = {
    "gtkwebkit2": GtkFrame,
    "wkwebview": CocoaFrame,
    "edgechromium": WindowsFrame,
}
