"""The look of what Tocsin puts into a layout, and how a layout's own CSS changes it.

The CSS is inlined once, into one sample of each element. Each email then gets the samples' styles.
"""

from html import escape
from html.parser import HTMLParser

from rules.colors import contrast, ink_on, readable
from rules.errors import Invalid

_SOFT, _LINE = "#59616d", "#dfe2e7"
_CODE = "font-family:Menlo,Consolas,monospace;font-size:13px;background:#f3f4f6;color:#1b1f24"
# A template's own tables are for layout, and must not get these.
_MARKDOWN_ONLY = ("table", "th", "td")
_START, _END = "<!--tocsin-start-->", "<!--tocsin-end-->"

_SAMPLES = """
<h1 role="h1"></h1><h2 role="h2"></h2><h3 role="h3"></h3><h4 role="h4"></h4>
<h5 role="h5"></h5><h6 role="h6"></h6>
<p role="p"><a role="a" href="#"></a><code role="code"></code><img role="img"></p>
<pre role="pre"></pre><blockquote role="blockquote"></blockquote><hr role="hr">
<ul role="ul"><li role="li"></li></ul><ol role="ol"></ol>
<table role="table"><tr><th role="th"></th><td role="td"></td></tr></table>
<h1 class="title" role=".title"></h1><p class="soft" role=".soft"></p>
<div><a class="button" role=".button" href="#"></a></div>
<div class="item" role=".item"><h2 class="item-title" role=".item-title"></h2>
<p class="item-text" role=".item-text"></p></div>
"""
_FOOTER_SAMPLE = '<a role=".footer-link" href="#"></a>'


def base_styles(color: str, *, rtl: bool) -> dict[str, str]:
    """By tag or class."""
    side, link = "right" if rtl else "left", readable(color, "#ffffff")
    # A pale button would have no outline on the white card.
    edge = color if contrast(color, "#ffffff") >= 1.5 else link
    cell = f"padding:8px;border-bottom:1px solid {_LINE};text-align:{side}"
    return {
        "h1": "margin:20px 0 0;font-size:19px;line-height:1.3",
        "h2": "margin:20px 0 0;font-size:18px;line-height:1.3",
        **dict.fromkeys(("h3", "h4", "h5", "h6"), "margin:16px 0 0;font-size:16px"),
        "p": "margin:12px 0 0",
        "a": f"color:{link}",
        # On both sides, since a comment may run the other way than its email. As a margin, since
        # Outlook for Windows pads only cells.
        **dict.fromkeys(("ul", "ol"), "margin:12px 24px 0;padding:0"),
        "blockquote": f"margin:12px 0 0;padding:0 14px;color:{_SOFT};"
        f"border-{side}:3px solid {_LINE}",
        "code": f"{_CODE};padding:1px 4px;border-radius:4px",
        "pre": f"{_CODE};margin:12px 0 0;padding:12px;border-radius:8px;white-space:pre-wrap;"
        "direction:ltr;text-align:left",
        "hr": f"margin:20px 0 0;border:0;border-top:1px solid {_LINE}",
        "img": "max-width:100%",
        # MJML lets words break anywhere, which in a table would split an amount.
        "table": "width:100%;margin:12px 0 0;border-collapse:collapse;font-size:15px;"
        "word-break:normal",
        "th": f"{cell};font-size:13px;color:{_SOFT}",
        "td": cell,
        ".title": "margin:0;font-size:21px;line-height:1.3",
        ".soft": f"margin:4px 0 0;color:{_SOFT}",
        ".button": f"display:inline-block;padding:10px 24px;background:{color};"
        f"border:1px solid {edge};border-radius:8px;color:{ink_on(color)};font-weight:600;"
        "text-decoration:none",
        ".item": f"margin-top:16px;padding-top:16px;border-top:1px solid {_LINE}",
        ".item-title": "margin:0;font-size:16px",
        ".item-text": "margin:2px 0 0;font-size:15px",
        ".footer-link": "display:inline-block;padding:4px 0;color:inherit",
    }


def inlined(html: str) -> str:
    """The style sheets stay, for the media queries. Nothing is fetched, and no file is read."""
    import css_inline

    try:
        return css_inline.inline(
            html, keep_style_tags=True, keep_link_tags=True, load_remote_stylesheets=False
        )
    except css_inline.InlineError as error:
        raise Invalid(f"its CSS cannot be read: {error}") from None


def styles_in(layout: str, content: str, footer: str, base: dict[str, str]) -> dict[str, str]:
    """The styles that elements get in a layout, where these two marks stand."""
    samples = _Samples()
    samples.feed(inlined(_with_sheet(layout.replace(content, _SAMPLES), base)))
    # As a rule for any link, so that each of the layout's own wins over it.
    any_link = {"a": base[".footer-link"]}
    samples.feed(inlined(_with_sheet(layout.replace(footer, _FOOTER_SAMPLE), any_link)))
    return {name: css for name, css in samples.found.items() if name in base or name == "li"}


def inlined_in(before: str, after: str, base: dict[str, str], html: str) -> str:
    """A template's own HTML, with the styles that it gets there."""
    own = {name: css for name, css in base.items() if name not in _MARKDOWN_ONLY}
    whole = inlined(_with_sheet(f"{before}{_START}{html}{_END}{after}", own))
    return whole.partition(_START)[2].partition(_END)[0]


def _with_sheet(html: str, base: dict[str, str]) -> str:
    """Ahead of the layout's own, which therefore wins."""
    rules = "".join(f"{selector}{{{css}}}" for selector, css in base.items())
    return f"<!doctype html><style>{rules}</style>{html}"


class _Samples(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if (role := given.get("role")) and (css := given.get("style")):
            self.found[role] = escape(" ".join(css.replace('"', "'").split()), quote=False)
