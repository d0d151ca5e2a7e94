"""Who has seen an event, and why the others have not."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Header, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, BeforeValidator, Field

from api.actions.coverage import CSV_COLUMNS
from api.auth import READ
from api.deps import App, Read
from api.downloads import coverage_csv
from api.paging import Limit, Page, split_page
from api.spreadsheet import csv_lines
from models.events import coverage, notifications
from models.events.coverage import Person
from rules.coverage import Reach
from rules.fields import Name

router = APIRouter(tags=["Notifications"], dependencies=[READ])

_CSV_EXAMPLE = csv_lines(
    [[*CSV_COLUMNS], ["42", "Ada", "ada@example.org", "not_reached", *[""] * 6, "0", ""]]
)


def _split_at_commas(values: list[str]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",")]


Statuses = Annotated[
    list[Reach],
    BeforeValidator(_split_at_commas),
    Query(default_factory=list, description="Repeat it, or list several with commas."),
]


class Totals(BaseModel):
    acted: int
    seen: int
    emailed: int
    sent: int
    not_reached: int


class Coverage(Page[Person]):
    totals: Totals | None = Field(
        description="Of everyone, whatever `status` asks for. Only the first page has them."
    )
    answers: dict[str, int] | None = Field(
        description="How many gave each answer, or were `resolved`. On the first page only.",
        examples=[{"restarted": 104, "resolved": 8}],
    )
    snoozed: int | None = Field(
        description="How many have a snooze under way. On the first page only.", examples=[12]
    )
    routing: bool = Field(description="Some recipients are not counted or listed yet.")
    deadline: datetime | None
    withdrawn_at: datetime | None


@router.get(
    "/v1/notifications/{notification_id}/coverage",
    response_model=Coverage,
    responses={200: {"content": {"text/csv": {"example": _CSV_EXAMPLE}}}},
)
async def get_coverage(
    notification_id: UUID,
    app: App,
    db: Read,
    status: Statuses,
    format: Literal["json", "csv"] | None = None,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
    cursor: Name | None = None,
    limit: Limit = 100,
) -> Coverage | StreamingResponse:
    """Each recipient with one status. As CSV it has everyone who matches, and no pages."""
    row = await notifications.get(db, notification_id)
    event = await notifications.event(db, notification_id)
    withdrawn, routing = row.withdrawn_at is not None, row.step == 0
    if format == "csv" or (format is None and accept.lower().startswith("text/csv")):
        return coverage_csv(app, row, event, status)
    found = await coverage.people(db, event, status, cursor or "", limit + 1, withdrawn=withdrawn)
    people, next_ = split_page(found, limit, lambda person: person.user)
    replies = None if cursor else await coverage.replies(db, event)
    return Coverage(
        items=list(people),
        next=next_,
        # Counting everyone for each page would make a walk through all pages quadratic.
        totals=None if cursor else Totals.model_validate(await coverage.totals(db, event.id)),
        answers=replies.answers if replies else None,
        snoozed=replies.snoozed if replies else None,
        routing=routing,
        deadline=row.deadline,
        withdrawn_at=row.withdrawn_at,
    )
