"""Takes an event through its route, one page of recipients at a time."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from activities.access import check_access
from activities.page import Page
from activities.services import Services
from models import audience, claims, erasure, notifications, timeline, types
from models.timeline import Entry
from rules.reasons import Reason
from rules.retries import probe_wait
from rules.routes import is_overtaken, stage_from, steps_of


@dataclass
class Progress:
    # When there is another page to do. None when the route has ended.
    next_at: datetime | None
    waiting_for: str = ""
    has_email: bool = False


async def fan_out(services: Services, notification_id: UUID, now: datetime) -> Progress:
    progress = await _next_page(services, notification_id, now)
    async with services.database.connect() as db:
        progress.has_email = await claims.next_due(db, notification_id, now) is not None
    return progress


async def _next_page(services: Services, notification_id: UUID, now: datetime) -> Progress:
    async with services.database.connect() as db:
        row = await notifications.find(db, notification_id)
        if row is None or row.step is None:
            return Progress(None)
        if not row.after_user:
            services.right_of_way.claim()
        event = await notifications.event(db, notification_id)
        steps = steps_of(event)
        stage = stage_from(steps, row.step)
        if stage[0].at > now:
            return Progress(stage[0].at, stage[0].name)
        rules = await types.get(db, event.type)
        erased = await erasure.latest(db)
        if row.step == 0:
            ids = await audience.addressed(db, event.id, row.topic, row.after_user)
            people = await audience.newcomers(db, event.type, ids)
        elif is_overtaken(stage, steps, event, now):
            people = []
        else:
            people = await audience.holders(db, event.id, event.type, row.after_user)

    if len(people) < audience.PAGE and not row.after_user:
        services.right_of_way.claim()
    page = Page(services, event, rules, steps, stage, people, now)
    url = rules.spec.access_url
    access = await check_access(services, ((url, (event.id, p.user_id)) for p in page.to_check()))
    if access.unanswered:
        cause = next(iter(access.unanswered.values()))
        async with services.database.connect() as db:
            entry = Entry(event.id, None, now, None, "waiting", Reason.ACCESS_UNREACHABLE, cause)
            await timeline.add_once(db, entry)
        return Progress(now + probe_wait(now - stage[0].at), "the access check")

    following = steps[stage[-1].index + 1 :]
    place: tuple[int | None, str]
    if len(people) == audience.PAGE:
        place, progress = (row.step, people[-1].user_id), Progress(stage[0].at)
    elif following:
        place, progress = (following[0].index, ""), Progress(following[0].at, following[0].name)
    else:
        place, progress = (None, ""), Progress(None)
    async with services.transaction() as db:
        # An erasure may have removed one of these people, so the page is read again.
        if not await erasure.none_since(db, erased):
            return Progress(stage[0].at)
        # Before any write, since it locks the event against a withdrawal and a second worker.
        if not await audience.advance(db, event.id, (row.step, row.after_user), place):
            return Progress(stage[0].at)
        await page.deliver(db, {user for _, user in access.denied})
        if row.step == 0 and place[0] != 0:
            await audience.discard(db, event.id)
    return progress
