"""A type's words with no stack, and what a piece of HTML holds."""

from datetime import UTC, datetime
from html.parser import HTMLParser
from types import SimpleNamespace
from uuid import uuid4

from rules.content import SampleReader, words_for
from rules.events import Event
from rules.types import TypeSpec

DEFAULTS = SimpleNamespace(default_language="en", language_zones={})


def an_event(template, data=None, *, language="en", url=None, **spec):
    spec = TypeSpec(templates={language: {"title": "Title"} | template}, **spec)
    return Event(uuid4(), "t", spec, data or {}, url, None, None, datetime.now(UTC), None)


def words_of(template, data=None, *, reader=None, channel="email", **event):
    reader = reader or SampleReader(event.get("language", "en"))
    return words_for(an_event(template, data, **event), reader, DEFAULTS, channel)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    @property
    def links(self):
        return [given["href"] for tag, given in self.elements if tag == "a" and "href" in given]

    @property
    def shape(self):
        """Its elements, without those that only break a line or set a direction."""
        named = ((tag, sorted(given.keys() - {"dir"})) for tag, given in self.elements)
        return [element for element in named if element not in (("br", []), ("span", []))]

    def style_of(self, tag):
        """Of the last such element, without spaces."""
        return [given for name, given in self.elements if name == tag][-1]["style"].replace(" ", "")
