"""Answers a notice from its email. Mail scanners fetch links, so only a POST changes anything."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from activities.access import check_access
from api.deps import App, Now
from api.inbox_view import words_or_name
from api.linked.guard import DeadEnd, LinkGuard, Visitor
from api.linked.times import ShownTime
from api.pages import render_page
from channels.wording.events import buttons_for
from models import answers, notifications, receipts, types
from models.receipts import Standing
from rules.clocks import Clock
from rules.content import ALONE
from rules.events import Event
from rules.tokens import Purpose
from rules.types import Channel

router = APIRouter(include_in_schema=False)

ACCESS_SECONDS = 5

Recipient = Annotated[Visitor, Depends(LinkGuard(Purpose.CONFIRM))]


@router.api_route("/confirm", methods=["GET", "HEAD"])
async def show_notice(request: Request, visitor: Recipient, app: App, now: Now) -> HTMLResponse:
    event, standing = await _open(app, visitor)
    user, default = visitor.user, app.settings.default_language
    zone = Clock.of(user, app.settings.language_zones).zone
    buttons = buttons_for(event.spec, user.language, default)

    def shown(at: datetime | None) -> ShownTime | None:
        return ShownTime.of(at, zone, visitor.language) if at else None

    return render_page(
        request,
        "linked/confirm.html",
        language=visitor.language,
        words=words_or_name(event, user, default, ALONE),
        url=event.url,
        buttons=buttons,
        deadline=shown(event.deadline),
        late=event.deadline is not None and (standing.acted_at or now) > event.deadline,
        acted=shown(standing.acted_at),
        answer=next((button.label for button in buttons if button.id == standing.action), None),
        overruled="again" in request.query_params,
    )


@router.post("/confirm")
async def answer_notice(
    visitor: Recipient, app: App, now: Now, token: str = "", action: Annotated[str, Form()] = ""
) -> RedirectResponse:
    event, standing = await _open(app, visitor)
    if action not in event.spec.answers:
        raise DeadEnd(422, "bad_form", visitor.language)
    async with app.transaction() as db:
        first = await answers.act(db, event, visitor.user.id, action, Channel.EMAIL, now)
    again = "" if first or standing.action in (None, action) else "&again=1"
    return RedirectResponse(f"{app.settings.public_path}/confirm?token={token}{again}", 303)


async def _open(app: App, visitor: Visitor) -> tuple[Event, Standing]:
    """The event, if the person may see it at this moment."""
    pair = (UUID(visitor.subject), visitor.user.id)
    async with app.database.connect() as db:
        standing = await receipts.standing(db, *pair)
        if standing is None or standing.withdrawn:
            raise DeadEnd(410, "withdrawn", visitor.language)
        event = await notifications.event(db, pair[0])
        rules = await types.get(db, event.type)
    access = await check_access(app, [(rules.spec.access_url, pair)], ACCESS_SECONDS)
    if access.unanswered:
        raise DeadEnd(503, "unchecked", visitor.language)
    if access.denied:
        raise DeadEnd(403, "denied", visitor.language)
    return event, standing
