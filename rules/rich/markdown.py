"""Markdown as HTML: a template's own, and what people wrote, which is not trusted."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any

from rules.errors import Invalid
from rules.rich.links import finder, linked
from rules.rich.plain import plain_text
from rules.rich.values import Rich, tidy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Past either, a text would keep the process too long, and is shown as it was typed.
MOST_CHARACTERS = 20_000
MOST_MARKUP = 2_000

_PUNCTUATION = re.compile(r"[\[\]*_`<>&!|~\\\n]|://")
_FENCED = re.compile(r"(?m)^```[^`\n]*\n(?:.*\n)*?(?:```[ \t]*$|.*\Z)")
_ODD_FENCE = re.compile(r"(?m)~~~|.```|\r")
_LEADS_NOWHERE = re.compile(r"<a>(.*?)</a>", re.DOTALL)
_BLOCKS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "blockquote", "table"}
_TAGS = _BLOCKS | {"li", "pre", "code", "hr", "br", "a", "em", "strong", "s"}
_TAGS |= {"thead", "tbody", "tr", "th", "td"}


def own_markdown(skeleton: str) -> str:
    html: str = _parser(trusted=True).render(skeleton)
    return html


@lru_cache(maxsize=256)
def others_markdown(text: str) -> Rich:
    """With no script, no image, and links only to the web and to email."""
    text = tidy(text)
    if _is_too_much(text):
        return as_typed(text)
    html = _LEADS_NOWHERE.sub(r"\1", _sanitised(_parser(trusted=False).render(text)))
    try:
        return Rich(plain_text(html), html)
    except Invalid:
        return as_typed(text)


@lru_cache(maxsize=256)
def as_typed(text: str) -> Rich:
    """Only its web addresses are made links."""
    text = tidy(text).strip()
    html = escape(text).replace("\n", "<br>\n") if _is_too_much(text) else linked(text)
    return Rich(text, _sanitised(f"<p>{html}</p>") if text else "")


def markup_in(text: str) -> int:
    """About how much work its Markdown is. A bracket starts a search, and rows are filled up."""
    if len(text) > MOST_CHARACTERS:
        return MOST_MARKUP + 1
    # Fenced code is not parsed. Only plain fences are sure to be where they seem.
    text = text if _ODD_FENCE.search(text) else _FENCED.sub("", text)
    lines = text.splitlines()
    cells = max((line.count("|") for line in lines), default=0) * len(lines)
    return len(_PUNCTUATION.findall(text)) + 2 * text.count("[") + cells // 8


def _is_too_much(text: str) -> bool:
    return markup_in(text) > MOST_MARKUP


def _sanitised(html: str) -> str:
    import nh3

    return nh3.clean(
        html,
        tags=_TAGS,
        attributes={"*": set(), "a": {"href"}, "ol": {"start"}, "th": {"style"}, "td": {"style"}},
        filter_style_properties={"text-align"},
        url_schemes={"http", "https", "mailto"},
        url_relative="deny",
        link_rel=None,
        # It may be in any language, whatever the template's is.
        set_tag_attribute_values={tag: {"dir": "auto"} for tag in _BLOCKS},
    ).strip()


@cache
def _parser(*, trusted: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Raw HTML is off, so it is shown as it was typed.
    parser = MarkdownIt("js-default", {"breaks": True, "linkify": True})
    parser.linkify = finder()
    if trusted:
        # An address may hold marks. It is encoded once their values are in it.
        parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign,assignment]
    else:
        parser.add_render_rule("image", _image_as_link)
    return parser


def _image_as_link(renderer: Any, tokens: Sequence["Token"], at: int, *_: Any) -> str:
    """To load it would tell its author who has read the message."""
    address = escape(str(tokens[at].attrs["src"]))
    label = escape(tokens[at].content) or address
    depth = sum(token.nesting for token in tokens[:at] if token.tag == "a")
    return label if depth else f'<a href="{address}">{label}</a>'
