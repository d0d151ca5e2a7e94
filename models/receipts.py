"""One event, as it stands for one user."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db


@dataclass(frozen=True, slots=True)
class Standing:
    withdrawn: bool
    acted_at: datetime | None
    action: str | None


async def standing(db: Db, notification_id: UUID, user_id: str) -> Standing | None:
    """None for someone who never got the event, and for an event that is no longer kept."""
    return await db.one(
        Standing,
        """
        SELECT n.withdrawn_at IS NOT NULL AS withdrawn, r.acted_at, r.action
        FROM receipts r JOIN notifications n ON n.id = r.notification_id
        WHERE r.notification_id = %(id)s AND r.user_id = %(user)s AND r.left_out IS NULL
        """,
        id=notification_id,
        user=user_id,
    )
