"""Attempts on deliveries: the claim, its lease, and the outcome.

A lease runs on PostgreSQL's clock, since it is about a process being alive. Due times are on the
workflow's clock.
"""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.delivery.lanes import IN_LANE, UNCLAIMED
from models.people.addresses import address_of
from models.people.guests import PEOPLE
from rules.reasons import Reason
from rules.retries import Status
from rules.runs import Share

_OWN = "runner_id = %(runner)s"
# With a provider's name: only deliveries that it may be given.
_FOR_PROVIDER = "(%(provider)s::text IS NULL OR NOT maybe_accepted OR provider = %(provider)s)"


@dataclass(slots=True)
class Claimed:
    """A claimed delivery and its recipient, as they are now."""

    id: UUID
    key: str
    user_id: str
    notification_id: UUID | None
    channel: str
    mode: str
    attempts: int
    reason: str | None
    error: str | None
    by_hand: bool
    runner: str
    runner_id: UUID
    provider: str
    batch: UUID | None
    maybe_accepted: bool
    resume_until: datetime | None
    created_at: datetime
    transactional: bool
    subscription: UUID | None
    tenant: str | None
    # Its tenant has a sender of its own.
    has_own_sender: bool | None
    # Where the message goes, if it has been written.
    written_to: str | None
    written_size: int | None
    # None if the user is gone.
    link_handle: UUID | None
    email: str | None
    name: str | None
    language: str | None
    time_zone: str | None
    quiet_start: time | None
    quiet_end: time | None
    data: dict[str, Any] | None
    # Theirs on this channel.
    address: str | None
    addresses: dict[str, str] | None
    suppressed: bool
    is_guest: bool
    # When their email last failed to find an address on this channel.
    missed_at: datetime | None
    # The reply to an attempt was lost, and the provider has since reported that it arrived.
    has_arrived: bool


@dataclass(slots=True)
class Ending:
    delivery: Claimed
    status: Status
    reason: str | None
    attempts: int
    # What the timeline calls it. None adds no entry.
    event: str | None = None
    error: str | None = None
    runner: str | None = None
    runner_id: UUID | None = None
    next_attempt_at: datetime | None = None
    resume_until: datetime | None = None
    provider_id: str | None = None

    def as_row(self) -> dict[str, object]:
        return {
            "id": self.delivery.id,
            "status": self.status,
            "reason": self.reason,
            "attempts": self.attempts,
            "maybe_accepted": self.delivery.maybe_accepted,
            "event": self.event,
            "error": self.error,
            "runner": self.runner,
            "runner_id": self.runner_id,
            "next_attempt_at": self.next_attempt_at,
            "resume_until": self.resume_until,
            "provider_id": self.provider_id,
        }


@dataclass(frozen=True, slots=True)
class Pick:
    """Which of a channel's deliveries to claim: a share of its lane, or one workflow's own."""

    channel: str
    share: Share | None = None
    runner_id: UUID | None = None
    # Only those that this provider may be given.
    provider: str | None = None
    # For a probe, which no bad message at the front of the line may keep from the others. As
    # often as not it takes one that was tried before, since greylisting lets only those through.
    by_lot: bool = False


@dataclass(slots=True)
class Claim:
    id: UUID
    # Whether a crash had left it `sending`.
    interrupted: bool
    batch: UUID | None


async def claim(
    db: Db, pick: Pick, token: UUID, *, limit: int, lease: float, now: datetime
) -> list[Claim]:
    """Takes due deliveries, oldest first."""
    whose = f"{IN_LANE} AND rank = %(rank)s AND share = %(share)s" if pick.share else _OWN
    by_lot = "(error IS NULL) = (SELECT random() < 0.5), random()"
    return await _take(
        db,
        f"""
        channel = %(channel)s AND {whose} AND next_attempt_at <= %(now)s AND {_FOR_PROVIDER}
        ORDER BY {by_lot if pick.by_lot else "next_attempt_at"} LIMIT %(limit)s
        """,
        token,
        lease,
        channel=pick.channel,
        rank=pick.share and int(pick.share.rank),
        share=pick.share and pick.share.name,
        runner=pick.runner_id,
        provider=pick.provider,
        limit=limit,
        now=now,
    )


