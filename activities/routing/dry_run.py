"""What an event would do: the route's own decisions, with nothing stored."""

from bisect import bisect_right
from collections.abc import AsyncGenerator, AsyncIterator
from datetime import datetime
from uuid import uuid4

from activities.access import check_access
from activities.routing.costs import Bill, add_costs
from activities.routing.decisions import Decider, Decisions, ToastPlan
from activities.services import Services
from models.delivery.delivery_plans import Plan
from models.events import audience, types
from models.events.audience import PAGE, Recipient
from models.events.posting import Draft
from models.events.timeline import Entry
from rules.clocks import Clock
from rules.reasons import Reason
from rules.recipients import Audience
from rules.routes import PlannedStep, stage_from, steps_of
from rules.topics import NAMED
from rules.types import BuiltIn

ACCESS_SECONDS = 5


async def rehearse(
    services: Services, draft: Draft, bills: dict[str, Bill]
) -> AsyncGenerator[list[Entry], None]:
    """The timeline of each page of recipients, if nobody reacted. Reminders are left out.

    It adds what each page would cost to `bills`, by channel.
    """
    event = draft.event.without_content()
    steps = steps_of(event)
    starts = {step.at: step.index for step in reversed(steps) if not step.reminder}
    stages = [stage_from(steps, index) for index in sorted(starts.values())]
    async with services.database.connect() as db:
        rules = await types.of_event(db, event)

    def decider(stage: list[PlannedStep]) -> Decider:
        return Decider(services, event, rules, steps, stage, stage[0].at, large=False)

    async for people in _audience(services, draft, steps):
        url = rules.spec.access_url
        questions = [(url, (event.id, p.user_id)) for p in decider(stages[0]).to_check(people)]
        access = await check_access(services, questions, ACCESS_SECONDS, drafts={event.id: event})
        denied = {user for _, user in access.denied}
        entries = [
            Entry(event.id, user, event.starts_at, None, "waiting", Reason.ACCESS_UNREACHABLE)
            for _, user in access.unanswered
        ]
        people = [p for p in people if (event.id, p.user_id) not in access.unanswered]
        for stage in stages:
            people = [person for person in people if not person.left_out]
            decisions = decider(stage).decide(people, denied)
            told = _entries(decisions, people, stage[0].at)
            plans = [made for made in decisions.made if isinstance(made, Plan)]
            await add_costs(services, draft, rules, plans, people, stage[0].at, bills)
            if not rules.spec.goes_first:
                _note_quiet_hours(services, told, people, stage[0].at)
            entries += told
        yield entries


def _entries(decisions: Decisions, people: list[Recipient], at: datetime) -> list[Entry]:
    by_id, event_id = {person.user_id: person for person in people}, decisions.event.id
    entries = []
    for made in decisions.made:
        if isinstance(made, ToastPlan):
            planned = (at, BuiltIn.TOAST, "planned", Reason.IMMEDIATE)
            entries += [Entry(event_id, user_id, *planned) for user_id in made.laptops]
        elif isinstance(made, Plan):
            # What the recheck would say of a message that waits, if nothing changed.
            if made.channel == BuiltIn.EMAIL and by_id[made.user_id].email is None:
                made.dropped = made.dropped or Reason.NO_ADDRESS
            # A person counts once, however many subscriptions they have.
            entries += [made.entry(at)] if made.number == 0 else []
        else:
            entries.append(made)
    return entries


def _note_quiet_hours(
    services: Services, entries: list[Entry], people: list[Recipient], at: datetime
) -> None:
    zones = services.settings.language_zones
    quiet = {
        person.user_id
        for person in people
        if person.quiet_start is not None and Clock.of(person, zones).quiet_until(at)
    }
    for entry in entries:
        if entry.reason is Reason.IMMEDIATE and entry.user_id in quiet:
            entry.reason = Reason.QUIET_HOURS


async def _audience(
    services: Services, draft: Draft, steps: list[PlannedStep]
) -> AsyncIterator[list[Recipient]]:
    event, named, after = draft.event, sorted(draft.audience.ids), ""
    while True:
        start = bisect_right(named, after)
        async with services.database.connect() as db:
            [run] = await audience.addressed(db, [(event, after, PAGE)])
            both = run.ids | dict.fromkeys(named[start : start + PAGE], NAMED)
            run.ids, run.excluded = dict(sorted(both.items())[:PAGE]), draft.audience.excluded
            [people] = await audience.newcomers(db, [(event, run)])
            _add_profiles(people, draft.audience)
            await audience.add_ways(db, [(steps, people)])
            await audience.add_suppressions(db, steps, people)
        if not people:
            return
        yield people
        after = people[-1].user_id


def _add_profiles(people: list[Recipient], named: Audience) -> None:
    """As if the event had stored them."""
    for person in people:
        person.is_guest = person.user_id in named.guests
        if profile := named.profiles.get(person.user_id) or named.guests.get(person.user_id):
            person.handle = person.handle or uuid4()
            for name in profile.keys() - {"name"}:
                setattr(person, name, profile[name])
