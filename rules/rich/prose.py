"""One filled-in template, which can be had as plain text and as HTML."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from html import escape

from rules.rich.links import linked
from rules.rich.markdown import own_markdown
from rules.rich.mould import UNSTYLED, Mould, Styles, check_depth, inline_text, styled
from rules.rich.plain import plain_text
from rules.rich.values import MARK, Rich, Value, marked, tidy

# What a line starts with inside quotes and lists.
_LEAD = re.compile(r"(?:> ?| +|- |\d+\. )*")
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
        return Prose([Value(before), *_stripped(self.pieces), Value(after)], rtl=self.rtl)

    def line(self) -> str:
        """As HTML for a heading, with no block and no link."""
        return "".join(
            [
                inline_text(piece, self.rtl)
                if isinstance(piece, Value)
                else escape(tidy(piece)).replace("\n", "<br>\n")
                for piece in _stripped(self.pieces)
            ]
        )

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
        check_depth(skeleton)
        return skeleton
    text = tidy(skeleton)
    return own_markdown(text).strip() if syntax is Syntax.MARKDOWN else f"<p>{linked(text)}</p>"


@lru_cache(maxsize=128)
def _mould(skeleton: str, syntax: Syntax, styles: Styles, rtl: bool) -> Mould:
    html = _as_html(skeleton, syntax)
    dressed = styles.inline(html) if syntax is Syntax.HTML else styled(html, styles)
    return Mould(dressed, styles, rtl=rtl)


def _plain(skeleton: str, values: Sequence[Value], syntax: Syntax) -> str:
    text = "".join(
        [
            part if number is None else values[number].replace("\n", part)
            for part, number in _plain_parts(skeleton, syntax)
        ]
    )
    return text if all(values) else _BLANK_LINES.sub("\n\n", text)


@lru_cache(maxsize=128)
def _plain_parts(skeleton: str, syntax: Syntax) -> list[tuple[str, int | None]]:
    """Own text, and values' numbers with the line break that keeps each in its quote or list."""
    parts: list[tuple[str, int | None]] = []
    for line in plain_text(_as_html(skeleton, syntax)).split("\n"):
        lead = re.sub("[^>]", " ", _LEAD.findall(line)[0])
        for place, part in enumerate(MARK.split(line + "\n")):
            parts.append((f"\n{lead}", int(part)) if place % 2 else (part, None))
    return parts
