"""Messages that have to be changed or removed, since their event was answered or withdrawn."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from models.db import Db, as_json
from models.runs.wakeups import wake
from rules.runs import amendments_run


@dataclass(slots=True)
class Amendment:
    """With how its delivery, its event and its reader stand now."""

    id: UUID
    revision: int
    asked_at: datetime
    notification_id: UUID
    status: str
    provider_id: str | None
    # An attempt's reply was lost, so there may be a copy that has no id here.
    maybe_accepted: bool
    withdrawn: bool
    action: str | None
    snoozed_until: datetime | None
    language: str | None
    time_zone: str | None


@dataclass(frozen=True, slots=True)
class Outcome:
    id: UUID
    revision: int
    # None if it has ended.
    again_at: datetime | None = None
    # For the timeline, if there is anything to say.
    event: str | None = None
    detail: str | None = None


async def ask(db: Db, event_id: UUID, user_id: str | None, now: datetime) -> None:
    """For one person's answer or, with no user, for a withdrawal.

    A message that has yet to go is included, since its recheck may have been made already.
    """
    which = "notification_id = %(id)s" + (" AND user_id = %(user)s" if user_id else "")
    await _ask(db, which, now, removes=user_id is None, id=event_id, user=user_id)


async def _ask(db: Db, which: str, now: datetime, *, removes: bool, **params: object) -> None:
    # Every delivery is locked before any amendment, since a withdrawal holds the ones it skips.
    channels = await db.values(
        f"""
        WITH asked AS (
            INSERT INTO amendments (delivery_id, channel, removes, asked_at, due_at)
            SELECT id, channel, %(removes)s, %(now)s, %(now)s FROM deliveries
            WHERE id = ANY(ARRAY(
                SELECT id FROM deliveries WHERE amendable AND {which}
                  AND (provider_id IS NOT NULL OR runner IS NOT NULL OR maybe_accepted)
                FOR KEY SHARE
            )) ORDER BY id
            ON CONFLICT (delivery_id) DO UPDATE SET revision = amendments.revision + 1,
                removes = amendments.removes OR excluded.removes,
                asked_at = %(now)s, due_at = %(now)s
            RETURNING channel
        )
        SELECT DISTINCT channel FROM asked
        """,
        removes=removes,
        now=now,
        **params,
    )
    await wake(db, map(amendments_run, channels))


async def follow_copy(db: Db, delivery_id: UUID, provider_id: str | None) -> bool:
    """After a lost reply there are copies. The one to change is the one that someone pressed."""
    query = """
        UPDATE deliveries SET provider_id = %(copy)s
        WHERE id = %(id)s AND amendable AND provider_id IS DISTINCT FROM %(copy)s
    """
    return bool(provider_id and await db.run(query, id=delivery_id, copy=provider_id))


async def remove_copy(db: Db, delivery_id: UUID, provider_id: str | None, now: datetime) -> None:
    """For a press on a copy that outlasted its withdrawal. Not while another is being removed."""
    query = """
        SELECT FROM deliveries d JOIN notifications n ON n.id = d.notification_id
        WHERE d.id = %(id)s AND n.withdrawn_at IS NOT NULL
          AND NOT EXISTS (SELECT FROM amendments WHERE delivery_id = d.id)
    """
    if await db.run(query, id=delivery_id) and await follow_copy(db, delivery_id, provider_id):
        await _ask(db, "id = %(id)s", now, removes=True, id=delivery_id)


async def due(db: Db, channel: str, now: datetime, limit: int) -> list[Amendment]:
    """Answers first: someone is looking at each, and one withdrawal can make thousands."""
    return await db.all(
        Amendment,
        """
        SELECT d.id, a.revision, a.asked_at, d.notification_id, d.status, d.provider_id,
               d.maybe_accepted, a.removes AS withdrawn, r.action, r.snoozed_until,
               u.language, u.time_zone
        FROM (
            SELECT * FROM amendments WHERE channel = %(channel)s AND due_at <= %(now)s
            ORDER BY removes, due_at LIMIT %(limit)s
        ) a
        CROSS JOIN LATERAL (SELECT * FROM deliveries WHERE id = a.delivery_id LIMIT 1) d
        LEFT JOIN LATERAL (
            SELECT * FROM receipts
            WHERE notification_id = d.notification_id AND user_id = d.user_id LIMIT 1
        ) r ON true
        LEFT JOIN LATERAL (SELECT * FROM users WHERE id = d.user_id LIMIT 1) u ON true
        ORDER BY a.removes, a.due_at
        """,
        channel=channel,
        now=now,
        limit=limit,
    )


async def record(db: Db, outcomes: list[Outcome], now: datetime) -> None:
    """One that was asked for again meanwhile stays due. One that was erased leaves no entry."""
    await db.run(
        """
        WITH outcomes AS MATERIALIZED (
            SELECT o.* FROM json_to_recordset(%(outcomes)s) AS o(
                id uuid, revision int, again_at timestamptz, event text, detail text
            ), LATERAL (SELECT FROM amendments WHERE delivery_id = o.id FOR UPDATE) locked
        ), ended AS (
            DELETE FROM amendments a USING outcomes o
            WHERE (a.delivery_id, a.revision) = (o.id, o.revision) AND o.again_at IS NULL
        ), put_off AS (
            UPDATE amendments a SET due_at = o.again_at FROM outcomes o
            WHERE (a.delivery_id, a.revision) = (o.id, o.revision) AND o.again_at IS NOT NULL
        )
        INSERT INTO timeline (notification_id, user_id, at, channel, event, detail)
        SELECT d.notification_id, d.user_id, %(now)s, d.channel, o.event, o.detail
        FROM outcomes o, LATERAL (SELECT * FROM deliveries WHERE id = o.id LIMIT 1) d
        WHERE o.event IS NOT NULL
        """,
        outcomes=as_json(sorted(outcomes, key=lambda outcome: outcome.id)),
        now=now,
    )


async def next_due(db: Db, channel: str) -> datetime | None:
    first = "(SELECT min(due_at) FROM amendments WHERE channel = %(channel)s AND removes = {})"
    query = f"SELECT least({first.format('true')}, {first.format('false')})"
    due_at: datetime | None = await db.value(query, channel=channel)
    return due_at
