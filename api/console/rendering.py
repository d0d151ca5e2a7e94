"""The two answers of a console route: a page, or a redirect with a notice for the next one."""

import re
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from itsdangerous import URLSafeSerializer

from api.actions import channels
from api.console import words
from api.console.session import csrf_token, set_cookie, settings_of
from api.console.times import viewer_zone
from api.pages import STRICT_POLICY, render_page, templates
from models.operations.keys import Scope

PAGE_SIZE = 25

Tone = Literal["good", "warn", "bad"]

_NOTICE_COOKIE = "tocsin_notice"
_OWN_PAGE = re.compile(r"(/[A-Za-z0-9][\w.:%-]*)*(\?[!-~]*)?", re.ASCII)

templates.filters.update(words.FILTERS)


def own_page(place: object) -> str:
    """A place under /console that came from outside. Anything else becomes the overview."""
    return place if isinstance(place, str) and _OWN_PAGE.fullmatch(place) else ""


def with_query(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def place_of(request: Request) -> str:
    path = request.scope["raw_path"].decode("latin-1").removeprefix("/console")
    query = request.scope["query_string"].decode("latin-1")
    return f"{path}?{query}" if query else str(path)


def _notices(request: Request) -> URLSafeSerializer:
    # It signs with the last.
    return URLSafeSerializer(settings_of(request).secrets[::-1], "console notice")


def show(
    request: Request,
    template: str,
    /,
    *,
    status: int = 200,
    policy: str = STRICT_POLICY,
    **values: Any,
) -> Response:
    """A template also gets `link`, `can`, `here`, `operator`, `csrf`, `notice`, `now` and `zone`.

    `others` has the labels of the channels that are in use beside email, and `label_of` any one's.
    Unless `has_tenants`, a page shows no sign of them.
    """
    app = request.app.state.services
    base = f"{settings_of(request).public_path}/console"
    key = getattr(request.state, "key", None)
    # A page that refreshes itself must not use up the notice for the one that is being opened.
    signed = "tocsin-refresh" not in request.headers and request.cookies.get(_NOTICE_COOKIE)
    is_valid, notice = _notices(request).loads_unsafe(signed) if signed else (False, None)
    shared = {
        "link": lambda path="", **query: base + with_query(path, **query),
        "can": {scope.value: bool(key and key.allows(scope)) for scope in Scope},
        "here": place_of(request),
        "operator": key,
        "csrf": csrf_token(request, request.state.session) if key else "",
        "notice": notice if is_valid else None,
        "now": datetime.now(UTC),
        "zone": viewer_zone(request),
        "posted": request.method == "POST",
        "others": {name: channels.label_of(app, name) for name in channels.in_use(app)},
        "label_of": partial(channels.label_of, app),
        "has_tenants": getattr(request.state, "has_tenants", False),
    }
    page = f"console/{template}.html"
    response = render_page(request, page, status=status, policy=policy, **shared | values)
    if signed:
        set_cookie(request, response, _NOTICE_COOKIE, "", 0)
    return response


def go_to(request: Request, place: str, notice: str = "", tone: Tone = "good") -> Response:
    response = RedirectResponse(f"{settings_of(request).public_path}/console{place}", 303)
    if notice:
        signed = _notices(request).dumps({"text": notice[:500], "tone": tone})
        set_cookie(request, response, _NOTICE_COOKIE, signed, 60)
    return response


def go_back(request: Request, notice: str, tone: Tone = "good") -> Response:
    """To the page that the posted form names in `back`."""
    return go_to(request, own_page(request.state.back), notice, tone)
