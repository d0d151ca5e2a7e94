"""Routes a workflow's own event, and with it the small events that are due in the same lane."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

import psycopg
import structlog

from activities.routing.pages import AudiencePage, Routed, leave_alone, read_pages, take_pages
from activities.services import Services
from activities.steps import present
from models.db import Db
from models.events import routes, timeline, types
from models.events.routes import Place, Routing
from models.events.timeline import Entry
from models.tenants import policies
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.retries import look_again_in, probe_wait
from rules.runs import ROUTE, Queue
from rules.steps import Done, Due, Row

log = structlog.get_logger()

MOST_EVENTS = 200
# A pass that finds this many small events is in a stream, and more are likely to follow.
STREAM_EVENTS = 5
# A lane that has been busy for longer is waiting for a slow access check.
PATIENCE_SECONDS = 1.0
STEP_SECONDS = 5


@dataclass
class Pass:
    routed: Routed
    # Whether the lane may have more that is due.
    more: bool = False
    # The workflow's own event cannot go on before this.
    rest_until: datetime | None = None
    # The lane, if its events come in a stream.
    stream: str | None = None

    def left(self, services: Services) -> list[Due]:
        """What now needs a step. It may be other workflows' work, and they may not have started."""
        sends = [Due(name, services.lanes[name].queue) for name in sorted(self.routed.channels)]
        goes_on = self.more or self.stream is not None
        return [Due(ROUTE, Queue.INBOX), *sends] if goes_on and not self.rest_until else sends


async def route(services: Services, row: Row, now: datetime) -> Done:
    """For what a look leaves: a large event, an access check, or a backlog."""
    events = people = 0
    loop = asyncio.get_running_loop()
    ends = loop.time() + STEP_SECONDS
    while True:
        done = await route_once(services, row.id, present(now), may_ask=True)
        events, people = events + done.routed.events, people + done.routed.people
        # What it has planned needs a step that sends, unless one is under way.
        goes_on = not (done.rest_until or done.routed.channels or loop.time() > ends)
        if goes_on and not done.more:
            goes_on = done.stream is not None and await services.route_turns.gather(done.stream)
            done.stream = None
        if not goes_on:
            summary = f"pages of events: {events:,}, people: {people:,}"
            return Done(summary, done.rest_until, done.left(services))


async def route_once(services: Services, event_id: UUID, now: datetime, *, may_ask: bool) -> Pass:
    """One transaction's worth. Unless it `may_ask`, it leaves alone what has an access check."""
    async with services.database.connect() as db:
        type_key, own, waiting = await routes.survey(db, event_id, datetime.now(UTC))
        if own and not await _is_due(db, own, now):
            own = None
        if not (type_key and (own or waiting)):
            return Pass(Routed())
        rules = await types.load(db, {type_key, *waiting})
    lane = rules[type_key].lane
    sharing = [key for key in waiting if rules[key].lane == lane]
    if not (own or (sharing and not services.route_turns.is_gathering(lane))):
        return Pass(Routed())
    if rules[type_key].spec.access_url and not may_ask:
        return Pass(Routed(), more=own is not None or services.route_turns.is_free(lane))
    if own and (own.alone or own.step > 0):
        return await _take(services, own, [], rules, now)

    async with services.route_turns.take(lane, PATIENCE_SECONDS) as has_turn:
        if not has_turn:
            return await _come_back(services, own, lane, now)
        async with services.database.connect() as db:
            # Others' events go by this machine's clock, whatever this workflow's says.
            due = await routes.due(
                db, sharing, datetime.now(UTC), MOST_EVENTS, event_id if own else None
            )
        own = next((routing for routing in due if routing.event.id == event_id), None)
        others = [routing for routing in due if routing is not own]
        try:
            done = await _take(services, own, others, rules, now)
        except psycopg.OperationalError:
            raise
        except Exception:
            if not others:
                raise
            log.exception("events could not be routed together, and go one by one")
            async with services.database.connect() as db:
                await leave_alone(db, [routing.event.id for routing in due])
            return Pass(Routed(), more=True)
    if len(others) >= STREAM_EVENTS and not services.route_turns.is_gathering(lane):
        done.stream = lane
    return done


async def _is_due(db: Db, own: Routing, now: datetime) -> bool:
    due_at = AudiencePage.next_of(own).stage[0].at
    if due_at != own.due_at:
        await routes.advance(db, [(own, Place(own.step, own.after_user, due_at))])
    return due_at <= now


async def _take(
    services: Services,
    own: Routing | None,
    others: list[Routing],
    rules: dict[str, TypeRules],
    now: datetime,
) -> Pass:
    if not (own or others):
        return Pass(Routed())
    async with services.database.connect() as db:
        pages = await read_pages(db, own, others, now)
        events = (page.routing.event for page in pages)
        rules = await policies.add_to(db, rules, ((event.type, event.tenant) for event in events))
    routed = await take_pages(services, pages, rules, now)
    services.runs.note_work(routed.events)
    routed.channels = {name for name in routed.channels if not services.lanes[name].hand_over()}
    done = Pass(routed, more=len(others) == MOST_EVENTS or routed.events < len(others) + bool(own))
    if own:
        following = pages[0].following.due_at
        done.more |= following is not None and following <= now
        if pair := next((p for p in routed.access.unanswered if p[0] == own.event.id), None):
            turn = routed.access.postponed.get(pair)
            wait = timedelta(seconds=turn) if turn else probe_wait(now - pages[0].stage[0].at)
            done.rest_until = present(now) + wait
    return done


async def _come_back(services: Services, own: Routing | None, lane: str, now: datetime) -> Pass:
    """The step that has the lane takes this event next. To wait for it would keep a slot."""
    if own is None:
        return Pass(Routed())
    if lane:
        async with services.database.connect() as db:
            busy = Entry(own.event.id, None, now, None, "waiting", Reason.ACCESS_CHECK_BUSY)
            await timeline.add_once(db, busy)
    return Pass(Routed(), more=True, rest_until=now + look_again_in(now - own.due_at))
