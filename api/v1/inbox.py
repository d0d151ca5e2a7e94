"""A user's inbox."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from api.auth import ReadUser, WriteUser
from api.deps import App, Now, Read, Write
from api.inbox_view import Inbox, read_inbox
from models import answers, inbox, notifications
from models.db import Db
from rules.fields import Body, Key
from rules.types import Channel

router = APIRouter(prefix="/v1/users/{user_id}/inbox", tags=["Inbox"])


class Unread(BaseModel):
    unread: int


class Answer(Body):
    action: Key = Field(examples=["acknowledge"])


async def _mark(db: Db, user_id: str, item: UUID | None, how: inbox.Mark, now: datetime) -> Unread:
    await inbox.mark(db, user_id, item, how, now)
    return Unread(unread=await inbox.unread(db, user_id))


@router.get("")
async def get_inbox(
    user: ReadUser,
    app: App,
    now: Now,
    cursor: UUID | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Inbox:
    """Newest first. An item that the access check now denies is left out."""
    return await read_inbox(app, user, cursor, limit, now)


@router.get("/count")
async def count_unread(user: ReadUser, db: Read) -> Unread:
    """Asks no access check: it goes by the latest answers."""
    return Unread(unread=await inbox.unread(db, user.id))


@router.post("/read-all")
async def read_all(user: WriteUser, db: Write, now: Now) -> Unread:
    """Marks every item as read, and stops their unsent email."""
    return await _mark(db, user.id, None, "read", now)


@router.post("/{item}/read")
async def read_item(user: WriteUser, item: UUID, db: Write, now: Now) -> Unread:
    """Also stops the item's email, if that has not gone yet."""
    return await _mark(db, user.id, item, "read", now)


@router.post("/{item}/unread")
async def unread_item(user: WriteUser, item: UUID, db: Write, now: Now) -> Unread:
    """Makes the item count as unread again."""
    return await _mark(db, user.id, item, "unread", now)


@router.post("/{item}/archive")
async def archive_item(user: WriteUser, item: UUID, db: Write, now: Now) -> Unread:
    """Hides the item and, like reading, stops its unsent email."""
    return await _mark(db, user.id, item, "archived", now)


@router.post("/{item}/actions")
async def answer_item(user: WriteUser, item: UUID, answer: Answer, db: Write, now: Now) -> Unread:
    """The first answer stands, and settles the event's toasts, emails and reminders."""
    event = await notifications.event(db, await inbox.newest_event(db, user.id, item))
    await answers.act(db, event, user.id, answer.action, Channel.INBOX, now)
    return await _mark(db, user.id, item, "read", now)
