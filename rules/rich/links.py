"""Web addresses: which may be a link, and finding them in plain text."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import quote

from rules.rich.values import Value

if TYPE_CHECKING:
    from linkify_it import LinkifyIt

_UNFIT_FOR_URL = re.compile(r"[^!#-;=?-~]+")
_FIT_FOR_URL = _UNFIT_FOR_URL.sub("", bytes(range(128)).decode()).encode()
_ONE_ADDRESS = re.compile(r"(?i)https?://[^\s/?#<>\"][^\s<>\"]*")
_UP_TO_THE_HOST = re.compile(r"(?i)https?://[^/?#]*")
_HOST = re.compile(r"[\w.-]+(:\d+)?")


def web_url(url: str | None) -> str | None:
    """As one run of ASCII, fit for a header. None unless it is http or https."""
    if not url or not url[:8].lower().startswith(("https://", "http://")):
        return None
    return _fit(url)


def is_one_address(text: str) -> bool:
    return _ONE_ADDRESS.fullmatch(text) is not None


def destination(parts: Sequence[str]) -> str | None:
    """Where a link leads that a template's text and values spell together, if anywhere.

    A value may be the whole address, or go where the template leaves room in its host.
    """
    url = ""
    for part in parts:
        if isinstance(part, Value) and part and _UP_TO_THE_HOST.fullmatch(url):
            if not (_HOST.fullmatch(part) if url.endswith(tuple("/.-:")) else part[0] in "/?#"):
                return None
        elif isinstance(part, Value) and url.endswith("=") and "?" in url:
            # What was encoded already stays so.
            part = quote(part, safe="%/:@,")
        url += part
    url = url.strip()
    return _fit(url) if url.lower().startswith(("mailto:", "tel:")) else web_url(url)


def linked(text: str) -> str:
    """Plain text as HTML, with a link for each web address in it."""
    html, done = [], 0
    for found in (finder().match(text) if "://" in text else None) or ():
        address = escape(found.raw)
        html += [escape(text[done : found.index]), f'<a href="{address}">{address}</a>']
        done = found.last_index
    return "".join([*html, escape(text[done:])]).replace("\n", "<br>\n")


@cache
def finder() -> "LinkifyIt":
    """It takes only what starts with http or https: `setup.py` is no address."""
    from linkify_it import LinkifyIt

    others = {"ftp:": None, "//": None, "mailto:": None}
    return LinkifyIt(others, {"fuzzy_link": False, "fuzzy_email": False})


def _fit(url: str) -> str:
    if url.isascii() and not url.encode().translate(None, _FIT_FOR_URL):
        return url
    return _UNFIT_FOR_URL.sub(lambda found: quote(found[0]), url)
