"""Why each person did or did not get each message."""

from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field

from activities.services import Services
from api.paging import Page, split_page
from models.db import Db
from models.events import notifications, timeline
from models.events.timeline import Entry
from models.tables.events import Notification
from rules.reasons import Reason, explain
from rules.runs import notification_workflow_id


class Decision(BaseModel):
    at: datetime
    user: str | None
    channel: str | None = Field(description="Null where it concerns every channel.")
    event: str = Field(examples=["skipped"])
    reason: str | None = Field(examples=["already_read"])
    explanation: str | None = Field(examples=[Reason.ALREADY_READ.meaning])
    detail: str | None

    @classmethod
    def of(cls, entry: Entry, user_id: str | None) -> Self:
        return cls(
            at=entry.at,
            user=entry.user_id or user_id,
            channel=entry.channel,
            event=entry.event,
            reason=entry.reason,
            explanation=explain(entry.reason, entry.channel),
            detail=entry.detail,
        )


class Story(BaseModel):
    notification_id: UUID
    type: str
    tenant: str | None
    created_at: datetime
    workflow_url: str
    decisions: list[Decision]


async def _entries_for(
    db: Db, row: Notification, user_id: str, after: int, limit: int
) -> list[Entry]:
    entries = await timeline.of_user(db, row.id, user_id, after, limit)
    # Once the fan-out has passed everyone, silence about a user means just one thing.
    if not entries and not after and row.step != 0:
        return [Entry(row.id, user_id, row.starts_at, None, "skipped", Reason.NOT_A_RECIPIENT)]
    return entries


async def of_event(
    db: Db, notification_id: UUID, user: str | None, cursor: int, limit: int
) -> Page[Decision]:
    row = await notifications.get(db, notification_id)
    if user:
        found = await _entries_for(db, row, user, cursor, limit + 1)
    else:
        found = await timeline.of_everyone(db, row.id, cursor, limit + 1)
    entries, next_ = split_page(found, limit, lambda entry: entry.id)
    return Page(items=[Decision.of(entry, user) for entry in entries], next=next_)


async def of_user(
    app: Services, db: Db, user_id: str, cursor: UUID | None, limit: int, tenant: str | None = None
) -> Page[Story]:
    ids, next_ = split_page(
        await timeline.events_of_user(db, user_id, cursor, limit + 1, tenant), limit, str
    )
    stories = []
    for id_ in ids:
        if row := await notifications.find(db, id_):
            entries = await timeline.of_user(db, id_, user_id)
            stories.append(
                Story(
                    notification_id=id_,
                    type=row.type,
                    tenant=row.tenant,
                    created_at=row.created_at,
                    workflow_url=app.runs.url_of(notification_workflow_id(id_)),
                    decisions=[Decision.of(entry, user_id) for entry in entries],
                )
            )
    return Page(items=stories, next=next_)
