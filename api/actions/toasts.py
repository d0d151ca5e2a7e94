"""Toasts as an application or an operator sees them."""

from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import BaseModel, Field, WithJsonSchema

from activities.services import Services
from api.paging import Page, split_page
from models.db import Db
from models.laptops import hosts, toasts
from models.laptops.toasts import Row
from rules.errors import Invalid
from rules.runs import toast_workflow_id
from rules.toasts import Status

# Written out in place, since a delivery's `Status` has that name in the OpenAPI document.
ToastStatus = Annotated[str, WithJsonSchema({"type": "string", "enum": [*Status]})]


def known_status(word: str) -> str:
    if word not in list(Status):
        raise Invalid(f"it must be one of {', '.join(Status)}")
    return word


class ToastAccepted(BaseModel):
    uuid: UUID
    workflow_url: str


class ToastOut(ToastAccepted):
    id: int
    host_id: int
    kind: str
    payload: dict[str, Any]
    status: ToastStatus
    attempt_count: int
    next_attempt_at: datetime | None
    execution_id: UUID | None
    last_exit_code: int | None
    last_reason: str | None
    displayed_at: datetime | None
    acted_at: datetime | None
    action: str | None
    expires_at: datetime | None
    created_at: datetime
    updated_at: datetime
    state: dict[str, Any] = Field(description="The kind's own, such as a patch's `install_at`.")
    item_statuses: dict[str, str]
    notification_id: UUID | None = Field(description="The event whose route made it, if one did.")

    @classmethod
    def of(cls, row: Row, app: Services) -> Self:
        return cls(**row.model_dump(), workflow_url=app.runs.url_of(toast_workflow_id(row.uuid)))


async def list_page(
    app: Services, db: Db, host_id: int, cursor: int | None, limit: int
) -> Page[ToastOut]:
    await hosts.get(db, host_id)
    return await search(app, db, cursor, limit, host=host_id)


async def search(
    app: Services, db: Db, cursor: int | None, limit: int, **filters: int | str | None
) -> Page[ToastOut]:
    found = await toasts.list_page(db, limit + 1, before=cursor, **filters)
    rows, next_ = split_page(found, limit, lambda row: row.id)
    return Page(items=[ToastOut.of(row, app) for row in rows], next=next_)
