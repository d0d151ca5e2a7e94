"""Who followed a link, and the page for one that leads nowhere."""

import re
from contextlib import suppress
from dataclasses import dataclass

import psycopg
from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from api.actions import channels
from api.deps import App, Now
from api.linked.look import linked_page, read_brand
from api.problems import database_down
from channels.wording import phrases
from models.people import users
from models.tables.people import User
from models.tenants import tenants
from rules.errors import Unauthorized
from rules.languages import MAX_LENGTH
from rules.tenants import handle_in
from rules.tokens import USER_TOKEN_PREFIX, Handle, Purpose

# A person is waiting for the page.
ACCESS_SECONDS = 5


class DeadEnd(Exception):
    """`cause` names the entries of settings.toml that explain it."""

    def __init__(self, status: int, cause: str, language: str) -> None:
        self.status, self.cause, self.language = status, cause, language


async def explain_dead_end(request: Request, error: DeadEnd) -> HTMLResponse:
    advice = f"{error.cause}_help"
    # With other channels, the link may not have come in an email.
    if channels.in_use(request.app.state.services) and f"{advice}_any" in phrases("en", "settings"):
        advice += "_any"
    return linked_page(
        request, "dead_end", error.language, status=error.status, cause=error.cause, advice=advice
    )


async def explain_outage(request: Request, error: Exception) -> Response:
    """A page for whoever followed a link, and the API's problem for everyone else."""
    if language := getattr(request.state, "link_language", None):
        return await explain_dead_end(request, DeadEnd(503, "outage", language))
    return await database_down(request, error)


def browser_language(request: Request, app: App) -> str:
    """For a visitor who is not known yet. It is also noted for the page that explains an outage."""
    asked = request.headers.get("accept-language", "").partition(",")[0].partition(";")[0]
    language = request.state.link_language = asked[:MAX_LENGTH] or app.settings.default_language
    return language


@dataclass(frozen=True, slots=True)
class Visitor:
    user: User
    subject: str
    # Their own, else the default. It need not be one that Tocsin ships.
    language: str
    # That of the message which the link came in. The page keeps to it.
    tenant: str | None
    # For the links that the page itself has.
    handle: Handle


@dataclass(frozen=True)
class LinkGuard:
    """The user whom a token with this purpose was made for. No cookie plays a part."""

    purpose: Purpose
    # Tells apart the pages that share a purpose. Its group is the visitor's subject.
    subject: str = "(.*)"

    async def __call__(self, request: Request, services: App, now: Now, token: str = "") -> Visitor:
        default = services.settings.default_language
        language, cause, tenant = browser_language(request, services), "bad_link", None
        try:
            if self.purpose is Purpose.PREFERENCES and token.startswith(USER_TOKEN_PREFIX):
                handle, subject = services.tokens.read_user_token(token, now)[0], ""
                find, if_gone = users.by_handle, cause
            else:
                handle, subject = services.tokens.read_any(self.purpose, token)
                find, if_gone = users.by_link_handle, "old_link"
            async with services.database.connect() as db:
                own_handle, tenant = await tenants.of_token(db, handle)
                cause = if_gone
                user = await find(db, own_handle)
                await read_brand(request, db, tenant)
        except Unauthorized:
            # The link is bad whether or not the database answers.
            with suppress(psycopg.OperationalError):
                async with services.database.connect() as db:
                    await read_brand(request, db, tenant)
            raise DeadEnd(403, cause, language) from None
        if not (named := re.fullmatch(self.subject, subject)):
            raise DeadEnd(403, "bad_link", language)
        within = tenant.id if tenant else None
        return Visitor(
            user, named[1], user.language or default, within, handle_in(tenant, user.link_handle)
        )
