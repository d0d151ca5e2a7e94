"""Pages that are rendered on the server, and the headers that each is sent with."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from channels.wording import say
from channels.wording.bidi import say_apart, text_direction
from rules.languages import is_right_to_left

STATIC = Path(__file__).with_name("static")

STRICT_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

# What a policy can name.
_HOST = re.compile(r"[a-z0-9.-]+")


@pass_context
def _direction(context: Context, text: str) -> str:
    return text_direction(text, context.get("speaks") or context["language"])


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    say=say, say_apart=say_apart, direction_of=_direction, is_right_to_left=is_right_to_left
)


def render_page(
    request: Request,
    template: str,
    *,
    status: int = 200,
    policy: str = STRICT_POLICY,
    **values: Any,
) -> HTMLResponse:
    """A template also gets `brand`, and `root`: the public URL's path, which starts every link."""
    settings = request.app.state.services.settings
    shared = {"brand": settings.brand, "root": settings.public_path, "language": "en"}
    html = templates.get_template(template).render(shared | values)
    return HTMLResponse(html, status, page_headers(policy))


def policy_allowing(images: Iterable[str | None], styles: Iterable[str] = ()) -> str:
    """Images may come from the sites of these addresses, and from no others."""
    origins = sorted(set(filter(None, map(origin_of, images))))
    policy = STRICT_POLICY.replace("img-src", " ".join(["img-src", *origins]))
    return policy.replace("style-src", " ".join(["style-src", *styles]))


def origin_of(url: str | None) -> str | None:
    """None if no policy could allow it."""
    parts = urlsplit(url or "")
    try:
        host = (parts.hostname or "").encode("idna").decode()
    except UnicodeError:
        return None
    if parts.username is not None or not _HOST.fullmatch(host):
        return None
    return f"{parts.scheme}://{host}" + (f":{parts.port}" if parts.port else "")


def page_headers(policy: str) -> dict[str, str]:
    return {
        "Content-Security-Policy": policy,
        # Many of these pages have a token in their URL.
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
