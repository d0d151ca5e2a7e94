"""Logging in and out."""

import secrets
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage
from limits.aio.strategies import FixedWindowRateLimiter

from api.console.rendering import go_to, own_page, show
from api.console.session import LOGGED_IN, SESSION_COOKIE, csrf_token, passes_csrf, set_cookie
from api.console.unsent import Unsent
from api.deps import App, Read
from models.db import Db
from models.operations import console_sessions, keys
from rules.errors import NotFound
from rules.tokens import Purpose

router = APIRouter()

# For each address, in each API process.
WRONG_KEYS = RateLimitItemPerMinute(10)
# What the login form's CSRF token is bound to, as there is no session yet.
_VISIT_COOKIE = "tocsin_login"


def attempt_counter() -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(MemoryStorage())


@router.get("/login")
async def show_login(request: Request, next: str = "") -> Response:
    return login_form(request, next)


@router.post("/login")
async def log_in(
    request: Request,
    db: Read,
    key: Annotated[str, Form()] = "",
    next: Annotated[str, Form()] = "",
    kept: Annotated[str, Form()] = "",
) -> Response:
    unsent = Unsent.read(kept)
    refuse = partial(login_form, request, next, unsent=unsent)
    if not await passes_csrf(request, request.cookies.get(_VISIT_COOKIE, "")):
        cause = "The form had expired. Try again. Logging in needs cookies, and HTTPS."
        return refuse(403, cause)
    found = await keys.find(db, key.strip())
    attempts: FixedWindowRateLimiter = request.app.state.login_attempts
    address = request.client.host if request.client else ""
    # After the lookup, so that guesses sent all at once are counted before any is answered.
    if not await (attempts.test if found else attempts.hit)(WRONG_KEYS, address):
        refused = refuse(429, "Too many wrong keys. Wait a minute, then try again.")
        refused.headers["Retry-After"] = "60"
        return refused
    if found is None:
        return refuse(401, "This is not a valid API key, or it was revoked.")
    return await _enter(request, db, found, next, unsent)


@router.get("/login/link")
async def log_in_by_link(
    request: Request, app: App, db: Read, token: str = "", next: str = ""
) -> Response:
    """The link that `tocsin dev` prints."""
    if app.settings.env != "development":
        raise NotFound("login links work in development only: log in with an API key")
    key = await keys.by_id(db, app.tokens.read(Purpose.CONSOLE, token)[0])
    if key is None:
        return login_form(request, next, 401, "This link's key was revoked. Restart `tocsin dev`.")
    return await _enter(request, db, key, next)


@router.post("/logout", dependencies=[LOGGED_IN])
async def log_out(request: Request, db: Read) -> Response:
    await console_sessions.end(db, request.state.session)
    response = go_to(request, "/login", "You are logged out.")
    set_cookie(request, response, SESSION_COOKIE, "", 0)
    return response


def login_form(
    request: Request, wanted: str, status: int = 200, error: str = "", unsent: Unsent | None = None
) -> Response:
    visit = request.cookies.get(_VISIT_COOKIE) or secrets.token_urlsafe(32)
    csrf = csrf_token(request, visit)
    kept = unsent and unsent.model_dump_json()
    response = show(
        request, "login", status=status, csrf=csrf, next=own_page(wanted), error=error, kept=kept
    )
    set_cookie(request, response, _VISIT_COOKIE, visit)
    return response


async def _enter(
    request: Request, db: Db, key: keys.Key, wanted: str, unsent: Unsent | None = None
) -> Response:
    await console_sessions.end(db, request.cookies.get(SESSION_COOKIE, ""))
    cookie = await console_sessions.start(db, key.id)
    request.state.key, request.state.session = key, cookie
    response = unsent.offer(request) if unsent else go_to(request, own_page(wanted))
    seconds = int(console_sessions.LIFETIME.total_seconds())
    set_cookie(request, response, SESSION_COOKIE, cookie, seconds)
    return response
