"""HTML with marks in it, read once, into which each recipient's values are then put."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from html.parser import HTMLParser

from rules.errors import Invalid
from rules.rich.direction import direction_of, needs_isolating
from rules.rich.links import destination, is_one_address, web_url
from rules.rich.values import MARK, Address, Rich, Value, has_marks, tidy

# Libraries that are written in Rust recurse, and a stack overflow there ends the process.
MAX_DEPTH = 200

_VOID = {
    "area",
    "base",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "wbr",
}
_HOLDS_BLOCKS = {"", "div", "td", "th", "li", "blockquote", "section", "article", "body"}
_HOLDS_NO_MARKUP = {"title", "textarea", "option"}
_ADDRESS_ATTRIBUTES = {"href", "src", "background", "poster"}
_TEXT_ATTRIBUTE = re.compile(r"alt|title|class|id|lang|width|height|(aria|data)-.+|.*color")
_UNFIT_FOR_CSS = re.compile(r"[^\w#%., -]")
_START_TAG = re.compile(r'<([a-z][a-z0-9]*)((?: dir="auto")?)(?: style="([^"]*)")?')
_SOLE_VALUE = re.compile(rf'<p((?: style="[^"]*")?>({MARK.pattern})</p>)')
_ONE_PARAGRAPH = re.compile(r'<p dir="auto">((?:(?!</p>).)*)</p>', re.DOTALL)
_LOOSE_ENDS = re.compile(r"<p\b[^>]*>(?:\s|<br>)*+</p>|(<p\b[^>]*>)(?:\s|<br>)++|<br>\s*+(?=</p>)")


@dataclass(frozen=True, eq=False)
class Styles:
    """How one layout dresses rich text."""

    # The inline CSS of each tag.
    by_tag: Mapping[str, str]
    # Gives a template's own HTML the layout's CSS.
    inline: Callable[[str], str] = str


UNSTYLED = Styles({})
Slot = Callable[[Sequence[Value]], str]


@lru_cache(maxsize=256)
def styled(html: str, styles: Styles) -> str:
    """Only for HTML that Tocsin made, in which every `<` starts a tag."""

    def dress(found: re.Match[str]) -> str:
        tag, direction, own = found.groups("")
        # Code in a block has the block's look.
        in_block = tag == "code" and found.string.endswith("<pre>", 0, found.start())
        css = ";".join(filter(None, ["" if in_block else styles.by_tag.get(tag), own]))
        return f'<{tag}{direction} style="{css}"' if css else found[0]

    return _START_TAG.sub(dress, html) if styles.by_tag else html


def inline_text(value: str, rtl: bool) -> str:
    if not rtl and value.isascii() and value.isprintable():
        return escape(value)
    html = escape(tidy(value)).replace("\n", "<br>\n")
    return f'<span dir="auto">{html}</span>' if html and needs_isolating(value, rtl) else html


def check_depth(html: str) -> None:
    Mould(MARK.sub("", html), UNSTYLED, rtl=False)


class Mould(HTMLParser):
    def __init__(self, html: str, styles: Styles, *, rtl: bool) -> None:
        """Raises Invalid for a mark in a place where no value could be kept text."""
        super().__init__()
        self._styles, self._rtl = styles, rtl
        self._parts: list[str | Slot] = [""]
        # Each element that is open, with its start tag.
        self._open: list[tuple[str, str]] = [("", "")]
        # A paragraph that is one value runs the way that the value does.
        self.feed(_SOLE_VALUE.sub(r'<p dir="\2"\1', html))
        self.close()

    def filled(self, values: Sequence[Value]) -> str:
        html = "".join([part if isinstance(part, str) else part(values) for part in self._parts])
        if any(not value or type(value) is Rich for value in values):
            return _LOOSE_ENDS.sub(r"\1", html)
        return html

    def _add(self, part: str | Slot) -> None:
        if isinstance(part, str) and isinstance(self._parts[-1], str):
            self._parts[-1] += part
        else:
            self._parts.append(part)

    def _add_text(self, text: str, slot_for: Callable[[int], Slot]) -> None:
        for place, part in enumerate(MARK.split(text)):
            self._add(slot_for(int(part)) if place % 2 else part)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        written = self.get_starttag_text() or ""
        if has_marks(tag) or any(has_marks(name) for name, _ in attrs):
            raise Invalid(
                "a value cannot be a tag or an attribute: put it in an attribute's quotes"
            )
        if has_marks(written) or (tag in ("a", "img") and not written.isascii()):
            self._add(f"<{tag}")
            for name, value in attrs:
                self._add(_attribute(name, value or "", self._rtl))
            self._add(">")
        else:
            self._add(written)
        if tag not in _VOID:
            self._open.append((tag, f"<{tag}>" if has_marks(written) else written))
        if len(self._open) > MAX_DEPTH:
            raise Invalid(f"its elements are nested more than {MAX_DEPTH} deep")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _VOID:
            self._open.pop()

    def handle_endtag(self, tag: str) -> None:
        self._add(f"</{MARK.sub('', tag)}>")
        if any(name == tag for name, _ in self._open):
            while self._open.pop()[0] != tag:
                pass

    def handle_data(self, data: str) -> None:
        parent = self._open[-1][0]
        if parent == "script" and has_marks(data):
            raise Invalid("a value cannot go in a script")
        if parent == "style":
            return self._add_text(data, lambda n: lambda values: _UNFIT_FOR_CSS.sub("", values[n]))
        if parent == "script":
            return self._add(data)
        slot_for = _escaped if parent in _HOLDS_NO_MARKUP else self._text_slot
        return self._add_text(escape(data, quote=False), slot_for)

    def handle_comment(self, data: str) -> None:
        """Outlook reads markup in comments."""
        self._add_text(f"<!--{data}-->", _escaped)

    def handle_decl(self, decl: str) -> None:
        self._add(f"<!{MARK.sub('', decl)}>")

    def unknown_decl(self, data: str) -> None:
        self._add(f"<![{MARK.sub('', data)}]>")

    def _text_slot(self, number: int) -> Slot:
        (parent, start_tag), styles, rtl = self._open[-1], self._styles, self._rtl
        may_link = not any(name in ("a", "code", "pre") for name, _ in self._open)
        keeps_lines = any(name == "pre" for name, _ in self._open)
        link = styled("<a>", styles).removesuffix(">")

        def fill(values: Sequence[Value]) -> str:
            value = values[number]
            if keeps_lines:
                return escape(tidy(value))
            if may_link and isinstance(value, Address) and is_one_address(value):
                return f'{link} href="{escape(web_url(value) or "")}">{inline_text(value, rtl)}</a>'
            if not (may_link and isinstance(value, Rich)):
                return inline_text(value, rtl)
            if words := _ONE_PARAGRAPH.fullmatch(value.html):
                html = styled(words[1], styles)
                return f'<span dir="auto">{html}</span>' if needs_isolating(value, rtl) else html
            if parent == "p":
                return f"</p>{styled(value.html, styles)}{start_tag}"
            return (
                styled(value.html, styles) if parent in _HOLDS_BLOCKS else inline_text(value, rtl)
            )

        return fill


def _escaped(number: int) -> Slot:
    return lambda values: escape(tidy(values[number]))


def _attribute(name: str, text: str, rtl: bool) -> str | Slot:
    split = MARK.split(text)

    def parts(values: Sequence[Value]) -> list[str]:
        return [values[int(part)] if place % 2 else part for place, part in enumerate(split)]

    def as_address(values: Sequence[Value]) -> str:
        url = destination(parts(values))
        return f' {name}="{escape(url)}"' if url else ""

    def as_css(values: Sequence[Value]) -> str:
        safe = (_UNFIT_FOR_CSS.sub("", p) if isinstance(p, Value) else p for p in parts(values))
        return f' style="{escape("".join(safe))}"'

    def as_direction(values: Sequence[Value]) -> str:
        text = "".join(parts(values))
        direction = text if text in ("ltr", "rtl") else direction_of(text)
        return f' dir="{direction}"' if direction == ("ltr" if rtl else "rtl") else ""

    if not has_marks(text):
        return f' {name}="{escape(web_url(text) or text if name in _ADDRESS_ATTRIBUTES else text)}"'
    if name in _ADDRESS_ATTRIBUTES:
        return as_address
    if name == "dir":
        return as_direction
    if name == "style":
        return as_css
    if not _TEXT_ATTRIBUTE.fullmatch(name):
        raise Invalid(f"a value cannot go in the attribute {name}")
    return lambda values: f' {name}="{escape(tidy("".join(parts(values))))}"'
