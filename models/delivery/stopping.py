"""Ends the deliveries of an event that was withdrawn or has expired, whatever they wait for."""

from datetime import datetime
from uuid import UUID

from models.content import hidden
from models.db import Db
from rules.reasons import Reason

_OF_EVENT = """deliveries WHERE runner IS NOT NULL AND id IN (
    SELECT delivery_id FROM email_items WHERE notification_id = %(id)s AND dropped IS NULL
)"""
_IN_DIGESTS = """
    notification_id = %(id)s AND dropped IS NULL AND digest_id IS NOT NULL AND delivery_id IS NULL
"""
_WAITING = f"SELECT id FROM {_OF_EVENT} AND status <> 'sending' FOR UPDATE SKIP LOCKED"


async def withdraw(db: Db, notification_id: UUID, now: datetime) -> None:
    await _skip(db, notification_id, Reason.WITHDRAWN, "withdrawn_at IS NULL", now)
    # One that carries others too is rechecked now, by the workflow that the withdrawal wakes.
    await db.run(
        f"""
        UPDATE deliveries SET runner = 'event', runner_id = %(id)s, next_attempt_at = %(now)s
        WHERE id = ANY(ARRAY({_WAITING})) AND open_group IS NULL
        """,
        id=notification_id,
        now=now,
    )


async def expire(db: Db, notification_id: UUID, now: datetime) -> None:
    """One that carries other events too loses this one at its next recheck."""
    await _skip(db, notification_id, Reason.EXPIRED, "id <> %(id)s", now)
    await db.run(
        f"""
        WITH taken AS (
            UPDATE email_items SET dropped = 'expired' WHERE {_IN_DIGESTS}
            RETURNING notification_id, user_id, channel
        )
        INSERT INTO timeline (notification_id, user_id, at, channel, event, reason)
        SELECT notification_id, user_id, %(now)s, channel, 'skipped', 'expired' FROM taken
        """,
        id=notification_id,
        now=now,
    )


async def any_to_expire(db: Db, notification_id: UUID) -> bool:
    """Whether a delivery that carries only this event has not ended, or a digest holds it."""
    query = f"""
        SELECT true FROM {_OF_EVENT} AND NOT EXISTS (
            SELECT FROM email_items WHERE delivery_id = deliveries.id AND dropped IS NULL
              AND notification_id <> %(id)s OFFSET 0
        ) UNION ALL SELECT true FROM email_items WHERE {_IN_DIGESTS} LIMIT 1
    """
    return bool(await db.value(query, id=notification_id))


async def _skip(db: Db, notification_id: UUID, reason: Reason, stands: str, now: datetime) -> None:
    """Those that carry no event for which the SQL `stands` is true."""
    skipped = await db.values(
        f"""
        WITH skipped AS (
            UPDATE deliveries d SET status = 'skipped', reason = %(reason)s, open_group = NULL,
                runner = NULL, runner_id = NULL, next_attempt_at = NULL, resume_until = NULL,
                batch = NULL
            WHERE id = ANY(ARRAY({_WAITING})) AND NOT EXISTS (
                SELECT FROM email_items i WHERE delivery_id = d.id AND dropped IS NULL
                  AND (SELECT {stands} FROM notifications WHERE id = i.notification_id)
                OFFSET 0
            ) RETURNING id, transactional
        ), taken AS (
            UPDATE email_items SET dropped = %(reason)s
            WHERE delivery_id = ANY(ARRAY(SELECT id FROM skipped)) AND dropped IS NULL
            RETURNING notification_id, user_id, channel
        ), noted AS (
            INSERT INTO timeline (notification_id, user_id, at, channel, event, reason)
            SELECT notification_id, user_id, %(now)s, channel, 'skipped', %(reason)s FROM taken
        )
        SELECT id FROM skipped WHERE transactional
        """,
        id=notification_id,
        reason=reason.value,
        now=now,
    )
    await hidden.wipe_messages(db, skipped)
