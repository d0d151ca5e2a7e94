"""Takes a route's next step at once, for someone whom a step has turned out not to reach."""

from collections import defaultdict
from datetime import datetime
from uuid import UUID

from activities.routing.decisions import Decider
from activities.routing.storing import store
from activities.services import Services
from models.db import Db
from models.events import audience, routes, types
from models.laptops import event_toasts
from models.laptops.toasts import Row
from models.runs.wakeups import wake
from rules.events import Event
from rules.routes import steps_of
from rules.runs import notification_run
from rules.types import BuiltIn


async def hurry(services: Services, db: Db, delivery_ids: list[UUID], now: datetime) -> None:
    """The access check is not asked here: each channel asks it before anything is shown."""
    unreached: dict[tuple[UUID, int], list[str]] = defaultdict(list)
    for event_id, index, user_id in await routes.behind(db, delivery_ids):
        unreached[event_id, index].append(user_id)
    for (event_id, index), user_ids in unreached.items():
        if routing := await routes.find(db, event_id):
            await _hurry(services, db, routing.event, index, user_ids, now)


async def hurry_past_toast(services: Services, db: Db, toast: Row, now: datetime) -> None:
    """For a toast whose host can show none, unless another of the person's laptops may."""
    event_id, user_id = toast.notification_id, toast.user_id
    if not (event_id and user_id) or toast.payload["reminder"]:
        return
    routing = await routes.find(db, event_id)
    if routing is None or await event_toasts.may_still_reach(db, event_id, user_id):
        return
    steps = [s for s in steps_of(routing.event) if s.channel == BuiltIn.TOAST and not s.reminder]
    step = next((s for s in reversed(steps) if s.at <= toast.created_at), steps[0])
    await _hurry(services, db, routing.event, step.index, [user_id], now)


async def _hurry(
    services: Services, db: Db, event: Event, index: int, user_ids: list[str], now: datetime
) -> None:
    rules, steps = await types.of_event(db, event), steps_of(event)
    # The message that ends a snooze is no step of the route, and none follows it.
    if index >= len(steps):
        return
    people = await audience.holders(db, event.id, "", only=user_ids)
    people = [person for person in people if person.handle and rules.policy.enabled]
    await audience.add_ways(db, [(steps, people)])
    decider = Decider(services, event, rules, steps, [steps[index]], now, large=False)
    await store(services, db, [decider.hurry(people)], now)
    await wake(db, [notification_run(event.id, event.type)])
