"""A user's inbox."""

from dataclasses import replace
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field, field_validator

from api.actions import answering
from api.actions.inbox import Inbox, Unread, read_inbox
from api.as_sent import as_sent, or_as_sent
from api.auth import MayRead, ReadUser, Within, WriteUser
from api.deps import App, Now, Read, Write
from api.problems import refusals
from api.unknown_input import MAY_SAY_NOTHING
from models.db import Db
from models.people import inbox, inbox_marks
from models.people.inbox import Among, Filter
from rules.errors import Invalid
from rules.fields import Body, Key, Name

router = APIRouter(prefix="/v1/users/{user_id}/inbox", tags=["Inbox"])

MAX_TYPES = 100


class Answer(Body):
    action: Key = Field(examples=["acknowledge"])
    notification_id: UUID | None = Field(
        None, description="The event that the user saw. It must be the one that the item shows."
    )


class ReadAll(Body):
    group: Name | None = Field(
        None, description="Only the events with this `group`.", examples=["post-1"]
    )

    @field_validator("group", mode="before", json_schema_input_type=Name)
    @classmethod
    def _is_given(cls, group: object) -> object:
        """A variable that was never set would otherwise mark the whole inbox."""
        if group is None:
            raise Invalid("name a group, or leave this field out to mark every item")
        return group


async def _among(
    tenant: Within,
    type: Annotated[
        list[Key] | None,
        Query(max_length=MAX_TYPES, description="Only items of this type. It may be repeated."),
    ] = None,
) -> Among:
    return Among(type or (), tenant=tenant)


AmongThese = Annotated[Among, Depends(_among)]
UpTo = Annotated[
    UUID | None,
    Query(description="The newest `notification_id` that the user saw. Newer events are left."),
]


async def _unread(db: Db, user_id: str, tenant: str | None, may_read: bool) -> BaseModel:
    if not may_read:
        return as_sent(Unread)
    return Unread(unread=await inbox.unread(db, user_id, Among(tenant=tenant)))


@router.get("")
async def get_inbox(
    user: ReadUser,
    app: App,
    now: Now,
    among: AmongThese,
    unread: Annotated[
        bool | None, Query(description="Only unread items, or with `false` only read ones.")
    ] = None,
    archived: Annotated[bool, Query(description="The archive, in place of the inbox.")] = False,
    cursor: UUID | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Inbox:
    """Newest first. An item that the access check now denies is left out."""
    return await read_inbox(app, user, Filter(among, unread, archived), cursor, limit, now)


@router.get("/count")
async def count_unread(user: ReadUser, db: Read, among: AmongThese) -> Unread:
    """Asks no access check: it goes by the latest answers."""
    return Unread(unread=await inbox.unread(db, user.id, among))


@router.post("/read-all", response_model=or_as_sent(Unread))
async def read_all(
    user: WriteUser,
    may_read: MayRead,
    db: Write,
    now: Now,
    among: AmongThese,
    only: Annotated[ReadAll | None, MAY_SAY_NOTHING] = None,
    up_to: UpTo = None,
) -> BaseModel:
    """Marks every item as read, or those of one group, and stops their unsent email."""
    among = replace(among, group=only.group) if only else among
    await inbox_marks.mark(db, user.id, None, "read", now, up_to, among)
    return await _unread(db, user.id, among.tenant, may_read)


@router.post("/{item}/read", response_model=or_as_sent(Unread))
async def read_item(
    user: WriteUser,
    tenant: Within,
    may_read: MayRead,
    item: UUID,
    db: Write,
    now: Now,
    up_to: UpTo = None,
) -> BaseModel:
    """Also stops the item's email, if that has not gone yet."""
    await inbox_marks.mark(db, user.id, item, "read", now, up_to, Among(tenant=tenant))
    return await _unread(db, user.id, tenant, may_read)


@router.post("/{item}/unread", response_model=or_as_sent(Unread))
async def unread_item(
    user: WriteUser, tenant: Within, may_read: MayRead, item: UUID, db: Write, now: Now
) -> BaseModel:
    """Makes the item count as unread again."""
    await inbox_marks.mark(db, user.id, item, "unread", now, None, Among(tenant=tenant))
    return await _unread(db, user.id, tenant, may_read)


@router.post("/{item}/archive", response_model=or_as_sent(Unread))
async def archive_item(
    user: WriteUser,
    tenant: Within,
    may_read: MayRead,
    item: UUID,
    db: Write,
    now: Now,
    up_to: UpTo = None,
) -> BaseModel:
    """Hides the item and, like reading, stops its unsent email."""
    await inbox_marks.mark(db, user.id, item, "archived", now, up_to, Among(tenant=tenant))
    return await _unread(db, user.id, tenant, may_read)


@router.post("/{item}/unarchive", response_model=or_as_sent(Unread))
async def unarchive_item(
    user: WriteUser, tenant: Within, may_read: MayRead, item: UUID, db: Write, now: Now
) -> BaseModel:
    """Returns the item to its place in the inbox, read or unread as it was."""
    await inbox_marks.mark(db, user.id, item, "unarchived", now, None, Among(tenant=tenant))
    return await _unread(db, user.id, tenant, may_read)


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
    user: WriteUser,
    tenant: Within,
    may_read: MayRead,
    item: UUID,
    answer: Answer,
    app: App,
    now: Now,
) -> BaseModel:
    """The first answer stands, and settles the event's toasts, emails and reminders.

    A snooze is no answer. It gets 422 if the item no longer offers it.
    """
    unread = await answering.answer_item(
        app, user.id, item, answer.action, answer.notification_id, now, tenant
    )
    return Unread(unread=unread) if may_read else as_sent(Unread)
