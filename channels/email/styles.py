"""The look of what Tocsin puts into a layout, and how a layout's own CSS changes it.

The CSS is inlined once, into one sample of each element. Each email then gets the samples' styles.
"""

import re
from html import escape

from rules.colors import contrast, ink_on, readable
from rules.errors import Invalid
from rules.rich.tree import parse
from rules.rich.values import MARK

_SOFT, _LINE = "#59616d", "#dfe2e7"
_CODE = "font-family:Menlo,Consolas,monospace;font-size:13px;background:#f3f4f6;color:#1b1f24"
# A template's own tables are for layout, and must not get these.
_MARKDOWN_ONLY = ("table", "th", "td")
_START, _END = "<!--tocsin-start-->", "<!--tocsin-end-->"

_SAMPLES = """
<h1 data-sample="h1"></h1><h2 data-sample="h2"></h2>
<h3 data-sample="h3"></h3><h4 data-sample="h4"></h4><h5 data-sample="h5"></h5>
<h6 data-sample="h6"></h6>
<p data-sample="p"><a data-sample="a" href="#"></a>
<code data-sample="code"></code><img data-sample="img"></p>
<pre data-sample="pre"></pre><blockquote data-sample="blockquote"></blockquote>
<hr data-sample="hr">
<ul data-sample="ul"><li data-sample="li"></li></ul><ol data-sample="ol"></ol>
<table data-sample="table"><tr><th data-sample="th"></th>
<td data-sample="td"></td></tr></table>
<h1 class="title" data-sample=".title"></h1><p class="soft" data-sample=".soft"></p>
<div><a class="button" data-sample=".button" href="#"></a><a data-sample="beside" href="#"></a>
<span class="button" data-sample="no link"></span></div>
<div class="item" data-sample=".item"><h2 class="item-title" data-sample=".item-title"></h2>
<p class="item-text" data-sample=".item-text"></p></div>
"""
_FOOTER_SAMPLE = '<a data-sample=".footer-link" href="#"></a>'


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
    found = _sampled(_with_sheet(layout.replace(content, _SAMPLES), base))
    # A rule for all links would give the button's text the colour of its own background.
    if ".button" in found and _ink(found[".button"]) == _ink(found.get("beside", "")):
        found[".button"] = f"{found['.button'].rstrip(';')};{_ink(found['no link'])}"
    # As a rule for any link, so that each of the layout's own wins over it.
    any_link = {"a": base[".footer-link"]}
    found |= _sampled(_with_sheet(layout.replace(footer, _FOOTER_SAMPLE), any_link))
    return {name: css for name, css in found.items() if name in base or name == "li"}


def inlined_in(layout: str, content: str, base: dict[str, str], html: str) -> str:
    """A template's own HTML, with the styles that it gets where this mark stands."""
    before, _, after = (MARK.sub("", part) for part in layout.partition(content))
    own = {name: css for name, css in base.items() if name not in _MARKDOWN_ONLY}
    whole = inlined(_with_sheet(f"{before}{_START}{html}{_END}{after}", own))
    dressed, end, _ = whole.partition(_START)[2].partition(_END)
    # A browser's parser moves what may not stand where it is. Unstyled, it is at least whole.
    return dressed if end and set(MARK.findall(dressed)) == set(MARK.findall(html)) else html


def _with_sheet(html: str, base: dict[str, str]) -> str:
    """Ahead of the layout's own, which therefore wins."""
    rules = "".join(f"{selector}{{{css}}}" for selector, css in base.items())
    return f"<!doctype html><style>{rules}</style>{html}"


def _sampled(html: str) -> dict[str, str]:
    given = (element.attributes for element in parse(inlined(html)).descendants())
    return {
        each["data-sample"]: escape(" ".join(each["style"].replace('"', "'").split()), quote=False)
        for each in given
        if "data-sample" in each and "style" in each
    }


def _ink(css: str) -> str:
    return "".join(re.findall(r"(?<![\w-])color:[^;]*", css)[-1:])
