"""A body as the elements of a `rich_text` block, in whose text Slack looks for no markup."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from rules.errors import Invalid
from rules.rich.prose import Prose
from rules.rich.tree import Element, Node, parse

Json = dict[str, Any]

MOST_URL = 3000
_MOST_INDENT = 6
_CUT = "…"
# Stands for a <br> while the HTML is read, since each tag costs as much as a paragraph of text.
_BREAK = "\0"
# The most that the JSON around one paragraph takes, with the break before it.
_AROUND_A_PARAGRAPH = 160

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {"p", "pre", "hr", "blockquote", "ul", "ol", "table"}
_STYLES = {"strong": "bold", "th": "bold", "em": "italic", "s": "strike", "code": "code"}
_STYLES |= dict.fromkeys(_HEADINGS, "bold")


@dataclass(frozen=True, slots=True)
class _Run:
    text: str
    styles: frozenset[str] = frozenset()
    url: str = ""

    def as_json(self) -> Json:
        kind = {"type": "link", "url": self.url} if self.url else {"type": "text"}
        style = {"style": dict.fromkeys(sorted(self.styles), True)} if self.styles else {}
        return {**kind, "text": self.text, **style}


@dataclass(frozen=True, slots=True)
class _Place:
    """Slack nests nothing, so each paragraph says where it stands."""

    quoted: bool = False
    lists: int = 0
    is_code: bool = False
    # Of the paragraph that starts a list's item.
    bullet: str | None = None
    number: int = field(default=1, compare=False)


_Paragraph = tuple[_Place, list[_Run]]


def size_of(value: object) -> int:
    """As it is sent, which is never less than Slack counts."""
    return len(json.dumps(value))


def section(text: str, *styles: str) -> Json:
    return {"type": "rich_text_section", "elements": [_Run(text, frozenset(styles)).as_json()]}


def elements_of(prose: Prose, room: int) -> list[Json]:
    """Cut to `room`, as `size_of` counts."""
    try:
        html = prose.html().replace("\0", "").replace("<br>\n", _BREAK)
        paragraphs = list(_paragraphs(parse(html).children, _Place()))
    except Invalid:
        paragraphs = [(_Place(), [_Run(prose.text)])]
    alike = groupby(_fitting(paragraphs, room), key=lambda paragraph: paragraph[0])
    return [_element(list(together)) for _, together in alike]


def _paragraphs(nodes: list[Node], place: _Place) -> Iterator[_Paragraph]:
    for is_block, together in groupby(nodes, lambda n: isinstance(n, Element) and n.tag in _BLOCKS):
        if is_block:
            for node in together:
                assert isinstance(node, Element)
                yield from _block(node, place)
        elif runs := _tidied([run for node in together for run in _runs(node, _Run(""))]):
            yield place, runs


def _block(element: Element, place: _Place) -> Iterator[_Paragraph]:
    match element.tag:
        case "blockquote":
            yield from _paragraphs(element.children, replace(place, quoted=True))
        case "ul" | "ol":
            yield from _items(element, replace(place, lists=place.lists + 1))
        case "pre" if (code := element.shown_text().strip("\n")).strip():
            yield replace(place, is_code=True), [_Run(code)]
        case "hr":
            yield place, [_Run("———")]
        case _ if runs := _tidied(list(_runs(element, _Run("")))):
            yield place, runs


def _items(element: Element, place: _Place) -> Iterator[_Paragraph]:
    start, bullet = element.attributes.get("start", ""), "bullet"
    if element.tag == "ol":
        bullet = "ordered"
    for number, item in enumerate(element.elements, int(start) if start.isdecimal() else 1):
        paragraphs, own = list(_paragraphs(item.children, place)), list[_Run]()
        while paragraphs and paragraphs[0][0] == place:
            own += [_Run("\n"), *paragraphs.pop(0)[1]]
        yield replace(place, bullet=bullet, number=number), own[1:] or [_Run(" ")]
        yield from paragraphs


def _runs(node: Node, like: _Run) -> Iterator[_Run]:
    if isinstance(node, str):
        # In Tocsin's own HTML, each line break that counts is a <br>.
        yield _Run(node.replace("\n", "").replace(_BREAK, "\n"), like.styles, like.url)
    if not isinstance(node, Element):
        return
    tag, url = node.tag, node.attributes.get("href") or node.attributes.get("src") or ""
    if tag in _STYLES:
        like = replace(like, styles=like.styles | {_STYLES[tag]})
    if url.lower().startswith(("https://", "http://", "mailto:", "tel:")) and len(url) <= MOST_URL:
        like = replace(like, url=like.url or url)
    if tag == "img":
        yield replace(like, text=node.attributes.get("alt") or url)
    for child in node.children:
        if tag == "tr" and isinstance(child, Element) and child is not node.elements[0]:
            yield _Run(" | ")
        yield from _runs(child, like)
    if tag in ("br", "tr"):
        yield _Run("\n")


def _tidied(runs: list[_Run]) -> list[_Run]:
    """Slack refuses a text that is empty."""
    runs = [run for run in runs if run.text]
    while runs and runs[-1].text.isspace():
        runs.pop()
    if runs:
        runs[-1] = replace(runs[-1], text=runs[-1].text.rstrip("\n"))
    alike = groupby(runs, lambda run: (run.styles, run.url))
    return [_Run("".join(run.text for run in together), *look) for look, together in alike]


def _fitting(paragraphs: list[_Paragraph], room: int) -> Iterator[_Paragraph]:
    room -= _AROUND_A_PARAGRAPH + size_of(_Run(_CUT).as_json())
    for place, runs in paragraphs:
        room -= _AROUND_A_PARAGRAPH
        for at, run in enumerate(runs):
            if (size := size_of(run.as_json()) + len(", ")) > room:
                yield place, [*runs[:at], *_start_of(run, room), _Run(_CUT)]
                return
            room -= size
        yield place, runs


def _start_of(run: _Run, room: int) -> list[_Run]:
    room -= size_of(replace(run, text="").as_json()) + len(", ")
    text = run.text[: max(room, 0)]
    while text and (size := size_of(text)) > room:
        text = text[: len(text) * room // size]
    return [replace(run, text=text)] if text else []


def _element(paragraphs: list[_Paragraph]) -> Json:
    place = paragraphs[0][0]
    border = {"border": 1} if place.quoted else {}
    if place.bullet:
        return {
            "type": "rich_text_list",
            "style": place.bullet,
            "indent": min(place.lists - 1, _MOST_INDENT),
            **({"offset": place.number - 1} if place.bullet == "ordered" and place.number else {}),
            **border,
            "elements": [_holding("section", runs) for _, runs in paragraphs],
        }
    runs = [run for _, own in paragraphs for run in (_Run("\n\n"), *own)][1:]
    if place.is_code:
        return _holding("preformatted", runs) | border
    return _holding("quote" if place.quoted else "section", runs)


def _holding(kind: str, runs: list[_Run]) -> Json:
    return {"type": f"rich_text_{kind}", "elements": [run.as_json() for run in runs]}
