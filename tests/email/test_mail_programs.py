"""The built-in layout, with all that Tocsin puts in it, against the data of Can I email."""

import json
import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from channels.email.compose import Entry, Links, Look, digest_email, single_email
from rules.brand import Brand
from rules.modes import EmailMode
from tests.support.words import Page, words_of

SUPPORT = json.loads((Path(__file__).parent / "caniemail/support.json").read_text())["features"]

# Some program lacks each of these. docs/brand.md says the same to users.
DEGRADES = {
    "css-at-media-prefers-color-scheme": "The email stays light, or the program darkens it.",
    "html-meta-color-scheme": "The same.",
    "css-pseudo-class-has": "A wide table runs past the card, and does not scroll in it.",
    "css-overflow": "The same. It is set only under :has, since Android could not scroll it.",
    "css-border-radius": "Corners are square in Outlook for Windows.",
    "css-padding": "Outlook for Windows pads only cells, so the button has one. Code is tighter.",
    "css-border": "Outlook for Windows may lose the rule between a digest's entries.",
    "css-display-inline-block": "Links stay in their line, in Outlook for Windows.",
    "css-max-width": "Outlook for Windows gets a table of a fixed width.",
    "css-max-height": "The logo has a height attribute too.",
    "css-height": "The same.",
    "css-table-layout": "A very long word widens the email in Outlook for Windows.",
    "css-word-wrap": "The same.",
    "css-word-break": "It only undoes what a layout sets, as MJML does.",
    "css-white-space": "A long line of code widens the email.",
    "css-text-align-start": "`left` or `right` comes before it.",
    "css-text-decoration": "A digest's titles are underlined.",
    "html-strike": "Struck text is plain in Gmail's apps, for an account that is not Google's.",
    "html-style": "It holds only the dark look and the scrolling. All else is inline.",
    "html-body": "The outer table repeats its colour.",
    "html-doctype": "Nothing depends on the browser's mode.",
}
# Supported in part. Each has the values that some program fails at, which the emails must avoid.
PARTLY = {
    "css-background": r"url|gradient|[,/]",
    "css-font-size": r"rem",
    "css-font-weight": r"\d(?!0|$)",
    "css-line-height": r"px|em",
    "css-margin": r"-|auto",
    "css-text-align": r"end",
    "css-width": r".",
    "css-important": r"[A-Z]",
    "css-display-none": r"img|table",
    "html-dir": r"^a ",
    "html-height": r"%",
    "html-width": r"^img ",
    "html-lang": r"^td ",
    "html-role": r"^(?!table )",
    "html-lists": r"reversed|value",
}
# Can I email has no page for these. The last is Outlook's own, and others ignore it.
BASICS = {
    *(f"html-{name}" for name in ["html", "head", "title", "meta", "a", "br", "em"]),
    *(f"html-{name}" for name in ["href", "src", "alt", "class", "start", "bgcolor"]),
    *("html-charset", "html-name", "html-content", "css-color", "css-mso-hide"),
}
# Where one page covers several names.
PAGES = {
    r"html-h[1-6]": "html-h1-h6",
    r"html-(ul|ol|li)": "html-lists",
    r"html-(thead|tbody|tr|th|td)": "html-table",
    r"html-s": "html-strike",
    r"css-(margin|padding|border)-(top|right|bottom|left|color)": r"css-\1",
    r"css-font-family": "css-font",
}

MARKDOWN = """\
# 1\n## 2\n### 3\n#### 4\n##### 5\n###### 6
**a** *b* ~~c~~ `d` [e](https://example.org) ![f](https://example.org/f.png)
שלום

> quote

- one

2. two

---
```
code
```
| a | b | c |
| :- | :-: | -: |
| 1 | 2 | 3 |
"""


