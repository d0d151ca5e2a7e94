"""What an email says: its subject, HTML, text and list headers, in the reader's language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from html import escape
from typing import NamedTuple

from babel.dates import format_date

from channels.email.frames import frame_of
from channels.email.markup import Link, Markup
from channels.email.sizes import is_clipped
from channels.letters import Watching
from channels.sending import Content
from channels.wording import say, wording_language
from channels.wording.events import Button
from channels.wording.times import moment
from rules.brand import Brand, Layout
from rules.content import Words
from rules.languages import is_right_to_left
from rules.modes import EmailMode
from rules.rich.direction import kept_right_to_left
from rules.rich.links import web_url
from rules.rich.values import tidy

MAX_SUBJECT = 250
MAX_BUTTON = 80
_PREVIEW = 120
_WHITE_SPACE = re.compile(r"[^\S\xa0\u202f\u3000]+")
# Gmail and Apple's servers go by the first, and Exchange by the second.
_NO_AUTOMATIC_ANSWERS = {
    "Auto-Submitted": "auto-generated",
    "X-Auto-Response-Suppress": "OOF, AutoReply",
}


class _Brevity(NamedTuple):
    """The most characters of each entry of a digest."""

    title: int
    body: int
    # A longer one gives way to the page that lists the entries.
    url: int


# The first that keeps a digest below the size at which Gmail hides its end is taken.
_BREVITIES = (
    _Brevity(150, 280, 10_000),
    _Brevity(150, 140, 10_000),
    _Brevity(100, 70, 600),
    _Brevity(60, 0, 200),
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One notification."""

    words: Words
    url: str | None
    confirm_url: str | None = None
    # Those of its buttons that are links.
    buttons: Sequence[Button] = ()
    # What the link to `confirm_url` is called, as `asking` gives it.
    asks: str = "confirm"
    watching: Watching | None = None

    @property
    def mute_url(self) -> str | None:
        return self.watching.mute_url if self.watching else None

    def links(self, style: str | None = None) -> list[Link]:
        return [
            (_one_line(_clean(button.label), MAX_BUTTON), button.url)
            for button in self.buttons
            if button.url and style in (None, button.style)
        ]


@dataclass(frozen=True, slots=True)
class Links:
    preferences: str | None = None
    unsubscribe: str | None = None
    # To the notifications that the email counts and does not show.
    more: str | None = None
    # To all that a digest carries.
    everything: str | None = None


@dataclass(frozen=True, slots=True)
class Look:
    brand: Brand
    layout: Layout | None = None


class _Sheet:
    """One email as it is put together, in HTML and in text side by side."""

    def __init__(self, look: Look, links: Links, language: str, written_in: str, rtl: bool) -> None:
        self._brand, self._links, self._language, self._rtl = look.brand, links, language, rtl
        self.frame = frame_of(look.layout, look.brand, written_in, rtl)
        self.markup = Markup(self.frame)
        self._note = tidy(look.brand.footer_in(written_in)).strip()
        self._pieces: list[str] = []
        self._blocks: list[str] = []

    def add(self, html: str, text: str) -> None:
        self._pieces.append(html)
        self._blocks.append(text)

    def add_the_rest(self, count: int) -> None:
        """Leads to the notifications that are not shown."""
        if count:
            waiting = say(self._language, "email.more_waiting", count=count)
            url = web_url(self._links.more)
            text = f"{waiting}\n{_spelt_out(_links(self._language, view=url))}"
            self.add(self.markup.closing(waiting, url), text.rstrip())

    def content(self, subject: str, preview: str, watching: Watching | None = None) -> Content:
        subject, links = _one_line(subject, MAX_SUBJECT), self._links
        why, mute = (_clean(watching.why), watching.mute_url) if watching else ("", None)
        footer = _links(
            self._language, preferences=links.preferences, mute=mute, unsubscribe=links.unsubscribe
        )
        html = self.markup.page(
            subject=subject,
            preview=preview[:_PREVIEW],
            pieces=self._pieces,
            note=self._note,
            why=why,
            links=footer,
        )
        signature = "\n".join(filter(None, [self._brand.name, self._note, why, _spelt_out(footer)]))
        text = "\n\n".join(filter(None, self._blocks)) + f"\n\n-- \n{signature}\n"
        if self._rtl:
            subject, text = kept_right_to_left(subject), kept_right_to_left(text)
        headers = dict(_NO_AUTOMATIC_ANSWERS)
        if unsubscribe := web_url(links.unsubscribe):
            headers["List-Unsubscribe"] = f"<{unsubscribe}>"
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        return Content(subject, text, html=html, headers=headers)


