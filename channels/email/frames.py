"""Makes a layout ready to hold emails: once for each brand and language, not for each recipient."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from html import escape
from importlib.resources import files

import structlog

from channels.email import styles
from channels.email.sizes import MOST_FOR_LAYOUT, html_size
from rules.brand import Brand, Layout
from rules.colors import ink_on, readable
from rules.errors import Invalid
from rules.rich.mould import Styles
from rules.rich.tree import parse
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
        dress = Styles(base, partial(styles.inlined_in, html, _CONTENT, base))
        return Frame(MARK.split(html), dress, brand.color, rtl, is_built_in=True)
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
    # Before any library meets it, since this refuses what is nested too deep.
    parse(html)
    if "%EF%B7%90" in html:
        raise Invalid(f"{', '.join(SLOTS)} can only be printed, with no filter")
    if layout.is_mjml:
        html = _from_mjml(html)
    ready = styles.inlined(html)
    shown = parse(ready).shown_text()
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
    by_tag = base | styles.styles_in(html, _CONTENT, _FOOTER, base)
    dress = Styles(by_tag, partial(styles.inlined_in, html, _CONTENT, base))
    return Frame(MARK.split(ready), dress, brand.color, rtl, is_built_in=False)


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

    source = re.sub(r"^\s*<\?xml[^>]*>", "", source)
    try:
        # Its default loader refuses each <mj-include>. With no fonts it links to none of Google's.
        html = mrml.to_html(source, render_options=mrml.RenderOptions(fonts={})).content
    except OSError as error:
        at = re.search(r"(?:position )?(\d+)(?::|\.\.)\d+", str(error))
        line = at and source.encode()[: int(at[1])].count(b"\n") + 1
        hint = f"near line {line}" if line else "is each tag closed, and each attribute in quotes?"
        raise Invalid(f"it is not valid MJML: {error} ({hint})") from None
    if unknown := re.search(r"<(mj-[\w-]+)", html):
        raise Invalid(f"it is not valid MJML: <{unknown[1]}> is unknown, or may not stand there")
    return html
