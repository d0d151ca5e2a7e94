"""The events that an email counts and does not show: the rest of a digest or of a group."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from activities.access import check_access
from api.deps import App, Now
from api.linked.guard import ACCESS_SECONDS, DeadEnd, LinkGuard, Visitor
from api.linked.look import linked_page
from api.linked.notices import ShownEvent
from channels.links import OF_EMAIL
from models.delivery import emailed
from models.events import notifications, types
from rules.tokens import Purpose

router = APIRouter(include_in_schema=False)

# As many as one request to an access check can ask about.
PAGE = 50

Reader = Annotated[Visitor, Depends(LinkGuard(Purpose.CONFIRM, f"{OF_EMAIL}(.+)"))]


@router.api_route("/more", methods=["GET", "HEAD"])
async def show_more(
    request: Request, visitor: Reader, app: App, now: Now, after: str = ""
) -> HTMLResponse:
    user, delivery_id = visitor.user, UUID(visitor.subject)
    try:
        last_shown = UUID(after) if after else None
    except ValueError:
        raise DeadEnd(403, "bad_link", visitor.language) from None
    async with app.database.connect() as db:
        found = await emailed.events_after(db, delivery_id, user.id, last_shown, PAGE + 1)
        page = dict(found[:PAGE])
        standing_ids = (id_ for id_ in page if not page[id_].withdrawn)
        events = await notifications.events(db, standing_ids, user.id)
        by_key = await types.load_for(db, ((e.type, e.tenant) for e in events.values()))
    rules = {id_: by_key[event.type].within(event.tenant) for id_, event in events.items()}
    questions = [(rules[e.id].spec.access_url, (e.id, user.id)) for e in events.values()]
    access = await check_access(app, questions, ACCESS_SECONDS)
    hidden = {id_ for id_, _ in (*access.denied, *access.unanswered)}
    notices = [
        (
            await ShownEvent.of(events[id_], rules[id_], standing, visitor, app.settings, now),
            app.links.confirm(visitor.handle, id_),
        )
        for id_, standing in page.items()
        if id_ in events and id_ not in hidden
    ]
    goes_on = len(found) > PAGE
    return linked_page(
        request,
        "more",
        visitor.language,
        status=503 if access.unanswered and not notices else 200,
        notices=notices,
        unchecked=len(access.unanswered),
        left_out=not page or len(notices) + len(access.unanswered) < len(page),
        older=goes_on and app.links.more(visitor.handle, delivery_id, found[PAGE - 1][0]),
    )
