"""Addresses that are not emailed, because they bounced, complained or were refused."""

from datetime import datetime
from uuid import UUID

from models.db import Db


async def add(db: Db, address: str, reason: str, delivery_id: UUID | None, now: datetime) -> None:
    await db.run(
        """
        INSERT INTO suppressions (address, reason, delivery_id, created_at)
        VALUES (lower(%(address)s), %(reason)s, %(delivery)s, %(now)s) ON CONFLICT DO NOTHING
        """,
        address=address,
        reason=reason,
        delivery=delivery_id,
        now=now,
    )
