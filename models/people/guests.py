"""People whom a transactional event names by address alone."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from models.db import Db, in_batches
from models.tables.columns import same_folded
from models.tables.content import Guest
from rules.recipients import PROFILE_FIELDS

# SQL for users and guests as one table, for what sends to either. A test's guest is
# given an id that no event has.
PEOPLE = """(
    SELECT id, handle, link_handle, email, name, language, time_zone, quiet_start, quiet_end, data,
           NULL::uuid AS guest_of FROM users
    UNION ALL
    SELECT id, handle, handle, email, name, language, time_zone, NULL::time, NULL::time,
           NULL::jsonb, coalesce(notification_id, handle) FROM guests
)"""


async def store(db: Db, event_id: UUID, guests: Mapping[str, dict[str, Any]]) -> None:
    for ids in in_batches(sorted(guests)):
        rows = ({"id": id_, "notification_id": event_id} | guests[id_] for id_ in ids)
        await db.insert("guests", f"id, notification_id, {', '.join(PROFILE_FIELDS)}", rows)


async def find(db: Db, guest_id: str) -> Guest | None:
    return await db.one(Guest, "SELECT * FROM guests WHERE id = %(id)s", id=guest_id)


async def with_address(db: Db, email: str, before: str | None, limit: int) -> list[Guest]:
    """Newest first."""
    return await db.all(
        Guest,
        f"""
        SELECT * FROM guests WHERE {same_folded("email", "%(email)s")}
          AND (%(before)s::text IS NULL OR id < %(before)s) ORDER BY id DESC LIMIT %(limit)s
        """,
        email=email,
        before=before,
        limit=limit,
    )


async def add_for_test(db: Db, guest_id: str, email: str) -> bool:
    """One with no event. False if the id is taken."""
    query = "INSERT INTO guests (id, email) VALUES (%(id)s, %(email)s) ON CONFLICT DO NOTHING"
    return bool(await db.run(query, id=guest_id, email=email))
