"""When a user's next digest goes out."""

from datetime import datetime

from models import digests
from models.db import Db
from rules.clocks import Clock
from rules.modes import EmailMode
from rules.periods import period_at


async def due_at(db: Db, user_id: str, mode: EmailMode, clock: Clock, now: datetime) -> datetime:
    """The time of the one that waits, else of the one that an event would now join."""
    for digest in await digests.waiting(db, user_id=user_id):
        if digest.mode == mode:
            return digest.due_at
    period = period_at(clock.zone, mode, now)
    claimed = await db.values(
        """
        SELECT key_date FROM digests
        WHERE user_id = %(user)s AND mode = %(mode)s AND key_date >= %(first)s
          AND claimed_at IS NOT NULL
        """,
        user=user_id,
        mode=mode.value,
        first=period.key_date,
    )
    while period.key_date in claimed:
        period = period_at(clock.zone, mode, period.ends_at)
    return clock.digest_due(period.key_date)
