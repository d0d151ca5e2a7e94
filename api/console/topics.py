"""Topics: their names, who watches each, and who has muted it."""

import re
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from api.actions import topic_changes as changes
from api.actions import topics as actions
from api.audit import auditor
from api.auth import Chooser
from api.console.editing import Document, Editing
from api.console.forms import Fields, Posted, checked
from api.console.rendering import PAGE_SIZE, go_back, go_to, show, with_query
from api.console.session import CHANGE_PEOPLE, LOOK
from api.deps import ChangeUser, Read
from models.db import Db
from models.people import tenant_choices, topics, users
from rules.errors import Conflict, Invalid
from rules.fields import Name
from rules.topics import Membership, TopicFields

router = APIRouter()

# In the query, since an id may hold a slash or be "..".
TopicInQuery = Annotated[Name, Query(alias="name")]

# A comma within quotes is part of a name, as in `"Novak, Ada" <ada@example.org>`.
_PERSON = re.compile(r'(?:"[^"\n]*"|[^\n,;])+')
_WATCH = Membership(watching=True)
_BUTTONS = {
    "remove": (Membership(watching=False), "Removed. They no longer watch this topic."),
    "mute": (Membership(muted=True), "Muted. Its events reach them only if they are named."),
    "unmute": (Membership(muted=False), "Unmuted."),
}


@router.get("/topics", dependencies=[LOOK])
async def show_topics(request: Request, db: Read, cursor: Name | None = None) -> Response:
    return await _list_page(request, db, Fields({}), cursor)


@router.post("/topics", dependencies=CHANGE_PEOPLE)
async def create(request: Request, fields: Posted, db: ChangeUser, origin: Chooser) -> Response:
    with fields.checking():
        topic = checked("id", Name, fields.get("id").strip())
        if (await topics.load(db, [topic]))[0].exists:
            raise Conflict("a topic has this id already: open it, or choose another", "id")
    with fields.checking():
        named, people = await _given_in(db, fields)
        if not (named.name or people):
            raise Invalid("give it a name, or someone to watch it", "name")
        audit = await auditor(request, db)
        await changes.rename(db, topic, named, audit)
        await changes.change(db, topic, people, _WATCH, origin, audit)
        return go_to(request, with_query("/topic", name=topic), "Created.")
    return await _list_page(request, db, fields, None)


@router.get("/topic", dependencies=[LOOK])
async def show_topic(
    request: Request, topic: TopicInQuery, db: Read, muted: bool = False, cursor: Name | None = None
) -> Response:
    return await _topic_page(request, db, topic, None, muted, cursor)


@router.post("/topic", dependencies=CHANGE_PEOPLE)
async def save(
    request: Request, topic: TopicInQuery, fields: Posted, db: ChangeUser, origin: Chooser
) -> Response:
    """Its name, if that was edited, and the people to add."""
    await topics.hold_name(db, topic)
    stored = _document((await topics.load(db, [topic]))[0])
    editing = Editing.posted(request, fields, stored)
    if (names := editing.edited(stored)) is not None:
        with fields.checking():
            named, people = await _given_in(db, fields)
            audit = await auditor(request, db)
            if names:
                await changes.rename(db, topic, named, audit)
            added = await changes.change(db, topic, people, _WATCH, origin, audit)
            notice = f"Saved. People added: {added}." if people else "Saved."
            return go_to(request, with_query("/topic", name=topic), notice)
    return await _topic_page(request, db, topic, editing)


@router.post("/topic/person", dependencies=CHANGE_PEOPLE)
async def change_person(
    request: Request,
    topic: Annotated[Name, Form()],
    user: Annotated[Name, Form()],
    do: Annotated[Literal["remove", "mute", "unmute"], Form()],
    db: ChangeUser,
    origin: Chooser,
) -> Response:
    given, notice = _BUTTONS[do]
    await changes.change(db, topic, [user], given, origin, await auditor(request, db))
    return go_back(request, notice)


@router.post("/topic/delete", dependencies=CHANGE_PEOPLE)
async def delete(request: Request, topic: Annotated[Name, Form()], db: ChangeUser) -> Response:
    await changes.delete(db, topic, await auditor(request, db))
    return go_to(request, "/topics", "Deleted. Its events stay.")


def _document(topic: topics.Topic) -> Document:
    return {"name": topic.name or ""}


async def _given_in(db: Db, fields: Fields) -> tuple[TopicFields, list[str]]:
    """Its name, and the ids of the people to add."""
    with fields.checking():
        named = TopicFields(name=fields.get("name").strip() or None)
    typed = filter(None, map(str.strip, _PERSON.findall(fields.get("people"))))
    people = await changes.users_meant(db, list(typed), "people")
    fields.stop_if_refused()
    return named, people


async def _list_page(request: Request, db: Db, fields: Fields, cursor: str | None) -> Response:
    page = await actions.list_page(db, cursor, PAGE_SIZE)
    status = 422 if fields.errors else 200
    return show(request, "topics", status=status, page=page, cursor=cursor, fields=fields)


async def _topic_page(
    request: Request,
    db: Db,
    topic_id: str,
    posted: Editing | None,
    muted: bool = False,
    cursor: str | None = None,
) -> Response:
    """Any id has one, since an event may name a topic that nobody has joined."""
    [topic] = await topics.load(db, [topic_id])
    page = await actions.subscribers(db, topic_id, cursor, PAGE_SIZE, muted=muted or None)
    return (posted or Editing.begun(_document(topic))).page(
        request,
        "topic",
        topic=topic,
        page=page,
        users=await users.find_many(db, [person.id for person in page.items]),
        reach=await tenant_choices.reach_of_mutes(db, ((topic_id, p.id) for p in page.items)),
        muted=muted,
        cursor=cursor,
    )
