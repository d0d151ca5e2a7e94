"""Makes a layout ready to hold emails: once for each brand and language, not for each recipient."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from html import escape
from html.parser import HTMLParser
from importlib.resources import files

import structlog

from channels.email import styles
from channels.email.sizes import MOST_FOR_LAYOUT, html_size
from rules.brand import Brand, Layout
from rules.colors import ink_on, readable
from rules.errors import Invalid
from rules.rich.mould import Styles, check_depth
from rules.rich.values import MARK, Value, mark
from rules.sandbox.formats import Conventions
from rules.templates import render

# What differs from one email to the next, in the order that `Frame.around` takes them.
SLOTS = ("content", "footer", "subject", "preview")
_CONTENT, _FOOTER = mark(0), mark(1)
_NEEDED = {
    _CONTENT: "{{ content }}, where the message goes",
    _FOOTER: "{{ footer }}, which has the links to unsubscribe and to the preferences",
}


@dataclass(frozen=True, eq=False)
class Frame:
    # The layout's HTML and the numbers of slots, by turns.
    parts: Sequence[str]
    styles: Styles
    color: str
    rtl: bool
    is_built_in: bool

    def around(self, *slots: str) -> str:
        filled = list(self.parts)
        filled[1::2] = [slots[int(number)] for number in filled[1::2]]
        return "".join(filled)


@cache
def built_in_source() -> str:
    return (files(__package__) / "templates" / "layout.html").read_text(encoding="utf-8")


@lru_cache(maxsize=128)
def frame_of(layout: Layout | None, brand: Brand, language: str, rtl: bool) -> Frame:
    """A layout that fails for this brand or language loses no email: the built-in one stands in."""
    if layout is None:
        html = _rendered(built_in_source(), brand, language, rtl)
        base = styles.base_styles(brand.color, rtl=rtl)
        return _frame(html, html, base, base, brand, rtl, is_built_in=True)
    try:
        return own_frame(layout, brand, language, rtl)
    except Invalid as error:
        structlog.get_logger().error("a layout failed", layout=layout.id, cause=error.detail)
        return frame_of(None, brand, language, rtl)


def check_layout(layout: Layout, brand: Brand, language: str) -> None:
    """Also for another brand and a language that runs the other way, since both can change."""
    other = Brand("Brand", None if brand.logo_url else "https://example.org/logo.png")
    try:
        own_frame(layout, brand, language, rtl=False)
        own_frame(layout, other, "ar", rtl=True)
    except Invalid as error:
        raise Invalid(error.detail, "mjml" if layout.is_mjml else "html") from None


def own_frame(layout: Layout, brand: Brand, language: str, rtl: bool) -> Frame:
    html = _rendered(layout.source, brand, language, rtl)
    check_depth(html)
    if layout.is_mjml:
        html = _from_mjml(html)
    ready = styles.inlined(html)
    shown = _ShownText(ready).text
    for slot, what in _NEEDED.items():
        if slot not in shown:
            where = "inside an <mj-text>" if layout.is_mjml else "as text in its body"
            raise Invalid(f"it must show {what}, {where}")
    if (size := html_size(ready)) > MOST_FOR_LAYOUT:
        raise Invalid(
            f"with its CSS inlined it is {size // 1000} KB. Keep it under"
            f" {MOST_FOR_LAYOUT // 1000}, or Gmail would hide the end of each email"
        )
    base = styles.base_styles(brand.color, rtl=rtl)
    found = styles.styles_in(html, _CONTENT, _FOOTER, base)
    return _frame(ready, html, base, base | found, brand, rtl, is_built_in=False)


def _frame(
    ready: str,
    with_sheets: str,
    base: dict[str, str],
    by_tag: dict[str, str],
    brand: Brand,
    rtl: bool,
    *,
    is_built_in: bool,
) -> Frame:
    before, _, after = with_sheets.partition(_CONTENT)
    dress = Styles(by_tag, partial(styles.inlined_in, before, after, base))
    return Frame(MARK.split(ready), dress, brand.color, rtl, is_built_in)


def _rendered(source: str, brand: Brand, language: str, rtl: bool) -> str:
    variables = {
        "language": language,
        "direction": "rtl" if rtl else "ltr",
        "brand": {
            "name": MARK.sub("", brand.name),
            "logo_url": brand.logo_url and MARK.sub("", brand.logo_url),
            "footer": MARK.sub("", brand.footer_in(language)),
            "color": brand.color,
            "button_text_color": ink_on(brand.color),
            "link_color": readable(brand.color, "#ffffff"),
            # Beside near-white text, a link with the least that will do looks switched off.
            "dark_link_color": readable(brand.color, "#1f2227", 7),
        },
        **{name: mark(number) for number, name in enumerate(SLOTS)},
    }
    pieces = render(source, variables, Conventions(language, grammar=language))
    return "".join(escape(p) if isinstance(p, Value) else MARK.sub("", p) for p in pieces)


def _from_mjml(source: str) -> str:
    import mrml

    try:
        # Its default loader refuses each <mj-include>. With no fonts it links to none of Google's.
        return mrml.to_html(source, render_options=mrml.RenderOptions(fonts={})).content
    except OSError as error:
        raise Invalid(f"it is not valid MJML: {error}") from None


class _ShownText(HTMLParser):
    """Leaves out attributes, comments and what is in the head."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.text, self._within = "", ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("title", "style", "script", "textarea", "template"):
            self._within = self._within or tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._within:
            self._within = ""

    def handle_data(self, data: str) -> None:
        self.text += "" if self._within else data
