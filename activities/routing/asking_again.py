"""Asks again those whose snooze is over: a reminder for them alone, a page at a time."""

from datetime import datetime
from uuid import UUID

from activities.routing.decisions import Decider
from activities.routing.storing import store
from activities.services import Services
from models.events import audience, fence, notifications, routes, snoozes, types
from models.events.audience import PAGE
from rules.routes import PlannedStep, steps_of
from rules.runs import SMALL_AUDIENCE
from rules.types import Unless


async def ask_again(services: Services, event_id: UUID, now: datetime) -> None:
    """The access check is not asked here: each channel asks it before anything is shown."""
    async with services.transaction() as db:
        user_ids = [snooze.user_id for snooze in await snoozes.due(db, event_id, now, PAGE)]
        people = await audience.holders(db, event_id, "", only=user_ids) if user_ids else []
        if not (people and await fence.hold(db, [(event_id, people)])):
            return
        if not await routes.lock_standing(db, event_id):
            return
        # Read again under the lock, since a second worker may have had them meanwhile.
        due = {snooze.user_id: snooze for snooze in await snoozes.due(db, event_id, now, PAGE)}
        people = [person for person in people if person.user_id in due]
        event = await notifications.event(db, event_id)
        rules, steps = await types.of_event(db, event), steps_of(event)
        stage = [
            PlannedStep(len(steps), channel, now, Unless.ACTED, reminder=True)
            for channel in dict.fromkeys(step.channel for step in steps)
        ]
        await audience.add_ways(db, [(steps, people)])
        await audience.add_suppressions(db, steps, people)
        large = len(people) > SMALL_AUDIENCE
        decider = Decider(services, event, rules, steps, stage, now, large=large)
        decisions, asked = decider.ask_again([(person, due[person.user_id]) for person in people])
        await store(services, db, [decisions], now)
        # Receipts last: a toast's change holds its own row while it waits for one.
        await snoozes.end(db, event, [person.user_id for person in people], asked, now)
