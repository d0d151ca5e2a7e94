"""Answers a notice by its link. Mail scanners fetch links, so only a POST changes anything."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from api.actions.answering import Pressed, open_event, press
from api.deps import App, Now
from api.linked.guard import DeadEnd, LinkGuard, Visitor
from api.linked.look import linked_page
from api.linked.notices import ShownEvent
from models.events.receipts import Standing
from rules.errors import Forbidden, NotFound, Unavailable
from rules.events import Event
from rules.preferences import TypeRules
from rules.tokens import Purpose
from rules.types import CHANNEL_NAME, BuiltIn

router = APIRouter(include_in_schema=False)

# The event's id, and the channel that carried the link unless that is email.
Recipient = Annotated[
    Visitor, Depends(LinkGuard(Purpose.CONFIRM, f"([0-9a-f]{{32}}(?::{CHANNEL_NAME})?)"))
]


@router.api_route("/confirm", methods=["GET", "HEAD"])
async def show_notice(request: Request, visitor: Recipient, app: App, now: Now) -> HTMLResponse:
    event, rules, standing = await _open(app, visitor)
    return linked_page(
        request,
        "confirm",
        visitor.language,
        notice=await ShownEvent.of(event, rules, standing, visitor, app.settings, now),
        overruled="again" in request.query_params,
        no_snooze="late" in request.query_params,
    )


@router.post("/confirm")
async def answer_notice(
    visitor: Recipient, app: App, now: Now, token: str = "", action: Annotated[str, Form()] = ""
) -> RedirectResponse:
    event, *_ = await _open(app, visitor)
    if action not in [*event.spec.answers, *event.spec.snoozes]:
        raise DeadEnd(422, "bad_form", visitor.language)
    channel = visitor.subject.partition(":")[2] or BuiltIn.EMAIL
    async with app.transaction() as db:
        pressed = await press(app, db, event, visitor.user.id, action, channel, now)
    again = {Pressed.OVERRULED: "&again=1", Pressed.NO_SNOOZE: "&late=1"}.get(pressed, "")
    return RedirectResponse(f"{app.settings.public_path}/confirm?token={token}{again}", 303)


async def _open(app: App, visitor: Visitor) -> tuple[Event, TypeRules, Standing]:
    try:
        return await open_event(app, UUID(visitor.subject[:32]), visitor.user.id)
    except NotFound:
        raise DeadEnd(410, "withdrawn", visitor.language) from None
    except Unavailable:
        raise DeadEnd(503, "unchecked", visitor.language) from None
    except Forbidden:
        raise DeadEnd(403, "denied", visitor.language) from None
