"""Keeps a page of a fan-out from being stored once someone on it has been deleted or erased.

A page is read, waits for the access check with no lock held, and is then stored behind this fence.
"""

import asyncio
from uuid import UUID

from models.db import Db, as_json
from models.events.audience import Recipient

_ERASURE = "hashtext('tocsin erasure')"
# A change to a profile locks its row for a few milliseconds.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4)


async def hold(db: Db, pages: list[tuple[UUID, list[Recipient]]]) -> bool:
    """Whether they are all still who they were. If so, they stay until the transaction ends."""
    handles = {p.handle for _, people in pages for p in people if p.handle and not p.is_guest}
    if not await _hold_users(db, list(handles)):
        return False
    # An id with no user has no row to lock. After the rows, in the order that an erasure has.
    await db.run(f"SELECT pg_advisory_xact_lock_shared({_ERASURE})")
    for notification_id, people in pages:
        userless = [person.user_id for person in people if person.is_guest or not person.handle]
        if userless and await _any_erased(db, notification_id, userless):
            return False
    return True


async def shut(db: Db) -> None:
    """For an erasure: waits for the pages that are being stored, and holds back the rest."""
    await db.run(f"SELECT pg_advisory_xact_lock({_ERASURE})")


async def _hold_users(db: Db, handles: list[UUID]) -> bool:
    """Only a deletion has to wait for these locks. They never queue, so they cannot deadlock."""
    for pause in _PAUSES:
        if not handles:
            break
        handles = await db.values(
            """
            SELECT wanted::uuid FROM json_array_elements_text(%(handles)s) AS wanted
            LEFT JOIN LATERAL (
                SELECT true AS held FROM users WHERE handle = wanted::uuid FOR KEY SHARE SKIP LOCKED
            ) u ON true WHERE held IS NULL
            """,
            handles=as_json(handles),
        )
        if handles:
            left = "SELECT count(*) FROM users WHERE handle = ANY(%(handles)s)"
            if await db.value(left, handles=handles) < len(handles):
                return False
            await asyncio.sleep(pause)
    return not handles


async def _any_erased(db: Db, notification_id: UUID, user_ids: list[str]) -> bool:
    """An erasure takes an id out of each of the places from which a page can have it."""
    erased = await db.value(
        """
        SELECT true FROM (
            SELECT json_array_elements_text(%(ids)s) COLLATE "C" AS user_id
            EXCEPT
            SELECT unnest(user_ids) FROM (
                SELECT user_ids FROM audience_pages
                WHERE notification_id = %(id)s AND last_user >= %(first)s
                ORDER BY last_user LIMIT 2
            ) pages
        ) unnamed
        WHERE NOT EXISTS (SELECT FROM deleted_users WHERE id = unnamed.user_id OFFSET 0)
          AND NOT EXISTS (
            SELECT FROM receipts
            WHERE notification_id = %(id)s AND user_id = unnamed.user_id OFFSET 0
          )
        LIMIT 1
        """,
        id=notification_id,
        ids=as_json(user_ids),
        first=min(user_ids),
    )
    return bool(erased)
