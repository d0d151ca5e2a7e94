"""Digests: one row for each user, mode, tenant and local date, claimed once."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from uuid import UUID

from models.db import Db, as_json
from models.delivery import suppressions
from models.people.choices import SILENCED_BY
from models.runs.wakeups import wake
from models.tenants import tenants
from rules.clocks import Clock
from rules.digests import Slot, due_by, slot_to_join
from rules.errors import Conflict, NotFound
from rules.ids import id_of, new_id
from rules.modes import EmailMode
from rules.runs import Rank, digest_run

# A user, a mode and a tenant.
Who = tuple[str, EmailMode, str | None]

_WAITING = "d.claimed_at IS NULL AND (%(tenant)s::text IS NULL OR d.tenant = %(tenant)s)"
_WITH_CLOCK = """
    SELECT d.id, d.key, d.user_id, d.mode, d.key_date, d.due_at, d.send_now, d.claimed_at,
           u.email, u.language, u.time_zone, u.quiet_start, u.quiet_end
    FROM digests d LEFT JOIN users u ON u.id = d.user_id
"""


@dataclass(slots=True)
class Digest:
    id: UUID
    key: str
    user_id: str
    mode: str
    key_date: date
    due_at: datetime
    send_now: bool
    claimed_at: datetime | None
    email: str | None
    language: str | None
    time_zone: str | None
    quiet_start: time | None
    quiet_end: time | None

    def due_by_clock(self, language_zones: Mapping[str, str], now: datetime) -> datetime:
        if self.send_now:
            return self.due_at
        clock = Clock.of(self, language_zones)
        return due_by(clock, EmailMode(self.mode), self.key_date, self.due_at, now)


@dataclass(frozen=True, slots=True)
class Waiting:
    key: str
    user: str
    mode: str
    due_at: datetime
    count: int
    tenant: str | None


async def slots_to_join(db: Db, wanted: Mapping[Who, Clock], now: datetime) -> dict[Who, Slot]:
    known: dict[tuple[str, str, str | None], list[Slot]] = defaultdict(list)
    for user_id, mode, tenant, *slot in await db.tuples(
        """
        SELECT d.user_id, d.mode, d.tenant, d.key, d.key_date, d.due_at, d.claimed_at IS NOT NULL,
               d.send_now
        FROM json_array_elements_text(%(users)s) AS wanted(id), LATERAL (
            SELECT * FROM digests WHERE user_id = wanted.id AND key_date >= %(since)s OFFSET 0
        ) d WHERE d.tenant IS NULL OR d.tenant = ANY(%(tenants)s)
        """,
        users=as_json({user_id for user_id, _, _ in wanted}),
        tenants=list({tenant for _, _, tenant in wanted if tenant}),
        since=now.date() - timedelta(days=1),
    ):
        known[user_id, mode, tenant].append(Slot(*slot))
    found = await tenants.of_rows(db, (tenant for _, _, tenant in wanted))
    handles = {id_: tenant.handle for id_, tenant in found.items()}
    return {
        who: slot_to_join(who[0], who[1], clock, known[who], now, handles.get(who[2]))
        for who, clock in wanted.items()
    }


async def join(db: Db, wanted: dict[Who, Clock], now: datetime) -> dict[Who, tuple[UUID, str]]:
    """The id and key of each user's first unclaimed digest, opened if need be.

    The rows stay locked until commit, so none is claimed before the new items are in it.
    """
    joined: dict[Who, tuple[UUID, str]] = {}
    # Again for any that was claimed between the look and the lock.
    while looking := {who: clock for who, clock in wanted.items() if who not in joined}:
        rows = [
            {
                # The workflow's id comes from the key, so a run that outlived its row, as after a
                # restore, has the right argument for the row that takes its place.
                "id": id_of(slot.key, slot.key_date),
                "key": slot.key,
                "user_id": user_id,
                "mode": mode,
                "key_date": slot.key_date,
                "due_at": slot.due_at,
                "tenant": tenant,
            }
            for (user_id, mode, tenant), slot in (await slots_to_join(db, looking, now)).items()
        ]
        stored = await db.tuples(
            """
            INSERT INTO digests (id, key, user_id, mode, key_date, due_at, tenant)
            SELECT id, key, user_id, mode, key_date, due_at, tenant
            FROM json_populate_recordset(NULL::digests, %(rows)s) ORDER BY key
            ON CONFLICT (key) DO UPDATE SET mode = excluded.mode WHERE digests.claimed_at IS NULL
            RETURNING id, key, user_id, mode, tenant, xmax = 0 AS inserted
            """,
            rows=as_json(rows),
        )
        joined |= {
            (user, EmailMode(mode), tenant): (id_, key)
            for id_, key, user, mode, tenant, _ in stored
        }
        await wake(db, (digest_run(*row[:3]) for row in stored if row[-1]))
    return joined


async def find(db: Db, digest_id: UUID) -> Digest | None:
    return await db.one(Digest, f"{_WITH_CLOCK} WHERE d.id = %(id)s", id=digest_id)


async def any_due(db: Db, now: datetime) -> bool:
    query = "SELECT true FROM digests WHERE claimed_at IS NULL AND due_at <= %(now)s"
    return bool(await db.value(f"{query} ORDER BY due_at LIMIT 1", now=now))


async def lock(db: Db, digest_id: UUID) -> Digest | None:
    # Read afterwards: a statement that waited for a change of zone would still see the old zone.
    await db.run("SELECT FROM digests WHERE id = %(id)s FOR UPDATE", id=digest_id)
    return await find(db, digest_id)


async def claim_due(db: Db, now: datetime, *, most: int = 1, only: UUID | None = None) -> int:
    """Turns digests that are due into deliveries with the same key and all their items, once.

    It needs a transaction.
    """
    # Any that a fan-out is adding to is left for the next call, or for its own workflow.
    due = await db.values(
        f"""
        SELECT id FROM digests WHERE claimed_at IS NULL AND due_at <= %(now)s
        {"AND id = %(only)s FOR UPDATE" if only else "ORDER BY due_at FOR UPDATE SKIP LOCKED"}
        LIMIT %(most)s
        """,
        now=now,
        only=only,
        most=most,
    )
    if not due:
        return 0
    # Until a table's statistics have caught up with a fan-out, the planner would scan all of it.
    await db.run("SET LOCAL enable_seqscan = off")
    # A statement of its own, so that it sees the items of a fan-out that the lock waited for.
    await db.run(
        f"""
        WITH claimed AS (
            UPDATE digests SET claimed_at = %(now)s WHERE id = ANY(%(ids)s)
            RETURNING *, (%(deliveries)s::jsonb->>id::text)::uuid AS delivery_id
        ), taken AS (
            UPDATE email_items SET delivery_id = (%(deliveries)s::jsonb->>digest_id::text)::uuid
            WHERE digest_id = ANY(%(ids)s) AND dropped IS NULL
            RETURNING digest_id, notification_id
        ), checked AS MATERIALIZED (
            SELECT key FROM types t JOIN type_versions v ON v.id = t.version_id
            WHERE v.spec->>'access_url' IS NOT NULL
        ), shares AS MATERIALIZED (
            -- One whose access check is slow then holds up only the digests that need it.
            SELECT digest_id, min(n.type) AS type FROM taken,
            LATERAL (SELECT type FROM notifications WHERE id = notification_id LIMIT 1) n
            WHERE EXISTS (SELECT FROM checked) AND n.type IN (SELECT key FROM checked) GROUP BY 1
        )
        INSERT INTO deliveries (
            id, key, user_id, mode, rank, share, reason, by_hand,
            runner, runner_id, next_attempt_at, created_at, tenant
        )
        SELECT delivery_id, key, user_id, mode, {Rank.LAST:d}, concat_ws(' with ', 'digests', type),
               mode, send_now, 'digest', id, %(now)s, %(now)s, tenant
        FROM claimed LEFT JOIN shares ON shares.digest_id = claimed.id
        """,
        deliveries=as_json({digest_id: new_id() for digest_id in due}),
        ids=due,
        now=now,
    )
    return len(due)


async def move(db: Db, due: dict[UUID, datetime]) -> None:
    if due:
        await db.run(
            """
            UPDATE digests d SET due_at = moved.value::timestamptz
            FROM json_each_text(%(due)s) moved
            WHERE d.id = moved.key::uuid AND d.claimed_at IS NULL AND NOT d.send_now
            """,
            due=as_json(due),
        )


async def follow_clocks(
    db: Db, user_ids: list[str], zones: Mapping[str, str], now: datetime
) -> None:
    """The same keys, due at 08:00 where the users now are."""
    waiting = await db.all(
        Digest,
        f"{_WITH_CLOCK} WHERE d.user_id = ANY(%(users)s) AND d.claimed_at IS NULL",
        users=user_ids,
    )
    moved = [(d, due) for d in waiting if (due := d.due_by_clock(zones, now)) != d.due_at]
    await move(db, {digest.id: due for digest, due in moved})
    await wake(db, (digest_run(d.id, d.key, d.user_id) for d, _ in moved))


async def _wake_found(db: Db, query: str, **params: object) -> int:
    found = await db.tuples(query, **params)
    await wake(db, (digest_run(*row) for row in found))
    return len(found)


async def wake_for_user(db: Db, user_id: str, tenant: str | None) -> None:
    """With no tenant, those of every tenant, since a general choice bears on them all."""
    await _wake_found(
        db,
        f"SELECT id, key, user_id FROM digests d WHERE user_id = %(user)s AND {_WAITING}",
        user=user_id,
        tenant=tenant,
    )


async def wake_for_type(db: Db, type_key: str, tenant: str | None = None) -> None:
    await _wake_found(
        db,
        f"""
        SELECT id, key, user_id FROM digests d WHERE {_WAITING} AND EXISTS (
            SELECT FROM email_items i JOIN notifications n ON n.id = i.notification_id
            WHERE i.digest_id = d.id AND i.dropped IS NULL AND n.type = %(type)s
        )
        """,
        type=type_key,
        tenant=tenant,
    )


async def send_now(db: Db, user_id: str, key: str, now: datetime) -> None:
    """Makes a waiting digest due. Events that come after its claim join the next period."""
    names = {"key": key, "user": user_id}
    if await _wake_found(
        db,
        """
        UPDATE digests SET due_at = %(now)s, send_now = true
        WHERE key = %(key)s AND user_id = %(user)s AND claimed_at IS NULL
        RETURNING id, key, user_id
        """,
        **names,
        now=now,
    ):
        return await suppressions.refuse_if_unreachable(db, user_id)
    if await db.value(
        "SELECT true FROM digests WHERE key = %(key)s AND user_id = %(user)s", **names
    ):
        raise Conflict("this digest has already gone", "key")
    raise NotFound("this user has no such digest", "key")


async def waiting(
    db: Db,
    *,
    user_id: str | None = None,
    tenant: str | None = None,
    due_before: datetime | None = None,
    after: str | None = None,
    limit: int | None = None,
) -> list[Waiting]:
    """Soonest first, after the key `after`, with the number of events that each would carry."""
    return await db.all(
        Waiting,
        f"""
        SELECT d.key, d.user_id AS user, d.mode, d.due_at, items.count, d.tenant
        FROM digests d, LATERAL (
            SELECT count(*) FROM email_items i
            JOIN notifications n ON n.id = i.notification_id
            JOIN receipts r ON (r.notification_id, r.user_id) = (i.notification_id, i.user_id)
            WHERE i.digest_id = d.id AND i.dropped IS NULL AND n.withdrawn_at IS NULL
              AND coalesce(n.expires_at > d.due_at, true)
              AND coalesce(r.snoozed_until <= d.due_at, true)
              AND {SILENCED_BY} IS NULL
              AND r.left_out IS NULL AND r.acted_at IS NULL AND CASE i.unless
                  WHEN 'acted' THEN true
                  WHEN 'seen' THEN r.seen_at IS NULL
                  ELSE coalesce(r.read_at, r.archived_at) IS NULL OR r.snoozed_until IS NOT NULL END
        ) items
        WHERE {_WAITING} AND items.count > 0
          AND (%(user)s::text IS NULL OR d.user_id = %(user)s)
          AND (%(due)s::timestamptz IS NULL OR d.due_at < %(due)s)
          AND (%(after)s::text IS NULL OR (d.due_at, d.key) > (
              (SELECT due_at FROM digests WHERE key = %(after)s), %(after)s
          ))
        ORDER BY d.due_at, d.key LIMIT %(limit)s
        """,
        user=user_id,
        tenant=tenant,
        due=due_before,
        after=after,
        limit=limit,
    )
