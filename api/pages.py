"""Pages that are rendered on the server, and the headers that each is sent with."""

from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from channels.wording import say

STATIC = Path(__file__).with_name("static")

STRICT_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals["say"] = say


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


def page_headers(policy: str) -> dict[str, str]:
    return {
        "Content-Security-Policy": policy,
        # Many of these pages have a token in their URL.
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
