"""Events: the latest, each one's coverage, and its timeline for one person."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Query, Request, Response

from api.actions import answering, deliveries
from api.actions.notifications import withdraw_event
from api.actions.timeline import of_event
from api.audit import Audit
from api.console.choices import Choices
from api.console.forms import Fields
from api.console.listing import heading_of, headings, recipient_called, standing_of, with_subjects
from api.console.rendering import PAGE_SIZE, go_back, show
from api.console.session import LOOK, MANAGE
from api.console.tenant_filter import tenant_called
from api.console.times import viewer_zone
from api.deps import App, Now, Read, Write
from api.downloads import coverage_csv
from api.paging import split_page
from models.content import attachments, hidden
from models.delivery import delivery_items
from models.events import coverage, listing, notifications, timeline
from models.operations import waiting
from models.operations.overview import COUNT_UP_TO
from models.people import guests, users
from rules.coverage import Reach
from rules.fields import Label, Name
from rules.recipients import GUEST_PREFIX
from rules.types import BUILT_IN

router = APIRouter(prefix="/events")

MAX_DECISIONS = 500


@router.get("", dependencies=[LOOK])
async def show_events(
    request: Request, app: App, now: Now, cursor: UUID | None = None, tenant: Label = ""
) -> Response:
    fields, found = Fields({"tenant": tenant}), []
    async with app.database.connect() as db:
        with fields.checking():
            only = listing.Filter(tenant=await tenant_called(db, fields))
            found = await listing.page(db, only, cursor, PAGE_SIZE + 1, now)
    rows, next_ = split_page(found, PAGE_SIZE, lambda row: row.id)
    events = await headings(app, rows)
    return show(request, "events", events=events, cursor=cursor, next=next_, fields=fields)


@router.get("/{event_id}", dependencies=[LOOK])
async def show_event(
    request: Request,
    event_id: UUID,
    app: App,
    reach: Reach | None = None,
    cursor: Label = "",
    everyone: bool = False,
) -> Response:
    """It counts a bounded number of people, unless it is asked to count `everyone`."""
    heading = await heading_of(app, event_id)
    async with app.database.connect() as db:
        partial = not everyone and await coverage.is_larger(db, event_id, COUNT_UP_TO)
        among = COUNT_UP_TO + 1 if partial else None
        found = await coverage.people(
            db,
            heading.event,
            [reach] if reach else [],
            cursor,
            PAGE_SIZE + 1,
            withdrawn=heading.row.withdrawn_at is not None,
        )
        people, next_ = split_page(found, PAGE_SIZE, lambda person: person.user)
        totals = await coverage.totals(db, event_id, among)
        if all(step.channel in BUILT_IN for step in heading.event.spec.route or []):
            del totals[Reach.SENT]
        return show(
            request,
            "event",
            heading=heading,
            totals=totals,
            replies=await coverage.replies(db, heading.event, among),
            partial=partial,
            bound=COUNT_UP_TO,
            everyone=int(everyone),
            reach=reach,
            people=people,
            choices=await Choices.of(
                db, [one.user for one in people], [heading.row], viewer_zone(request)
            ),
            fields=Fields({}),
            cursor=cursor,
            next=next_,
            wiped=heading.event.hidden and not await hidden.is_kept(db, event_id),
            files=[] if heading.event.hidden else await attachments.listed(db, event_id),
            guest_prefix=GUEST_PREFIX,
            notes=await timeline.of_user(db, event_id, "", limit=PAGE_SIZE),
        )


@router.get("/{event_id}/coverage.csv", dependencies=[LOOK])
async def download_coverage(
    event_id: UUID, app: App, db: Read, reach: Reach | None = None
) -> Response:
    row, event = await notifications.get(db, event_id), await notifications.event(db, event_id)
    return coverage_csv(app, row, event, [reach] if reach else [])


@router.get("/{event_id}/timeline", dependencies=[LOOK])
async def show_timeline(
    request: Request, event_id: UUID, app: App, typed: Annotated[Label, Query(alias="user")] = ""
) -> Response:
    fields, user = Fields({"user": typed}), None
    async with app.database.connect() as db:
        with fields.checking():
            user = await recipient_called(db, typed, event_id)
    heading = await heading_of(app, event_id, user)
    if user is None:
        return show(request, "timeline_of_nobody", status=404, heading=heading, fields=fields)
    async with app.database.connect() as db:
        emails = await delivery_items.deliveries_of(db, event_id, user)
        return show(
            request,
            "timeline",
            heading=heading,
            user_id=user,
            user=await users.find(db, user),
            guest=await guests.find(db, user),
            standing=await standing_of(db, heading, user),
            is_waiting=await waiting.is_for_user(db, event_id, user),
            choices=await Choices.of(db, [user], [heading.row], viewer_zone(request)),
            decisions=(await of_event(db, event_id, user, 0, MAX_DECISIONS)).items,
            deliveries=await with_subjects(
                db, [await deliveries.get(db, id_) for id_ in emails[-PAGE_SIZE:]]
            ),
        )


@router.post("/{event_id}/withdraw", dependencies=[MANAGE])
async def withdraw(request: Request, event_id: UUID, db: Write, now: Now, audit: Audit) -> Response:
    await withdraw_event(db, event_id, now, audit)
    return go_back(request, "Withdrawn. It is in no inbox, and nothing more is sent.")


@router.post("/{event_id}/resolve", dependencies=[MANAGE])
async def resolve(
    request: Request,
    event_id: UUID,
    user: Annotated[Name, Form()],
    db: Write,
    now: Now,
    audit: Audit,
) -> Response:
    await answering.resolve(db, event_id, user, now)
    await audit("event.resolved", f"Resolved the event {event_id} for {user}", event_id)
    return go_back(request, "They count as having answered, and are not asked again.")
