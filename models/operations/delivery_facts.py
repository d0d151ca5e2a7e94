"""What the console says of deliveries, beyond the records that the API gives."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db
from models.delivery.deliveries import OWN_SUPPRESSION, RETRIABLE, UNREACHABLE

# Each takes a look at its user and at the suppression list.
MOST_FAILURES = 250


@dataclass(frozen=True, slots=True)
class Facts:
    id: UUID
    transactional: bool
    # Its status, but `waiting` for as long as it is going to be tried, and `bounced` once it has.
    state: str
    next_attempt_at: datetime | None
    retriable: bool
    # Its own refusal suppressed the address, and a retry lifts that.
    lifts: bool
    # Its user's address is missing or suppressed.
    unreachable: bool
    # None if it is for a user.
    guest_address: str | None


async def of(db: Db, delivery_ids: list[UUID]) -> dict[UUID, Facts]:
    query = f"""
        SELECT id, transactional, CASE
                   WHEN bounced_at IS NOT NULL THEN 'bounced'
                   WHEN status = 'pending' OR status = 'failed' AND runner IS NOT NULL
                   THEN 'waiting' ELSE status END AS state,
               next_attempt_at, {RETRIABLE} AS retriable,
               status = 'failed' AND EXISTS (
                   SELECT FROM suppressions s WHERE {OWN_SUPPRESSION} OFFSET 0
               ) AS lifts,
               status = 'failed' AND {UNREACHABLE} AS unreachable,
               (SELECT email FROM guests WHERE id = d.user_id) AS guest_address
        FROM deliveries d WHERE id = ANY(%(ids)s)
    """
    return {facts.id: facts for facts in await db.all(Facts, query, ids=delivery_ids)}


async def is_wiped(db: Db, delivery_id: UUID) -> bool:
    query = "SELECT concat(subject, text, html, payload) = '' FROM messages WHERE id = %(id)s"
    return bool(await db.value(query, id=delivery_id))


async def count_retriable(db: Db, user_id: str | None, tenant: str | None) -> tuple[int, bool]:
    """How many a retry of all would take among the newest failures, and whether there are more."""
    [(count, looked_at)] = await db.tuples(
        f"""
        SELECT count(*) FILTER (WHERE {RETRIABLE} AND NOT {UNREACHABLE}), count(*) FROM (
            SELECT * FROM deliveries
            WHERE status = 'failed' {"AND user_id = %(user)s" if user_id else ""}
              {"AND tenant = %(tenant)s" if tenant else ""}
            ORDER BY id DESC LIMIT %(limit)s
        ) d
        """,
        user=user_id,
        tenant=tenant,
        limit=MOST_FAILURES + 1,
    )
    return count, looked_at > MOST_FAILURES
