"""Stores the decisions about any number of events, with one statement for each table."""

from collections import defaultdict
from datetime import datetime

from activities.routing.decisions import Decisions, ToastPlan
from activities.services import Services
from activities.toasts.planning import plan_toasts
from models.db import Db
from models.delivery import delivery_plans
from models.delivery.delivery_plans import Plan
from models.events import audience, timeline
from models.events.timeline import Entry
from models.people import inbox_changes


async def store(services: Services, db: Db, decided: list[Decisions], now: datetime) -> set[str]:
    """Returns the channels that have something new to send."""
    plans = [made for each in decided for made in each.made if isinstance(made, Plan)]
    await delivery_plans.place(db, plans, now)
    entries: list[Entry] = []
    for each in decided:
        for made in each.made:
            if isinstance(made, ToastPlan):
                kind = services.kinds.of_routes.name
                entries += await plan_toasts(db, kind, each.event, made.step, made.laptops, now)
            else:
                entries.append(made.entry(now) if isinstance(made, Plan) else made)
    receipts = [(each.event, person) for each in decided for person in each.receipts.values()]
    await audience.save_receipts(db, receipts)
    await timeline.add(db, entries)
    changed: dict[str | None, set[str]] = defaultdict(set)
    for each in decided:
        changed[each.event.tenant].update(p.user_id for p in each.receipts.values() if p.inbox_at)
    await inbox_changes.announce_many(db, changed)
    return {plan.channel for plan in plans if plan.delivery_id and not plan.group}