async def claim_rest_of(db: Db, batch: UUID, token: UUID, lease: float) -> list[Claim] | None:
    """The other members of a batch, due or not. None if another worker has some of them."""
    rest = await _take(db, "batch = %(batch)s", token, lease, batch=batch)
    query = (
        "SELECT true FROM deliveries WHERE batch = %(batch)s AND claim IS DISTINCT FROM %(token)s"
    )
    return None if await db.value(f"{query} LIMIT 1", batch=batch, token=token) else rest


async def give_back(db: Db, batch: UUID, token: UUID, until: datetime) -> None:
    await db.run(
        """
        UPDATE deliveries SET claim = NULL, leased_until = NULL, next_attempt_at = %(until)s,
            status = CASE WHEN resume_until IS NULL THEN 'pending' ELSE 'failed' END
        WHERE batch = %(batch)s AND claim = %(token)s
        """,
        batch=batch,
        token=token,
        until=until,
    )


async def _take(db: Db, which: str, token: UUID, lease: float, **params: Any) -> list[Claim]:
    return await db.all(
        Claim,
        f"""
        WITH due AS MATERIALIZED (
            SELECT id, status = 'sending' AS interrupted FROM deliveries
            WHERE {UNCLAIMED} AND {which} FOR UPDATE SKIP LOCKED
        )
        UPDATE deliveries d SET
            status = 'sending', claim = %(token)s, open_group = NULL,
            leased_until = now() + make_interval(secs => %(lease)s),
            attempts = attempts + interrupted::int,
            reason = CASE WHEN interrupted THEN %(interrupted)s ELSE reason END,
            maybe_accepted = maybe_accepted OR CASE WHEN interrupted
                THEN (SELECT count(*) > 0 FROM messages m WHERE m.id = d.id) ELSE false END
        FROM due WHERE d.id = due.id
        RETURNING d.id, interrupted, d.batch
        """,
        token=token,
        lease=lease,
        interrupted=Reason.INTERRUPTED,
        **params,
    )


async def renew(db: Db, ids: list[UUID], token: UUID, lease: float) -> None:
    await db.run(
        """
        UPDATE deliveries SET leased_until = now() + make_interval(secs => %(lease)s)
        WHERE id IN (
            SELECT id FROM deliveries WHERE id = ANY(%(ids)s) AND claim = %(token)s
            FOR UPDATE SKIP LOCKED
        )
        """,
        ids=ids,
        token=token,
        lease=lease,
    )


async def load(db: Db, ids: list[UUID], token: UUID) -> list[Claimed]:
    """Leaves out any whose lease ran out and that another worker has taken."""
    return await db.all(
        Claimed,
        f"""
        SELECT d.id, d.key, d.user_id, d.notification_id, d.channel, d.mode, d.attempts, d.reason,
               d.error, d.by_hand, d.runner, d.runner_id, d.provider, d.batch, d.maybe_accepted,
               d.resume_until, d.created_at, d.transactional, d.subscription, d.tenant,
               CASE WHEN d.tenant IS NOT NULL THEN (
                   SELECT brand ? 'from' FROM tenants WHERE id = d.tenant
               ) END AS has_own_sender,
               m.recipient AS written_to,
               octet_length(m.html) + octet_length(m.text) AS written_size,
               u.link_handle, u.email, u.name, u.language, u.time_zone, u.quiet_start, u.quiet_end,
               nullif(u.data, '{{}}') AS data, u.address,
               (SELECT json_object_agg(channel, address ORDER BY created_at) FROM addresses
                WHERE user_id = u.id) AS addresses, (
                   SELECT count(*) > 0 FROM suppressions s
                   WHERE s.address = lower(u.address) AND s.channel = d.channel
               ) AS suppressed, u.guest_of IS NOT NULL AS is_guest,
               CASE WHEN u.address IS NULL THEN (
                   SELECT at FROM address_misses WHERE user_id = u.id AND channel = d.channel
               ) END AS missed_at,
               CASE WHEN d.maybe_accepted THEN (
                   SELECT count(*) > 0 FROM delivery_reports
                   WHERE delivery_id = d.id AND kind IN ('delivered', 'seen', 'read')
               ) ELSE false END AS has_arrived
        FROM unnest(%(ids)s::uuid[]) AS wanted(id)
        JOIN LATERAL (SELECT * FROM deliveries WHERE id = wanted.id LIMIT 1) d
            ON d.claim = %(token)s
        LEFT JOIN LATERAL (SELECT * FROM messages WHERE id = d.id LIMIT 1) m ON true
        LEFT JOIN LATERAL (
            SELECT *, coalesce(CASE WHEN d.transactional AND d.channel = 'email' THEN (
                SELECT email FROM recipient_data
                WHERE notification_id = d.notification_id AND user_id = d.user_id
            ) END, {address_of("d", "anyone")}) AS address
            FROM {PEOPLE} anyone WHERE id = d.user_id LIMIT 1
        ) u ON true
        """,
        ids=ids,
        token=token,
    )


