"""Takes a route's next step at once, for someone whom a delivery has turned out not to reach."""

from collections import defaultdict
from datetime import datetime
from uuid import UUID

from activities.routing.decisions import Decider
from activities.routing.storing import store
from activities.services import Services
from models.db import Db
from models.events import audience, routes, types
from models.runs.wakeups import wake
from rules.routes import steps_of
from rules.runs import notification_run


async def hurry(services: Services, db: Db, delivery_ids: list[UUID], now: datetime) -> None:
    """The access check is not asked here: each channel asks it before anything is shown."""
    unreached: dict[tuple[UUID, int], list[str]] = defaultdict(list)
    for event_id, index, user_id in await routes.behind(db, delivery_ids):
        unreached[event_id, index].append(user_id)
    for (event_id, index), user_ids in unreached.items():
        if (routing := await routes.find(db, event_id)) is None:
            continue
        event = routing.event
        rules, steps = await types.get(db, event.type), steps_of(event)
        # The message that ends a snooze is no step of the route, and none follows it.
        if index >= len(steps):
            continue
        people = await audience.holders(db, event_id, "", only=user_ids)
        people = [person for person in people if person.handle and rules.policy.enabled]
        await audience.add_ways(db, [(steps, people)])
        decider = Decider(services, event, rules, steps, [steps[index]], now, large=False)
        await store(services, db, [decider.hurry(people)], now)
        await wake(db, [notification_run(event_id, event.type)])
