"""A route's toast step, for one page of recipients."""

from datetime import datetime

from models.db import Db
from models.events.timeline import Entry
from models.laptops import event_toasts, toasts
from rules.events import Event
from rules.ids import new_id
from rules.reasons import Reason
from rules.routes import PlannedStep
from rules.types import BuiltIn


async def plan_toasts(
    db: Db,
    kind: str,
    event: Event,
    step: PlannedStep,
    laptops: dict[str, list[tuple[int, str]]],
    now: datetime,
) -> list[Entry]:
    """One toast for each of these users' laptops that is not still to show the event."""
    payload = {"type": event.type, "unless": step.unless, "reminder": step.reminder}
    if step.reminder:
        # The waiting toast stands in for the reminder, so it must not be dropped as merely seen.
        await event_toasts.replace_undelivered(db, event.id, list(laptops), payload)
    shared = {
        "kind": kind,
        "payload": payload,
        "expires_at": min(filter(None, [event.deadline, event.expires_at]), default=None),
        "notification_id": event.id,
    }
    wanted = [(new_id(), user, *host) for user, owned in laptops.items() for host in owned]
    rows = (shared | {"uuid": u, "user_id": user, "host_id": host} for u, user, host, _ in wanted)
    created = await toasts.create(db, rows, now)
    planned = ("planned", Reason.REMINDER if step.reminder else Reason.IMMEDIATE)
    piled_up = ("skipped", Reason.TOAST_WAITING)
    return [
        Entry(event.id, user, now, BuiltIn.TOAST, *(planned if uuid in created else piled_up), name)
        for uuid, user, _, name in wanted
    ]
