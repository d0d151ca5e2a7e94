"""One field that finds people, guests, events and hosts."""

from contextlib import suppress
from uuid import UUID

from fastapi import APIRouter, Request, Response

from api.actions.hosts import HostOut
from api.console.hosts import Presence
from api.console.listing import headings
from api.console.rendering import PAGE_SIZE, show
from api.console.session import LOOK
from api.deps import App, Now
from models.operations import search
from rules.fields import Label

router = APIRouter()


@router.get("/search", dependencies=[LOOK])
async def show_search(request: Request, app: App, now: Now, q: Label = "") -> Response:
    text, event_id = q.strip(), None
    with suppress(ValueError):
        event_id = UUID(text.removeprefix("notification:"))
    async with app.database.connect() as db:
        people = await search.people(db, text, PAGE_SIZE) if text else []
        found_guests = await search.guests(db, text, PAGE_SIZE) if text else []
        events = await search.events(db, event_id, text)
        laptops = await search.hosts(db, text, PAGE_SIZE) if text else []
        presence = await Presence.read(db, now)
    return show(
        request,
        "search",
        q=text,
        limit=PAGE_SIZE,
        people=people,
        guests=found_guests,
        events=await headings(app, events),
        hosts=list(map(HostOut.of, laptops)),
        presence=presence,
    )