def every_kind_of_email():
    url = "https://example.org/1"
    links = Links(url, url, url, url)
    template = {"title": "{{ who }}", "body": MARKDOWN + "\n{{ text | markdown }}"}
    data = {"who": "שלום", "text": MARKDOWN}
    entries = {
        language: Entry(words_of(template, data, format="markdown", language=language), url, url)
        for language in ("en", "he")
    }
    for logo in (None, url):
        look = Look(Brand("Acme", logo, footers=(("en", f"1 Road\n{url}"),)))
        for language, entry in entries.items():
            yield single_email(entry, links, language, look, more=2, deadline=datetime.now(UTC))
            both = list(entries.values())
            yield digest_email(both, 2, EmailMode.DAILY, date(2026, 10, 5), links, language, look)


def uses(html):
    """Each feature, by the name of its page, with the value that it has there."""
    if html.startswith("<!doctype"):
        yield "html-doctype", ""
    for tag, given in Page(re.sub(r"<!--\[if mso\]>|<!\[endif\]-->", "", html)).elements:
        yield f"html-{tag}", " ".join(given)
        if given.get("name") == "color-scheme":
            yield "html-meta-color-scheme", ""
        yield from declared(given.pop("style", ""), tag)
        yield from ((f"html-{name}", f"{tag} {value}") for name, value in given.items())
    for sheet in re.findall(r"<style.*?>(.*?)</style>", html, re.DOTALL):
        for rule, rest in re.findall(r"@([\w-]+)([^{;]*)", sheet):
            conditions = re.findall(r"\(([\w-]+)", rest)
            yield from ((f"css-at-{rule}-{name}", "") for name in conditions)
            if not conditions:
                yield f"css-at-{rule}", ""
        for selector, block in re.findall(r"([^{}]*)\{([^{}]*)\}", sheet):
            yield from ((f"css-pseudo-class-{n}", "") for n in re.findall(r":([\w-]+)", selector))
            yield from declared(block, selector)


def declared(css, element):
    for name, value in re.findall(r"([\w-]+)\s*:\s*([^;]+)", css):
        value, _, important = map(str.strip, value.partition("!"))
        if important:
            yield "css-important", important
        if name == "display" or (name, value) == ("text-align", "start"):
            yield f"css-{name}-{value}", element
        elif not (name == "width" and element == "table"):
            yield f"css-{name}", value
        for function in re.findall(r"([\w-]+)\(", value):
            yield f"css-{function}", value
        for unit in re.findall(r"(?<![#\w])[\d.]+([a-z]+)", value):
            yield f"css-unit-{unit}", value


def page_of(name):
    for pattern, page in PAGES.items():
        if found := re.fullmatch(pattern, name):
            return found.expand(page)
    return name


def not_everywhere(html):
    """What some program lacks, or may lack for all that is known."""
    found = set()
    for name, value in uses(html):
        page = page_of(name)
        support = set(SUPPORT.get(page, "u"))
        if page in PARTLY and support <= {"y", "a"} and not re.search(PARTLY[page], value):
            continue
        if support != {"y"} and page not in BASICS:
            found.add(page)
    return found


def test_all_that_the_emails_use_is_supported_or_degrades_harmlessly():
    found = set().union(*(not_everywhere(email.html) for email in every_kind_of_email()))
    assert found == DEGRADES.keys()


@pytest.mark.parametrize(
    ("html", "feature"),
    [
        ('<div style="display:flex">', "css-display-flex"),
        ('<div style="color:var(--ink)">', "css-var"),
        ('<div style="margin:0 auto">', "css-margin"),
        ('<div style="font:1rem serif">', "css-unit-rem"),
        ('<div style="width:50%">', "css-width"),
        ("<style>@media (prefers-color-scheme:dark){p{gap:0}}</style>", "css-gap"),
        ("<style>@font-face{font-family:a}</style>", "css-at-font-face"),
        ("<style>a:hover{color:red}</style>", "css-pseudo-class-hover"),
        ("<!--[if mso]><svg><![endif]-->", "html-svg"),
        ('<img srcset="a.png 2x">', "html-srcset"),
    ],
)
def test_what_some_program_lacks_is_found(html, feature):
    assert not_everywhere(html) - DEGRADES.keys() == {feature}
