"""The window on macOS and Windows, against a stand-in for what pywebview 6.2's source does."""

import ctypes
import sys
import threading
from types import SimpleNamespace as Fake

import pytest
from tocsin_agent.pane import WebViewPane


class Event(threading.Event):
    handler = None

    def __iadd__(self, handler):
        self.handler = handler
        return self


class Desktop:
    """It is pywebview's module and window, and the system beneath them."""

    def __init__(self, renderer):
        self.renderer, self.settings, self.screens = renderer, {}, [Fake(x=0, y=0)]
        names = ("before_show", "shown", "before_load", "response_received")
        self.events = Fake(**{name: Event() for name in names})
        self.native = Fake(Enabled=True, Handle=Fake(ToInt32=lambda: 7))
        self.native.orderFrontRegardless = lambda: setattr(self, "visible", True)
        self.visible = self.has_keyboard = self.engine_started = False
        self.policy, self.bounds = 0, None

    def create_window(self, *_, **__):
        return self

    def launch(self):
        if prepare := self.events.before_show.handler:
            prepare()
        self.has_keyboard = self.policy != 2 if self.is_mac else self.native.Enabled
        self.events.shown.set()

    @property
    def is_mac(self):
        return self.renderer == "wkwebview"

    def run_js(self, _script):
        assert self.events.before_load.is_set(), "it would wait for every image"
        assert self.engine_started, "it would never return"
        return '{"url": "page", "messages": [], "painted": false, "area": []}'

    def show(self):
        self.visible = self.has_keyboard = True

    def resize(self, *_):
        if not self.is_mac:
            self.show()

    move = resize

    def setActivationPolicy_(self, policy):
        self.policy = policy

    def GetDpiForWindow(self, _handle):
        return 192

    def SetWindowPos(self, _handle, _after, *rest):
        *self.bounds, flags = rest
        self.has_keyboard |= not flags & 0x10

    def ShowWindow(self, _handle, how):
        self.visible = True
        self.has_keyboard |= how not in (4, 8)


@pytest.fixture
def open_on(monkeypatch):
    def open_on(renderer):
        desktop = Desktop(renderer)
        for name, module in {
            "webview": desktop,
            "AppKit": Fake(NSApplication=Fake(sharedApplication=lambda: desktop)),
            "PyObjCTools.AppHelper": Fake(callAfter=lambda call, *given: call(*given)),
        }.items():
            monkeypatch.setitem(sys.modules, name, module)
        monkeypatch.setattr(ctypes, "windll", Fake(user32=desktop), raising=False)
        pane = WebViewPane("https://example.com", "https://example.com/page")
        desktop.launch()
        return pane, desktop

    return open_on


def test_no_script_runs_before_webview2_has_started(open_on):
    pane, desktop = open_on("edgechromium")
    assert pane.read(shown=False) is None
    desktop.engine_started = True
    desktop.events.response_received.set()
    assert pane.read(shown=False).url == "page"


@pytest.mark.parametrize("renderer", ["edgechromium", "wkwebview"])
def test_it_appears_only_when_shown_and_never_takes_the_keyboard(open_on, renderer):
    pane, desktop = open_on(renderer)
    pane.place(10, 20, 300)
    assert not desktop.visible
    pane.show()
    assert (desktop.visible, desktop.native.Enabled, desktop.has_keyboard) == (True, True, False)
    if desktop.is_mac:
        assert desktop.policy == 1, "only an accessory has a window and no Dock icon"
    else:
        assert desktop.bounds == [20, 40, 1050, 600]
