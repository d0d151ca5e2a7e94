"""When a user's next digest goes out."""

from datetime import datetime

from models.db import Db
from models.delivery import digests
from rules.clocks import Clock
from rules.modes import EmailMode


async def due_at(
    db: Db, user_id: str, mode: EmailMode, clock: Clock, now: datetime, tenant: str | None
) -> datetime:
    """The time of the one that waits, else of the one that an event would now join."""
    for digest in await digests.waiting(db, user_id=user_id, tenant=tenant):
        if (digest.mode, digest.tenant) == (mode, tenant):
            return digest.due_at
    who = (user_id, mode, tenant)
    return (await digests.slots_to_join(db, {who: clock}, now))[who].due_at
