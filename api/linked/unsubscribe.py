"""One-click unsubscribe (RFC 8058). Mail scanners fetch links, so only a POST changes anything."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from api.deps import App, Read, Write
from api.linked.guard import LinkGuard, Visitor
from api.pages import render_page
from channels.links import OF_MODE, OF_TYPE
from models import preferences
from models.db import Db
from rules.modes import EmailMode
from rules.people import Choice
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.tokens import Purpose

router = APIRouter(include_in_schema=False)

Subscriber = Annotated[Visitor, Depends(LinkGuard(Purpose.UNSUBSCRIBE))]


@router.api_route("/unsubscribe", methods=["GET", "HEAD"])
async def offer_unsubscribe(
    request: Request, visitor: Subscriber, app: App, db: Read
) -> HTMLResponse:
    optional, fixed = await _covered(db, visitor)
    state = "ask" if optional else "refused" if fixed else "done"
    return _page(request, visitor, app, state, optional, fixed)


@router.post("/unsubscribe")
async def unsubscribe(request: Request, visitor: Subscriber, app: App, db: Write) -> HTMLResponse:
    """The token says it all, so the body is not read, whatever its encoding."""
    optional, fixed = await _covered(db, visitor)
    for rules in optional:
        await preferences.save(db, visitor.user.id, rules.key, Choice(email_mode=EmailMode.NONE))
    state = "refused" if fixed and not optional else "done"
    return _page(request, visitor, app, state, optional, fixed)


async def _covered(db: Db, visitor: Visitor) -> tuple[list[TypeRules], list[TypeRules]]:
    """The link's types that the person can turn off, and those that will be emailed regardless."""
    optional, fixed = [], []
    for rules, channels in await preferences.in_effect(db, visitor.user.id):
        if visitor.subject not in (OF_TYPE + rules.key, OF_MODE + channels.email_mode):
            continue
        if rules.imposed and channels.email_mode is not EmailMode.NONE:
            fixed.append(rules)
        # A type that the installation has only paused must stay off when it resumes.
        elif channels.email_reason is not Reason.EMAIL_OFF:
            optional.append(rules)
    return optional, fixed


def _page(
    request: Request,
    visitor: Visitor,
    app: App,
    state: str,
    optional: list[TypeRules],
    fixed: list[TypeRules],
) -> HTMLResponse:
    def names(types: list[TypeRules]) -> list[str]:
        default = app.settings.default_language
        return [rules.spec.name_in(visitor.user.language, default, rules.key) for rules in types]

    return render_page(
        request,
        "linked/unsubscribe.html",
        language=visitor.language,
        state=state,
        optional=names(optional),
        fixed=names(fixed),
    )
