"""One filled-in template, which can be had as plain text and as HTML."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache, partial
from html import escape

from rules.rich.attributes import Slot
from rules.rich.direction import joined_in
from rules.rich.links import destination, linked
from rules.rich.markdown import own_markdown
from rules.rich.mould import UNSTYLED, Mould, Styles, inline_text, styled
from rules.rich.plain import ADDRESS, plain_text
from rules.rich.tree import as_fragment, parse
from rules.rich.values import MARK, Rich, Value, filled, marked, tidy

# What a line starts with inside quotes and lists.
_LEAD = re.compile(r"(?:> ?| +|- |\d+\. )*")
_LINK = re.compile(r"( \(\ufdd2[^\ufdd3]*\ufdd3\)|\ufdd2[^\ufdd3]*\ufdd3)")
_BLANK_LINES = re.compile(r"\n{3,}")


class Syntax(StrEnum):
    """Of a template's own text."""

    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"


class Prose:
    __slots__ = ("pieces", "rtl", "syntax", "text")

    def __init__(
        self, pieces: Sequence[str], syntax: Syntax = Syntax.TEXT, *, rtl: bool = False
    ) -> None:
        """Those pieces that are no `Value` are the template's own text."""
        self.pieces, self.syntax, self.rtl = pieces, syntax, rtl
        whole = "".join(pieces) if syntax is Syntax.TEXT else _plain(*marked(pieces), syntax)
        self.text = whole.strip()

    def between(self, before: str, after: str) -> "Prose":
        """Of plain text. Those two may be in another language, so they count as values."""
        # Inside a value that runs the other way, a space would land on its far side.
        note = after.lstrip()
        pieces = [Value(before), *_stripped(self.pieces), after.removesuffix(note), Value(note)]
        return Prose(pieces, rtl=self.rtl)

    def line(self) -> str:
        """As HTML for a heading, with no block and no link."""
        pieces = _stripped(self.pieces)
        joined = joined_in(marked(pieces)[0]) if self.rtl else ()
        html, number = [], 0
        for piece in pieces:
            if isinstance(piece, Value):
                is_joined = number in joined and piece.isascii()
                html.append(inline_text(piece, self.rtl and not is_joined))
                number += 1
            else:
                html.append(escape(tidy(piece)).replace("\n", "<br>\n"))
        return "".join(html)

    def html(self, styles: Styles = UNSTYLED) -> str:
        """As blocks. Raises Invalid if the template's own HTML has a value where none may go."""
        if not (self.text or self.syntax is not Syntax.TEXT):
            return ""
        skeleton, values = marked(
            _stripped(self.pieces) if self.syntax is Syntax.TEXT else self.pieces
        )
        return _mould(skeleton, self.syntax, styles, self.rtl).filled(values)


def _stripped(pieces: Sequence[str]) -> list[str]:
    kept = list(pieces)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while kept and (not kept[end] or kept[end].isspace()):
            del kept[end]
        if kept and kept[end][end].isspace() and not isinstance(kept[end], Rich):
            kept[end] = type(kept[end])(strip(kept[end]))
    return kept


@lru_cache(maxsize=128)
def _as_html(skeleton: str, syntax: Syntax) -> str:
    if syntax is Syntax.HTML:
        return as_fragment(parse(skeleton))
    text = tidy(skeleton)
    return own_markdown(text).strip() if syntax is Syntax.MARKDOWN else f"<p>{linked(text)}</p>"


@lru_cache(maxsize=128)
def _mould(skeleton: str, syntax: Syntax, styles: Styles, rtl: bool) -> Mould:
    html = _as_html(skeleton, syntax)
    dressed = styles.inline(html) if syntax is Syntax.HTML else styled(html, styles)
    return Mould(dressed, styles, rtl=rtl)


def _plain(skeleton: str, values: Sequence[Value], syntax: Syntax) -> str:
    parts = _plain_parts(skeleton, syntax)
    text = "".join([part if isinstance(part, str) else part(values) for part in parts])
    return text if all(values) else _BLANK_LINES.sub("\n\n", text)


@lru_cache(maxsize=128)
def _plain_parts(skeleton: str, syntax: Syntax) -> list[str | Slot]:
    parts: list[str | Slot] = []
    for line in plain_text(_as_html(skeleton, syntax)).split("\n"):
        # It keeps each line of a value in the quote or list that the first is in.
        line_break = "\n" + re.sub("[^>]", " ", _LEAD.findall(line)[0])
        for place, run in enumerate(_LINK.split(line + "\n")):
            if place % 2:
                parts.append(partial(_address, run))
                continue
            for at, part in enumerate(MARK.split(run)):
                parts.append(partial(_value, int(part), line_break) if at % 2 else part)
    return parts


def _value(number: int, line_break: str, values: Sequence[Value]) -> str:
    return values[number].replace("\n", line_break)


def _address(run: str, values: Sequence[Value]) -> str:
    """As the HTML has it. One that leads nowhere is left out, unless it is its own label."""
    before, address, after = ADDRESS.split(run)
    parts = filled(address, values)
    if url := destination(parts):
        return before + url + after
    return "" if before else "".join(parts)