async def assign(db: Db, deliveries: list[Claimed]) -> None:
    """Stored before the send, so that after a crash we know who may have each, under which key."""
    if deliveries:
        await db.run(
            """
            UPDATE deliveries d SET provider = chosen->>1, batch = (chosen->>2)::uuid
            FROM json_array_elements(%(chosen)s) chosen WHERE d.id = (chosen->>0)::uuid
            """,
            chosen=as_json([(d.id, d.provider, d.batch) for d in deliveries]),
        )


async def record(db: Db, ended: list[Ending], token: UUID, now: datetime) -> None:
    """Ends the claims, and puts each outcome on the timeline of every event in its message."""
    if not ended:
        return
    await db.run(
        """
        WITH outcomes AS (
            SELECT * FROM json_to_recordset(%(ended)s) AS o(
                id uuid, status text, reason text, attempts int, maybe_accepted bool, event text,
                error text, runner text, runner_id uuid, next_attempt_at timestamptz,
                resume_until timestamptz, provider_id text
            )
        ), recorded AS (
            UPDATE deliveries d SET
                status = o.status, reason = o.reason, attempts = o.attempts,
                maybe_accepted = o.maybe_accepted,
                -- A press may have named a copy whose reply was lost.
                provider_id = coalesce(o.provider_id, CASE WHEN amendable THEN d.provider_id END),
                error = CASE WHEN o.status <> 'sent' THEN coalesce(o.error, d.error) END,
                sent_at = CASE WHEN o.status = 'sent' THEN %(now)s END,
                runner = o.runner, runner_id = o.runner_id, next_attempt_at = o.next_attempt_at,
                resume_until = o.resume_until, claim = NULL, leased_until = NULL,
                batch = CASE WHEN o.maybe_accepted AND o.runner IS NOT NULL THEN d.batch END
            FROM outcomes o WHERE d.id = o.id AND d.claim = %(token)s
            RETURNING o.id, o.event, o.reason, o.error
        )
        INSERT INTO timeline (notification_id, user_id, at, channel, event, reason, detail)
        SELECT i.notification_id, i.user_id, %(now)s, i.channel,
               CASE WHEN only_counted THEN 'counted' ELSE r.event END,
               CASE WHEN only_counted THEN %(counted)s ELSE r.reason END, r.error
        FROM recorded r, LATERAL (
            SELECT *, counted AND r.event = 'sent' AS only_counted
            FROM email_items WHERE delivery_id = r.id AND dropped IS NULL OFFSET 0
        ) i WHERE r.event IS NOT NULL
        """,
        ended=as_json([ending.as_row() for ending in ended]),
        counted=Reason.COUNTED_NOT_LISTED,
        token=token,
        now=now,
    )


async def next_due(db: Db, pick: Pick, now: datetime) -> datetime | None:
    """When a workflow next has an attempt to make, or a crashed one to take up."""
    own = f"{_OWN} AND channel = %(channel)s AND {_FOR_PROVIDER}"
    due: datetime | None = await db.value(
        f"""
        SELECT least(
            (SELECT next_attempt_at FROM deliveries WHERE {own} AND leased_until IS NULL
             ORDER BY next_attempt_at LIMIT 1),
            (SELECT greatest(next_attempt_at, %(now)s + (leased_until - now())) FROM deliveries
             WHERE status = 'sending' AND {own} ORDER BY leased_until LIMIT 1)
        )
        """,
        channel=pick.channel,
        runner=pick.runner_id,
        provider=pick.provider,
        now=now,
    )
    return due
