"""Takes several events one page further along their routes, in one transaction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from activities.access import Access, check_access
from activities.routing.decisions import Decider
from activities.routing.storing import store
from activities.services import Services
from models.content import hidden
from models.db import Db
from models.events import audience, fence, routes, timeline
from models.events.audience import PAGE, Recipient
from models.events.routes import Place, Routing
from models.events.timeline import Entry
from models.runs.wakeups import needed_after_all
from rules.preferences import TypeRules
from rules.routes import PlannedStep, is_overtaken, stage_from, steps_of
from rules.runs import SMALL_AUDIENCE


@dataclass
class AudiencePage:
    """The people of one event whom its next steps are taken for."""

    routing: Routing
    steps: list[PlannedStep]
    stage: list[PlannedStep]
    people: list[Recipient] = field(default_factory=list)

    @classmethod
    def next_of(cls, routing: Routing) -> "AudiencePage":
        steps = steps_of(routing.event)
        return cls(routing, steps, stage_from(steps, routing.step))

    @property
    def id(self) -> UUID:
        return self.routing.event.id

    @property
    def following(self) -> Place:
        if len(self.people) == PAGE:
            return Place(self.routing.step, self.people[-1].user_id, self.stage[0].at)
        later = self.steps[self.stage[-1].index + 1 :]
        return Place(later[0].index, "", later[0].at) if later else Place(None, "", None)


@dataclass
class Routed:
    events: int = 0
    people: int = 0
    channels: set[str] = field(default_factory=set)
    # Says which events have to wait for their access check.
    access: Access = field(default_factory=Access)


async def read_pages(
    db: Db, own: Routing | None, others: list[Routing], now: datetime
) -> list[AudiencePage]:
    """The next page of `own`, and as many whole small events as a page has room for beside it."""
    pages = [AudiencePage.next_of(own)] if own else []
    if own and own.step > 0:
        if not is_overtaken(pages[0].stage, pages[0].steps, own.event, now):
            pages[0].people = await audience.holders(db, own.event.id, own.after_user)
    else:
        pages = await _first_pages(db, own, others)
    await audience.add_ways(db, [(page.steps, page.people) for page in pages])
    return pages


async def _first_pages(db: Db, own: Routing | None, others: list[Routing]) -> list[AudiencePage]:
    wanted = [(own, PAGE)] if own else []
    wanted += [(routing, SMALL_AUDIENCE + 1) for routing in others]
    named = await audience.addressed(db, [(r.event, r.after_user, most) for r, most in wanted])
    pages, large, room = {}, [], PAGE
    for (routing, _), run in zip(wanted, named, strict=True):
        if routing is not own and len(run.ids) > SMALL_AUDIENCE:
            large.append(routing.event.id)
        elif len(run.ids) <= room:
            pages[routing.event.id] = AudiencePage.next_of(routing), run
            room -= len(run.ids)
    await leave_alone(db, large)
    found = await audience.newcomers(
        db, [(page.routing.event, run) for page, run in pages.values()]
    )
    for (page, _), people in zip(pages.values(), found, strict=True):
        page.people = people
    return [page for page, _ in pages.values()]


async def leave_alone(db: Db, event_ids: list[UUID]) -> None:
    if event_ids:
        await routes.leave_alone(db, event_ids)
        await needed_after_all(db, event_ids)


async def take_pages(
    services: Services, pages: list[AudiencePage], rules: Mapping[str, TypeRules], now: datetime
) -> Routed:
    deciders = {page.id: _decider(services, page, rules, now) for page in pages}
    questions = [
        (url, (page.id, person.user_id))
        for page in pages
        if (url := rules[page.routing.event.type].spec.access_url)
        for person in deciders[page.id].to_check(page.people)
    ]
    routed = Routed(access=await check_access(services, questions))
    if waiting := {pair[0]: pair for pair in routed.access.unanswered}:
        await _note_waits(services, routed.access, list(waiting.values()), now)
    if not (pages := [page for page in pages if page.id not in waiting]):
        return routed

    async with services.transaction() as db:
        if not await fence.hold(db, [(page.id, page.people) for page in pages]):
            return routed
        # Before any write, since it locks the events against a withdrawal and a second worker.
        won = await routes.advance(db, [(page.routing, page.following) for page in pages])
        pages = [page for page in pages if page.id in won]
        denied: dict[UUID, set[str]] = {}
        for event_id, user_id in routed.access.denied:
            denied.setdefault(event_id, set()).add(user_id)
        decided = [deciders[p.id].decide(p.people, denied.get(p.id, set())) for p in pages]
        routed.channels = await store(services, db, decided, now)
        await audience.discard(db, [p.id for p in pages if p.routing.step == 0 != p.following.step])
        ended = (p.id for p in pages if p.routing.event.hidden and p.following.step is None)
        await hidden.wipe_events(db, ended, now)
    routed.events, routed.people = len(pages), sum(len(page.people) for page in pages)
    return routed


def _decider(
    services: Services, page: AudiencePage, rules: Mapping[str, TypeRules], now: datetime
) -> Decider:
    event = page.routing.event
    large = len(page.people) > SMALL_AUDIENCE or bool(page.routing.after_user)
    own = rules[event.type].within(event.tenant)
    return Decider(services, event, own, page.steps, page.stage, now, large=large)


async def _note_waits(
    services: Services, access: Access, pairs: list[tuple[UUID, str]], now: datetime
) -> None:
    """From now on each is asked about by itself: the check may fail for one event alone."""
    async with services.database.connect() as db:
        await leave_alone(db, [event_id for event_id, _ in pairs])
        for pair in pairs:
            reason, cause = access.why_unanswered(pair), access.unanswered[pair]
            await timeline.add_once(db, Entry(pair[0], None, now, None, "waiting", reason, cause))
