"""One event, as it stands for one user."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db, in_batches
from models.hooks import webhooks
from models.people.choices import MUTED
from rules.tenants import naming

# Bounds the memory that reporting a whole inbox takes.
_REPORTS_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class Standing:
    withdrawn: bool
    acted_at: datetime | None
    action: str | None
    snoozes: int
    snoozed_until: datetime | None
    muted: bool = False


# Of `receipts r` and `notifications n`, in the order of its fields.
STANDING = f"""
    n.withdrawn_at IS NOT NULL AS withdrawn, r.acted_at, r.action, r.snoozes, r.snoozed_until,
    ({MUTED}) IS TRUE AS muted
"""


async def standing(
    db: Db, notification_id: UUID, user_id: str, *, lock: bool = False
) -> Standing | None:
    """None for someone who never got the event, and for an event that is no longer kept."""
    return await db.one(
        Standing,
        f"""
        SELECT {STANDING} FROM receipts r JOIN notifications n ON n.id = r.notification_id
        WHERE r.notification_id = %(id)s AND r.user_id = %(user)s AND r.left_out IS NULL
        {"FOR UPDATE OF r" if lock else ""}
        """,
        id=notification_id,
        user=user_id,
    )


async def report_read(
    db: Db, user_id: str, events: list[tuple[str, str, str | None]], channel: str, now: datetime
) -> None:
    """Tells the webhooks that these events, each an id, a type and a tenant, are now read."""
    for some in in_batches(events, _REPORTS_AT_ONCE):
        reports = (
            {"notification_id": id_, "notification_type": key, "user": user_id, "channel": channel}
            | naming(tenant)
            for id_, key, tenant in some
        )
        await webhooks.emit_many(db, "notification.read", reports, now)
