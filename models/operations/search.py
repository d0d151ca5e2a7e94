"""Finding people, guests, hosts, events and topics. Each query is a short walk of an index."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db
from models.tables.columns import folded_start, same_folded
from models.tables.events import Notification
from models.tables.hosts import Host
from models.tables.people import OTHER_NAMES, User


def _starting_with(table: str, indexed: str, start: str = "lower(%(text)s)", then: str = "") -> str:
    return f"""(
        SELECT * FROM {table} WHERE {indexed} >= {start} AND {indexed} < {start} || chr(1114111)
        ORDER BY {indexed}{then and ", "}{then} LIMIT %(limit)s
    )"""


async def people(db: Db, text: str, limit: int) -> list[User]:
    """By how their id, name, surname or address starts. The one with this very id comes first."""
    by_others = " UNION ".join(
        _starting_with(f"(SELECT * FROM users WHERE {rows}) some_users", folded_start(name))
        for name, rows in OTHER_NAMES.values()
    )
    return await db.all(
        User,
        f"""
        SELECT * FROM (
            {_starting_with("users", "id", "%(text)s")}
            UNION {_starting_with("users", "id")} UNION {by_others}
            UNION {_starting_with("users", folded_start("name"))}
            UNION {_starting_with("users", folded_start("email"))}
        ) found ORDER BY id <> %(text)s, lower(name) COLLATE "C", id LIMIT %(limit)s
        """,
        text=text,
        limit=limit,
    )


@dataclass(frozen=True, slots=True)
class FoundGuest:
    id: str
    email: str
    name: str | None
    # Of the one event that names them. The guest of a test has none.
    type: str | None
    created_at: datetime


async def guests(db: Db, text: str, limit: int) -> list[FoundGuest]:
    """By how their address starts, or by their whole id. An address's newest comes first."""
    address = folded_start("email")
    return await db.all(
        FoundGuest,
        f"""
        SELECT g.id, email, name, n.type, coalesce(n.created_at, test.created_at) AS created_at
        FROM (
            {_starting_with("guests", address, then="id DESC")}
            UNION SELECT * FROM guests WHERE id = %(text)s
        ) g LEFT JOIN notifications n ON n.id = g.notification_id
        LEFT JOIN LATERAL (
            SELECT created_at FROM deliveries WHERE user_id = g.id ORDER BY id LIMIT 1
        ) test ON g.notification_id IS NULL
        WHERE n.id IS NOT NULL OR test.created_at IS NOT NULL
        ORDER BY {address}, g.id DESC LIMIT %(limit)s
        """,
        text=text,
        limit=limit,
    )


async def recipient(db: Db, typed: str, event_id: UUID | None) -> str | None:
    """An id that something was addressed to, even if no user has it now, or an event's guest."""
    found: str | None = await db.value(
        f"""
        (SELECT user_id FROM timeline WHERE user_id = %(text)s
           AND (%(event)s::uuid IS NULL OR notification_id = %(event)s)
         ORDER BY notification_id LIMIT 1)
        UNION ALL (SELECT user_id FROM deliveries WHERE user_id = %(text)s AND %(event)s IS NULL
                   ORDER BY id LIMIT 1)
        UNION ALL (SELECT id FROM guests WHERE notification_id = %(event)s
                     AND (id = %(text)s OR {same_folded("email", "%(text)s")}) LIMIT 1)
        LIMIT 1
        """,
        text=typed,
        event=event_id,
    )
    return found


async def hosts(db: Db, text: str, limit: int) -> list[Host]:
    """By how their name or serial starts."""
    return await db.all(
        Host,
        f"""
        SELECT * FROM (
            {_starting_with("hosts", folded_start("hostname"))}
            UNION {_starting_with("hosts", folded_start("hardware_serial"))}
        ) found ORDER BY {folded_start("hostname")}, id LIMIT %(limit)s
        """,
        text=text,
        limit=limit,
    )


async def events(db: Db, event_id: UUID | None, idempotency_key: str) -> list[Notification]:
    return await db.all(
        Notification,
        "SELECT * FROM notifications WHERE id = %(id)s OR idempotency_key = %(key)s",
        id=event_id,
        key=idempotency_key,
    )
