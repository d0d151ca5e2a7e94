"""A user's inbox."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from api.actions import answering
from api.actions.inbox import Inbox, Unread, read_inbox
from api.as_sent import as_sent, or_as_sent
from api.auth import MayRead, ReadUser, WriteUser
from api.deps import App, Now, Read, Write
from api.problems import refusals
from models.db import Db
from models.people import inbox
from rules.fields import Body, Key

router = APIRouter(prefix="/v1/users/{user_id}/inbox", tags=["Inbox"])


class Answer(Body):
    action: Key = Field(examples=["acknowledge"])
    notification_id: UUID | None = Field(
        None, description="The event that the user saw. It must be the one that the item shows."
    )


UpTo = Annotated[
    UUID | None,
    Query(description="The newest `notification_id` that the user saw. Newer events are left."),
]


async def _unread(db: Db, user_id: str, may_read: bool) -> BaseModel:
    return Unread(unread=await inbox.unread(db, user_id)) if may_read else as_sent(Unread)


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


@router.post("/read-all", response_model=or_as_sent(Unread))
async def read_all(
    user: WriteUser, may_read: MayRead, db: Write, now: Now, up_to: UpTo = None
) -> BaseModel:
    """Marks every item as read, and stops their unsent email."""
    await inbox.mark(db, user.id, None, "read", now, up_to)
    return await _unread(db, user.id, may_read)


@router.post("/{item}/read", response_model=or_as_sent(Unread))
async def read_item(
    user: WriteUser, may_read: MayRead, item: UUID, db: Write, now: Now, up_to: UpTo = None
) -> BaseModel:
    """Also stops the item's email, if that has not gone yet."""
    await inbox.mark(db, user.id, item, "read", now, up_to)
    return await _unread(db, user.id, may_read)


@router.post("/{item}/unread", response_model=or_as_sent(Unread))
async def unread_item(
    user: WriteUser, may_read: MayRead, item: UUID, db: Write, now: Now
) -> BaseModel:
    """Makes the item count as unread again."""
    await inbox.mark(db, user.id, item, "unread", now, None)
    return await _unread(db, user.id, may_read)


@router.post("/{item}/archive", response_model=or_as_sent(Unread))
async def archive_item(
    user: WriteUser, may_read: MayRead, item: UUID, db: Write, now: Now, up_to: UpTo = None
) -> BaseModel:
    """Hides the item and, like reading, stops its unsent email."""
    await inbox.mark(db, user.id, item, "archived", now, up_to)
    return await _unread(db, user.id, may_read)


@router.post(
    "/{item}/actions",
    response_model=or_as_sent(Unread),
    responses=refusals(
        {
            403: "The caller may not do this, or the access check denies the user this event.",
            409: "Another answer stands, or the item does not show this `notification_id`.",
            503: "The access check or the database did not answer. Nothing was recorded.",
        }
    ),
)
async def answer_item(
    user: WriteUser, may_read: MayRead, item: UUID, answer: Answer, app: App, now: Now
) -> BaseModel:
    """The first answer stands, and settles the event's toasts, emails and reminders.

    A snooze is no answer. It gets 422 if the item no longer offers it.
    """
    unread = await answering.answer_item(
        app, user.id, item, answer.action, answer.notification_id, now
    )
    return Unread(unread=unread) if may_read else as_sent(Unread)
