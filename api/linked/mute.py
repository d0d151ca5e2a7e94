"""Mutes one topic by its link. Mail scanners fetch links, so only a POST changes anything."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import HTMLResponse

from api.deps import Now, Read, Write
from api.linked import elsewhere
from api.linked.guard import LinkGuard, Visitor
from api.linked.look import linked_page
from channels.links import topic_named
from models.db import Db
from models.people import topics
from rules.origins import Origin, Place
from rules.tokens import Purpose

router = APIRouter(include_in_schema=False)

Watcher = Annotated[Visitor, Depends(LinkGuard(Purpose.MUTE))]


@router.api_route("/mute", methods=["GET", "HEAD"])
async def offer_mute(request: Request, visitor: Watcher, db: Read) -> HTMLResponse:
    return await _page(request, visitor, db, undone=False)


@router.post("/mute")
async def mute(
    request: Request, visitor: Watcher, db: Write, now: Now, undo: Annotated[str, Form()] = ""
) -> HTMLResponse:
    topic, origin = topic_named(visitor.subject), Origin(place=Place.MUTE_LINK, at=now)
    await topics.set_muted(db, topic, visitor.user.id, origin, visitor.tenant, muted=not undo)
    return await _page(request, visitor, db, undone=bool(undo))


async def _page(request: Request, visitor: Visitor, db: Db, *, undone: bool) -> HTMLResponse:
    whose = (topic_named(visitor.subject), visitor.user.id, visitor.tenant)
    topic = (await topics.for_events(db, [whose]))[whose]
    where = (await elsewhere.where_muted(db, visitor, [topic.id])).get(topic.id)
    return linked_page(request, "mute", visitor.language, topic=topic, where=where, undone=undone)
