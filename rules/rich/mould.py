"""HTML with marks in it, read once, into which each recipient's values are then put."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from html import escape

from rules.errors import Invalid
from rules.rich.attributes import Slot, attribute, css
from rules.rich.direction import joined_in, needs_isolating
from rules.rich.links import destination, is_one_address
from rules.rich.tree import Comment, Element, StrayEnd, parse
from rules.rich.values import MARK, Address, Rich, Value, filled, has_marks, tidy

_HOLDS_BLOCKS = {"", "div", "td", "th", "li", "blockquote", "section", "article", "body"}
_HOLDS_NO_MARKUP = {"title", "textarea", "option"}
_FOR_OUTLOOK = re.compile(r"(\[if [^\]]*\]>)(.*)(<!\[endif\])", re.DOTALL)
# A value, and all that would go on with it if it were an address, up to a sentence's end.
_MAYBE_ADDRESS = re.compile(
    rf"""{MARK.pattern}(?:(?=[/?#]|{MARK.pattern})[^\s<>"]*?(?=[.,;:!?)\]'"]*(?:[\s<>"]|$)))?"""
)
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


class Mould:
    def __init__(self, html: str, styles: Styles, *, rtl: bool) -> None:
        """Raises Invalid for a mark in a place where no value could be kept text."""
        self._styles, self._rtl = styles, rtl
        self._parts: list[str | Slot] = [""]
        # A paragraph that is one value runs the way that the value does.
        self._add_children([parse(_SOLE_VALUE.sub(r'<p dir="\2"\1', html))])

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

    def _add_children(self, within: list[Element]) -> None:
        for child in within[-1].children:
            if isinstance(child, str):
                self._add_text(child, within)
            elif isinstance(child, Comment):
                self._add_comment(child.text)
            elif isinstance(child, StrayEnd):
                self._add(f"</{MARK.sub('', child.tag)}>")
            else:
                self._add_start_tag(child)
                self._add_children([*within, child])
                self._add(f"</{child.tag}>" if child.has_end_tag else "")

    def _add_start_tag(self, element: Element) -> None:
        tag, written = element.tag, element.written
        if has_marks(tag):
            raise Invalid("a value cannot be a tag or an attribute")
        if written.isascii() or not (has_marks(written) or tag in ("a", "img")):
            return self._add(written)
        self._add(f"<{tag}")
        for name, value in element.attributes.items():
            self._add(attribute(name, value, rtl=self._rtl))
        return self._add(" />" if element.is_void and written.endswith("/>") else ">")

    def _add_comment(self, text: str) -> None:
        if has_marks(text) and (found := _FOR_OUTLOOK.fullmatch(text)):
            self._add(f"<!--{MARK.sub('', found[1])}")
            self._add_children([parse(found[2])])
            self._add(f"{found[3]}-->")
        else:
            self._add(f"<!--{MARK.sub('', text)}-->")

    def _add_text(self, text: str, within: list[Element]) -> None:
        parent, tags = within[-1].tag, {element.tag for element in within}
        if parent == "script" and has_marks(text):
            raise Invalid("a value cannot go in a script")
        if parent in ("script", "style"):
            return self._add(partial(css, text) if has_marks(text) else text)
        if parent in _HOLDS_NO_MARKUP or "pre" in tags:
            return self._add(lambda values: escape(tidy("".join(filled(text, values)))))
        done, joined = 0, joined_in(text)
        for found in (MARK if tags & {"a", "code"} else _MAYBE_ADDRESS).finditer(text):
            self._add(escape(text[done : found.start()], quote=False))
            self._add(self._slot(found[0], joined, None if tags & {"a", "code"} else within[-1]))
            done = found.end()
        return self._add(escape(text[done:], quote=False))

    def _slot(self, run: str, joined: set[int], parent: Element | None) -> Slot:
        """For a run that starts with a mark. With no `parent` it may hold no link and no block."""
        numbers, styles, rtl = [*map(int, MARK.findall(run))], self._styles, self._rtl
        is_alone, link = MARK.fullmatch(run), styled("<a>", styles).removesuffix(">")

        def text_of(value: str) -> str:
            if parent and isinstance(value, Rich):
                return self._rich(value, parent)
            is_joined = numbers[0] in joined and value.isascii()
            return inline_text(value, rtl and not is_joined)

        def fill(values: Sequence[Value]) -> str:
            first = values[numbers[0]]
            if parent and isinstance(first, Address):
                parts = filled(run, values)
                if is_one_address(first) and (url := destination(parts)):
                    return f'{link} href="{escape(url)}">{inline_text("".join(parts), rtl)}</a>'
            return text_of(first) if is_alone else "".join(map(text_of, filled(run, values)))

        return fill

    def _rich(self, value: Rich, parent: Element) -> str:
        if words := _ONE_PARAGRAPH.fullmatch(value.html):
            html = styled(words[1], self._styles)
            return f'<span dir="auto">{html}</span>' if needs_isolating(value, self._rtl) else html
        if parent.tag == "p":
            again = "<p>" if has_marks(parent.written) else parent.written
            return f"</p>{styled(value.html, self._styles)}{again}"
        if parent.tag in _HOLDS_BLOCKS:
            return styled(value.html, self._styles)
        return inline_text(value, self._rtl)