def single_email(
    entry: Entry,
    links: Links,
    language: str | None,
    look: Look,
    *,
    more: int = 0,
    reminder: bool = False,
    deadline: datetime | None = None,
) -> Content:
    """One notification, which may stand for `more`. `deadline` is in the reader's zone already."""
    language = wording_language(language)
    words = _titled(entry.words, language)
    sheet = _Sheet(look, links, language, words.language or language, words.heading.rtl)
    markup, title, body = sheet.markup, _clean(words.title), _clean(words.body)
    if words.html:
        own_text = f"{title}\n\n{body}" if body else _clean(words.html.text)
        sheet.add(words.html.html(sheet.frame.styles), own_text)
    else:
        sheet.add(markup.title(words.heading.line()), title)
        sheet.add(words.prose.html(sheet.frame.styles), body)
    if deadline:
        request = say(language, f"email.{entry.asks}_by", deadline=moment(deadline, language))
        sheet.add(markup.notice(request), request)
    first = _links(language, **{entry.asks: entry.confirm_url}) + entry.links("primary")
    last = entry.links("secondary")
    label = _one_line(_clean(words.button), MAX_BUTTON) or _label(language, "view")
    view = [(label, url)] if (url := web_url(entry.url)) else []
    # A template's own HTML may have a button of its own.
    has_button = bool(words.html and entry.url in words.html.pieces)
    if actions := first + (view if body or not has_button else []) + last:
        drawn = first + last if has_button else actions
        sheet.add(markup.actions(drawn) if drawn else "", _spelt_out(actions))
    sheet.add_the_rest(more)
    subject = _clean(words.subject) or title
    subject = say(language, "email.reminder", title=subject) if reminder else subject
    preview = body or (_clean(words.html.text) if words.html else "")
    return sheet.content(subject, preview, entry.watching)


def digest_email(
    entries: Sequence[Entry],
    more: int,
    mode: EmailMode,
    key_date: date,
    links: Links,
    language: str | None,
    look: Look,
) -> Content:
    """A daily or weekly digest that lists `entries` and says that `more` are waiting."""
    language = wording_language(language)
    heading = _label(language, mode)
    total = say(language, "email.total", count=len(entries) + more)
    dateline = f"{format_date(key_date, 'long', language)} · {total}"
    subject = say(language, "email.digest_subject", digest=heading, total=total)
    entries = [replace(entry, words=_titled(entry.words, language)) for entry in entries]
    preview = " · ".join(_one_line(_clean(e.words.title), _PREVIEW) for e in entries[:10])
    tries = [(look, brevity) for brevity in _BREVITIES] + [(Look(look.brand), _BREVITIES[-1])]
    for tried, brevity in tries:
        sheet = _Sheet(tried, links, language, language, is_right_to_left(language))
        sheet.add(sheet.markup.title(escape(heading)), f"{heading}\n{dateline}")
        sheet.add(sheet.markup.caption(dateline), "")
        for entry in entries:
            _add_entry(sheet, entry, brevity, links, language)
        sheet.add_the_rest(more)
        content = sheet.content(subject, preview)
        if not is_clipped(content.html, content.text):
            break
    return content


def _add_entry(sheet: _Sheet, entry: Entry, brevity: _Brevity, links: Links, language: str) -> None:
    words, url = entry.words, web_url(entry.url)
    title = _one_line(_clean(words.title), brevity.title)
    body = _excerpt(_clean(words.body), brevity.body) if brevity.body else ""
    if url and len(escape(url)) > brevity.url:
        url = web_url(links.everything)
    actions = _links(language, **{entry.asks: entry.confirm_url})
    others = entry.links() + _links(language, mute=entry.mute_url)
    actions += [link for link in others if len(escape(link[1])) <= brevity.url]
    is_whole = title == words.title and brevity is _BREVITIES[0]
    title_html, rtl = words.heading.line() if is_whole else escape(title), words.heading.rtl
    lines = "\n".join(filter(None, [title, body, url, _spelt_out(actions)]))
    text = "* " + lines.replace("\n", "\n  ")
    html = sheet.markup.item(title_html, url, body, actions, rtl=rtl)
    sheet.add(html, kept_right_to_left(text) if rtl else text)


def trial_email(links: Links, language: str | None, look: Look) -> Content:
    """The test email that an operator sends to see that delivery works."""
    title = say(language, "email.trial_title", brand=look.brand.name)
    words = Words.plain(title, say(language, "email.trial_body"))
    return single_email(Entry(words, url=None), links, language, look)


def _titled(words: Words, language: str) -> Words:
    if _clean(words.title):
        return words
    return replace(words, heading=Words.plain(_label(language, "untitled")).heading)


@cache
def _label(language: str, name: str) -> str:
    return say(language, f"email.{name}")


def _links(language: str, **urls: str | None) -> list[Link]:
    return [(_label(language, name), url) for name in urls if (url := web_url(urls[name]))]


def _spelt_out(links: list[Link]) -> str:
    return "\n".join([f"{label}: {url}" for label, url in links])


def _clean(text: str) -> str:
    return tidy(text).strip()


def _one_line(text: str, limit: int) -> str:
    return _shorten(text if text.isprintable() else _WHITE_SPACE.sub(" ", text), limit)


def _excerpt(body: str, limit: int) -> str:
    lines = [line for line in body.split("\n") if line.strip("> \t`")]
    return _shorten("\n".join(lines[:4]) + ("…" if len(lines) > 4 else ""), limit)


def _shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    # At a word's end if one is near: Japanese has no spaces, and a URL has none either.
    space = text.rfind(" ", limit - 30, limit)
    return text[: space if space > 0 else limit - 1].rstrip() + "…"
