"""HTML as a tree that remembers how it was written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from rules.errors import Invalid

# The walks recurse, and so do libraries in Rust, where a stack overflow ends the process.
MAX_DEPTH = 90

UNSEEN = frozenset(["head", "style", "script", "title", "template"])
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
# A start tag ends these, whose own end tags may be left out.
_ENDS = {
    "p": {"p"},
    "li": {"p", "li"},
    "tr": {"p", "td", "th", "tr"},
    **{tag: {"p", "td", "th"} for tag in ("td", "th")},
    **{tag: {"dt", "dd"} for tag in ("dt", "dd")},
}


@dataclass
class Comment:
    text: str


@dataclass
class StrayEnd:
    tag: str


@dataclass
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    # Its start tag.
    written: str = ""
    children: list["Node"] = field(default_factory=list)
    is_void: bool = False
    has_end_tag: bool = False

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def descendants(self) -> Iterator["Element"]:
        for element in self.elements:
            yield element
            yield from element.descendants()

    def shown_text(self) -> str:
        """Without attributes, comments and what is in the head."""
        return "".join(
            child if isinstance(child, str) else child.shown_text()
            for child in self.children
            if isinstance(child, str) or (isinstance(child, Element) and child.tag not in UNSEEN)
        )


Node = Element | Comment | StrayEnd | str


def parse(html: str) -> Element:
    """Raises Invalid for what is nested too deep, or cannot be read."""
    reader = _Reader()
    try:
        reader.feed(html)
        reader.close()
    except AssertionError:
        raise Invalid("it has a <![…]> that cannot be read: write <!--[if mso]>") from None
    return reader.open[0]


def as_fragment(element: Element) -> str:
    """Balanced, and without a document's own elements, so that it can stand inside another."""
    parts = []
    for child in element.children:
        if isinstance(child, str):
            parts.append(
                child if element.tag in ("style", "script") else escape(child, quote=False)
            )
        elif isinstance(child, Comment):
            parts.append(f"<!--{child.text}-->")
        elif isinstance(child, StrayEnd) or child.tag in ("title", "meta", "base"):
            continue
        elif child.tag in ("html", "head", "body"):
            parts.append(as_fragment(child))
        else:
            parts += [child.written, as_fragment(child), "" if child.is_void else f"</{child.tag}>"]
    return "".join(parts)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self.open[-1].tag in _ENDS.get(tag, ()):
            self.open.pop()
        if not (element := self._add(tag, attrs, is_void=tag in _VOID)).is_void:
            self.open.append(element)
        if len(self.open) > MAX_DEPTH:
            raise Invalid(f"its elements are nested more than {MAX_DEPTH} deep")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(tag, attrs, is_void=True)

    def handle_endtag(self, tag: str) -> None:
        if not any(element.tag == tag for element in self.open):
            return self.open[-1].children.append(StrayEnd(tag))
        while (element := self.open.pop()).tag != tag:
            pass
        element.has_end_tag = True
        return None

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)

    def handle_comment(self, data: str) -> None:
        self.open[-1].children.append(Comment(data))

    def _add(self, tag: str, attrs: list[tuple[str, str | None]], *, is_void: bool) -> Element:
        given = {name: value or "" for name, value in attrs}
        element = Element(tag, given, self.get_starttag_text() or "", is_void=is_void)
        self.open[-1].children.append(element)
        return element
