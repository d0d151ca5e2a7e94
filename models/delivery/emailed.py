"""What a person's emails carried, for the pages that those emails link to."""

from uuid import UUID

from models.db import Db
from models.events.receipts import STANDING, Standing


async def events_after(
    db: Db, delivery_id: UUID, user_id: str, after: UUID | None, limit: int
) -> list[tuple[UUID, Standing]]:
    """In the email's own order. If `after` is no longer kept they start over, so none is missed."""
    rows = await db.tuples(
        f"""
        SELECT n.id, {STANDING}
        FROM email_items i
        JOIN receipts r USING (notification_id, user_id)
        JOIN notifications n ON n.id = i.notification_id
        LEFT JOIN notifications shown ON shown.id = %(after)s
        WHERE i.delivery_id = %(delivery)s AND i.user_id = %(user)s
          AND i.dropped IS NULL AND r.left_out IS NULL
          AND (shown.id IS NULL OR (n.starts_at, n.id) < (shown.starts_at, shown.id))
        ORDER BY n.starts_at DESC, n.id DESC LIMIT %(limit)s
        """,
        delivery=delivery_id,
        user=user_id,
        after=after,
        limit=limit,
    )
    return [(id_, Standing(*standing)) for id_, *standing in rows]


async def types_in_mode(db: Db, user_id: str, mode: str, tenant: str | None) -> list[str]:
    """The types in those of a person's emails of this mode that are still kept."""
    return await db.values(
        """
        SELECT DISTINCT n.type FROM deliveries d
        JOIN email_items i ON i.delivery_id = d.id AND i.dropped IS NULL
        JOIN notifications n ON n.id = i.notification_id
        WHERE d.user_id = %(user)s AND d.mode = %(mode)s
          AND d.tenant IS NOT DISTINCT FROM %(tenant)s
        """,
        user=user_id,
        mode=mode,
        tenant=tenant,
    )
