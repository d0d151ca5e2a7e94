"""How far each event is along its route."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.events.overdue import OWED
from models.events.rows import EVENT_COLUMNS, event_of
from models.events.snoozes import FIRST_END
from rules.events import Event

_COLUMNS = f"""
    n.step, n.after_user, coalesce(n.step_due_at, n.starts_at), n.alone, {EVENT_COLUMNS}
"""
# Any workflow may take the first steps of these.
IN_LANE = "step = 0 AND NOT alone"


@dataclass(frozen=True, slots=True)
class Routing:
    """An event whose route has not ended."""

    step: int
    # The last user whom that step has reached.
    after_user: str
    due_at: datetime
    alone: bool
    event: Event


@dataclass(frozen=True, slots=True)
class Place:
    # None when the route has ended.
    step: int | None
    after_user: str
    due_at: datetime | None


@dataclass(frozen=True, slots=True)
class Agenda:
    """What an event's workflow has to keep time for, besides its deliveries."""

    routing: Routing | None = None
    expires_at: datetime | None = None
    withdrawn: bool = False
    snooze_ends_at: datetime | None = None
    # Until it has been reported.
    deadline: datetime | None = None


def _routing(row: Any) -> Routing:
    step, after_user, due_at, alone, *event = row
    return Routing(step, after_user, due_at, alone, event_of(event))


async def find(db: Db, event_id: UUID) -> Routing | None:
    query = f"SELECT {_COLUMNS} FROM notifications n WHERE id = %(id)s AND step IS NOT NULL"
    return next(map(_routing, await db.tuples(query, id=event_id)), None)


async def agenda(db: Db, event_id: UUID) -> Agenda:
    for expires_at, withdrawn, snooze_ends_at, deadline, *row in await db.tuples(
        f"""
        SELECT n.expires_at, n.withdrawn_at IS NOT NULL, {FIRST_END},
               CASE WHEN {OWED} THEN n.deadline END, own.*
        FROM notifications n
        LEFT JOIN LATERAL (SELECT {_COLUMNS} WHERE n.step IS NOT NULL) own ON true
        WHERE n.id = %(id)s
        """,
        id=event_id,
    ):
        routing = None if row[0] is None else _routing(row)
        return Agenda(routing, expires_at, withdrawn, snooze_ends_at, deadline)
    return Agenda()


async def lock_standing(db: Db, event_id: UUID) -> bool:
    """Holds off a withdrawal and a second worker. False if it is withdrawn already."""
    query = "SELECT withdrawn_at IS NULL FROM notifications WHERE id = %(id)s FOR NO KEY UPDATE"
    return bool(await db.value(query, id=event_id))


async def survey(
    db: Db, event_id: UUID, now: datetime
) -> tuple[str | None, Routing | None, list[str]]:
    """An event's type, its routing if that goes on, and the types that have events in a lane."""
    for type_key, waiting, *row in await db.tuples(
        f"""
        SELECT n.type, ARRAY(SELECT key FROM types t, LATERAL (
            SELECT FROM notifications
            WHERE {IN_LANE} AND type = t.key AND starts_at <= %(now)s ORDER BY starts_at LIMIT 1
        ) due), own.*
        FROM notifications n
        LEFT JOIN LATERAL (SELECT {_COLUMNS} WHERE n.step IS NOT NULL) own ON true
        WHERE n.id = %(id)s
        """,
        id=event_id,
        now=now,
    ):
        return type_key, None if row[0] is None else _routing(row), waiting
    return None, None, []


async def due(
    db: Db, type_keys: list[str], now: datetime, most: int, own: UUID | None
) -> list[Routing]:
    """The oldest that have not begun, and `own` if it has not, whatever its time."""
    rows = await db.tuples(
        f"""
        SELECT {_COLUMNS} FROM (
            (SELECT waiting.* FROM unnest(%(types)s::text[]) AS wanted(key), LATERAL (
                SELECT * FROM notifications
                WHERE {IN_LANE} AND type = wanted.key AND starts_at <= %(now)s
                  AND id IS DISTINCT FROM %(own)s ORDER BY starts_at LIMIT %(most)s
            ) waiting ORDER BY starts_at LIMIT %(most)s)
            UNION ALL SELECT * FROM notifications WHERE id = %(own)s AND step + 0 = 0
        ) n
        """,
        types=type_keys,
        now=now,
        most=most,
        own=own,
    )
    return list(map(_routing, rows))


async def advance(db: Db, moves: list[tuple[Routing, Place]]) -> set[UUID]:
    """Those that were moved. Another worker has done the page of any other."""
    moved = await db.values(
        """
        WITH moves AS MATERIALIZED (
            SELECT move.* FROM json_to_recordset(%(moves)s) AS move(
                id uuid, was_step int, was_after text, step int, after_user text, due_at timestamptz
            ), LATERAL (SELECT FROM notifications WHERE id = move.id FOR NO KEY UPDATE) locked
        )
        UPDATE notifications n SET step = m.step, after_user = m.after_user, step_due_at = m.due_at,
            alone = n.alone OR m.after_user <> ''
        FROM moves m
        WHERE n.id = ANY(%(ids)s) AND n.id = m.id
          AND (n.step, n.after_user) = (m.was_step, m.was_after)
        RETURNING n.id
        """,
        ids=[routing.event.id for routing, _ in moves],
        # In one order, so that two workers cannot deadlock.
        moves=as_json(
            [
                {"id": was.event.id, "was_step": was.step, "was_after": was.after_user}
                | {"step": to.step, "after_user": to.after_user, "due_at": to.due_at}
                for was, to in sorted(moves, key=lambda move: move[0].event.id)
            ]
        ),
    )
    return set(moved)


async def leave_alone(db: Db, event_ids: list[UUID]) -> None:
    await db.run(
        """
        UPDATE notifications SET alone = true WHERE id = ANY(ARRAY(
            SELECT id FROM notifications WHERE id = ANY(%(ids)s) AND NOT alone
            ORDER BY id FOR NO KEY UPDATE
        ))
        """,
        ids=event_ids,
    )


async def behind(db: Db, delivery_ids: list[UUID]) -> list[tuple[UUID, int, str]]:
    """The event, step and user of each item of these deliveries whose route goes on.

    Not while the step may reach them by another subscription. Of two that end at once, one waits.
    """
    await db.run(
        """
        SELECT FROM deliveries d JOIN receipts r USING (notification_id, user_id)
        WHERE d.id = ANY(%(ids)s) AND d.subscription IS NOT NULL
        ORDER BY notification_id, user_id FOR NO KEY UPDATE OF r
        """,
        ids=delivery_ids,
    )
    return await db.tuples(
        """
        SELECT i.notification_id, i.step, i.user_id FROM email_items i
        WHERE i.delivery_id = ANY(%(ids)s) AND i.step IS NOT NULL AND NOT i.replanned
          AND (SELECT step IS NOT NULL FROM notifications WHERE id = i.notification_id)
          AND NOT EXISTS (
              SELECT FROM email_items other WHERE other.dropped IS NULL
                AND (other.notification_id, other.user_id, other.step)
                    = (i.notification_id, i.user_id, i.step)
                AND (SELECT subscription IS NOT NULL AND bounced_at IS NULL
                            AND (status = 'sent' OR runner IS NOT NULL)
                     FROM deliveries WHERE id = other.delivery_id) OFFSET 0
          )
        """,
        ids=delivery_ids,
    )
