"""Who is using the console: its cookies, its CSRF tokens and its guards."""

import hmac
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response

from api.deps import App
from config.settings import Settings
from models.operations import console_sessions
from models.operations.keys import Key, Scope
from models.tenants import tenants
from rules.errors import Forbidden, Unauthorized
from rules.loopback import is_loopback
from rules.tokens import derive_key

SESSION_COOKIE = "tocsin_session"
# A type's form has a field for each text on each channel, in up to 200 languages.
_MAX_FIELDS = 15_000


def settings_of(request: Request) -> Settings:
    settings: Settings = request.app.state.services.settings
    return settings


def _is_loopback_http(url: str) -> bool:
    parts = urlsplit(url)
    host = parts.hostname or ""
    # Browsers keep every name under .localhost on the machine, which a resolver need not.
    return parts.scheme == "http" and (is_loopback(host) or host.endswith(".localhost"))


def set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int | None = None
) -> None:
    """Zero seconds removes it, and None keeps it until the browser closes."""
    settings = settings_of(request)
    response.set_cookie(
        name,
        value,
        max_age=seconds,
        path=f"{settings.public_path}/console",
        secure=not _is_loopback_http(settings.public_url),
        httponly=True,
        samesite="lax",
    )


def _csrf(secret: str, cookie: str) -> str:
    return derive_key(secret, f"csrf {cookie}").hex()


def csrf_token(request: Request, cookie: str) -> str:
    return _csrf(settings_of(request).secrets[0], cookie)


async def passes_csrf(request: Request, cookie: str) -> bool:
    # A neighbouring subdomain or port can plant cookies, so the browser's own word counts too.
    if not cookie or request.headers.get("sec-fetch-site") in ("same-site", "cross-site"):
        return False
    given = str((await request.form()).get("csrf", "")).encode(errors="replace")
    accepted = (_csrf(secret, cookie).encode() for secret in settings_of(request).secrets)
    return any(hmac.compare_digest(given, token) for token in accepted)


async def _keep_form(request: Request) -> None:
    """Only on the browser's word that it is from our own page. No other site can forge that."""
    if request.method == "POST" and request.headers.get("sec-fetch-site") == "same-origin":
        request.state.unsent = await request.form(max_fields=_MAX_FIELDS)


@dataclass(frozen=True)
class ConsoleGuard:
    """A session whose key has this scope, or any key for None. A POST needs its CSRF token."""

    scope: Scope | None

    async def __call__(self, request: Request, services: App) -> Key:
        cookie = request.cookies.get(SESSION_COOKIE, "")
        async with services.database.connect() as db:
            key = await console_sessions.key_of(db, cookie)
            await services.channels.notice_use(db)
            request.state.has_tenants = await tenants.any_exist(db)
        if key is None:
            await _keep_form(request)
            raise Unauthorized("log in to the console")
        request.state.key, request.state.session = key, cookie
        if request.method == "POST":
            form = await request.form(max_fields=_MAX_FIELDS)
            if not await passes_csrf(request, cookie):
                await _keep_form(request)
                raise Forbidden("this form is from another login or site: reload it and try again")
            request.state.back = form.get("back")
        if self.scope and not key.allows(self.scope):
            raise Forbidden(f"this needs a key with the {self.scope} scope: log in with one")
        return key


LOGGED_IN = Depends(ConsoleGuard(None))
LOOK = Depends(ConsoleGuard(Scope.READ))
COMPOSE = Depends(ConsoleGuard(Scope.SEND))
MANAGE = Depends(ConsoleGuard(Scope.ADMIN))
# The API lets `send` change users, and these pages show what they change.
CHANGE_PEOPLE = (COMPOSE, LOOK)

Operator = Annotated[Key, LOGGED_IN]
Looker = Annotated[Key, LOOK]
Composer = Annotated[Key, COMPOSE]
