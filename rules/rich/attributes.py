"""Puts values into attributes and CSS, each in the only form that is harmless there."""

import re
from collections.abc import Callable, Sequence
from html import escape
from urllib.parse import quote

from rules.errors import Invalid
from rules.rich.direction import direction_of
from rules.rich.links import destination, web_url
from rules.rich.values import Value, filled, has_marks, tidy

Slot = Callable[[Sequence[Value]], str]

_ADDRESSES = {"href", "src", "background", "poster"}
_TEXTS = re.compile(
    r"alt|title|class|id|lang|name|role|target|rel|start|value|datetime|size|face|border"
    r"|width|height|v?align|(col|row)span|cell(padding|spacing)|(aria|data)-.+|.*color"
)
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|gif|jpeg|webp);base64,[\w+/=]+", re.ASCII)
_UNFIT_FOR_CSS = re.compile(r"[^\w#%., -]")
_CSS_COLOR = re.compile(r"(rgb|hsl)a?\([\d%., /]+\)")
_OPENS_CSS_URL = re.compile(r"""(?i)url\(\s*['"]?$""")


def attribute(name: str, text: str, *, rtl: bool) -> str | Slot:
    """With the space before it. It is left out where its values make nothing harmless."""
    if has_marks(name):
        raise Invalid("a value cannot be a tag or an attribute: put it in an attribute's quotes")
    if not has_marks(text):
        return _written(name, (name in _ADDRESSES and web_url(text)) or text) or f' {name}=""'

    def as_address(values: Sequence[Value]) -> str:
        parts = filled(text, values)
        is_image = name == "src" and _EMBEDDED_IMAGE.fullmatch(whole := "".join(parts))
        return _written(name, whole if is_image else destination(parts))

    def as_direction(values: Sequence[Value]) -> str:
        given = "".join(filled(text, values))
        direction = given if given in ("ltr", "rtl") else direction_of(given)
        return _written(name, direction if direction == ("ltr" if rtl else "rtl") else None)

    if name in _ADDRESSES:
        return as_address
    if name == "dir":
        return as_direction
    if name == "style":
        return lambda values: f' style="{escape(css(text, values))}"'
    if not _TEXTS.fullmatch(name):
        raise Invalid(f"a value cannot go in the attribute {name}")
    return lambda values: f' {name}="{escape(tidy("".join(filled(text, values))))}"'


def css(text: str, values: Sequence[Value]) -> str:
    """A value can be a colour, a length, a word, or an address where the template has one."""
    done = ""
    for part in filled(text, values):
        if not isinstance(part, Value) or _CSS_COLOR.fullmatch(part):
            done += part
        elif _OPENS_CSS_URL.search(done[-20:]):
            done += quote(web_url(part) or "", safe=":/?#&=%+,@~")
        else:
            done += _UNFIT_FOR_CSS.sub("", part)
    return done


def _written(name: str, value: str | None) -> str:
    return f' {name}="{escape(value)}"' if value else ""
