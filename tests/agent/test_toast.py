import pytest
from tocsin_agent.outcome import Outcome
from tocsin_agent.toast import Page, Toast

SERVER = "https://example.com"
READY, DISMISS = {"action": "ready"}, {"action": "dismiss"}


class ScriptedPane:
    """Gives one batch of messages at each read."""

    def __init__(self, *batches, draws=True, url=f"{SERVER}/page"):
        self.batches, self.draws, self.url = list(batches), draws, url
        self.visible = False
        self.places, self.opened = [], []

    def read(self, shown):
        messages = self.batches.pop(0) if self.batches else []
        return Page(self.url, messages, self.visible and self.draws, (0, 30, 1000, 700))

    def place(self, x, y, height):
        self.places.append((x, y, height))

    def show(self):
        self.visible = True

    def open_in_browser(self, url):
        self.opened.append(url)


def outcomes(pane, load_timeout=30, lifetime=30):
    reported = []
    Toast(pane, SERVER, reported.append).run(load_timeout, lifetime)
    return reported


@pytest.mark.parametrize("closing", ["primary", "dismiss", "error"])
def test_a_displayed_toast_reports_once_and_closes_when_the_page_says(closing):
    pane = ScriptedPane([READY], [], [{"action": closing}], ["never read"])
    assert outcomes(pane) == [Outcome(0, "Displayed.")]
    assert pane.batches == [["never read"]]


def test_an_ignored_toast_closes_by_itself():
    assert outcomes(ScriptedPane([READY]), lifetime=0.1) == [Outcome(0, "Displayed.")]


def test_a_page_that_is_never_ready_is_never_shown():
    pane = ScriptedPane([DISMISS, None, "ready", {"action": "resize", "payload": {"height": "1"}}])
    assert outcomes(pane, load_timeout=0.1) == [Outcome(30, "Nothing was drawn in 0.1 s.")]
    assert not pane.visible


def test_a_window_that_is_never_drawn_is_not_displayed():
    (outcome,) = outcomes(ScriptedPane([READY], draws=False), load_timeout=0.15)
    assert outcome.exit_code == 30


def test_a_page_cannot_close_itself_before_it_is_shown():
    assert outcomes(ScriptedPane([DISMISS, READY], [DISMISS])) == [Outcome(0, "Displayed.")]


def test_an_error_before_display_is_exit_31():
    pane = ScriptedPane([{"action": "error", "payload": {"message": "No view."}}, READY])
    assert outcomes(pane) == [Outcome(31, "No view.")]
    assert not pane.visible


def test_a_page_from_elsewhere_is_not_shown():
    pane = ScriptedPane([READY], url="https://other.invalid/page")
    assert outcomes(pane) == [Outcome(30, "The page left the server.")]
    assert not pane.visible


def test_the_height_follows_the_page_within_the_usable_screen():
    resizes = [{"action": "resize", "payload": {"height": h}} for h in (10, 300.4, 5000)]
    pane = ScriptedPane([READY], [*resizes, DISMISS])
    outcomes(pane)
    assert pane.places[-3:] == [(459, 514, 200), (459, 414, 300), (459, 46, 668)]


def test_only_web_and_mail_links_open_outside():
    urls = ["https://other.invalid/help", "mailto:it@example.com", "file:///notes.txt"]
    links = [{"action": "link", "payload": {"url": url}} for url in urls]
    pane = ScriptedPane([READY], [*links, DISMISS])
    outcomes(pane)
    assert pane.opened == urls[:2]
