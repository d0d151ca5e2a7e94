"""Puts events into deliveries: one of its own, a group's, or a digest."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.delivery import digests
from models.events.timeline import Entry
from models.runs.wakeups import needed_after_all
from rules.clocks import Clock
from rules.ids import new_id
from rules.modes import EmailMode
from rules.providers import providers_of
from rules.reasons import Reason
from rules.retries import Runner
from rules.runs import Share
from rules.types import BuiltIn

_DELIVERY_COLUMNS = (
    "id, key, user_id, notification_id, channel, mode, rank, share, reason, open_group,"
    " provider, runner, runner_id, next_attempt_at, created_at, transactional, subscription,"
    " amendable, tenant"
)


@dataclass(slots=True)
class Plan:
    """A wish to send one event to one user on one channel. `place` fills in the rest."""

    notification_id: UUID
    user_id: str
    channel: str
    mode: EmailMode
    share: Share
    step: int | None
    unless: str | None = None
    reminder: bool = False
    transactional: bool = False
    requested: bool = False
    tenant: str | None = None
    # Nothing can have been planned of this event for this user before.
    first: bool = False
    dropped: Reason | None = None
    subscription: UUID | None = None
    amendable: bool = False
    # They have no address on the channel, and their email may find one.
    needs_lookup: bool = False
    # For a digest.
    clock: Clock | None = None
    # For an immediate email that gathers a group: the group, and how long it stays open.
    group: tuple[str, timedelta] | None = None
    number: int = 0
    earlier_messages: int = 0
    digest_id: UUID | None = None
    delivery_id: UUID | None = None
    key: str | None = None

    def entry(self, now: datetime) -> Entry:
        what = (
            ("skipped", self.dropped, None) if self.dropped else ("planned", self.reason, self.key)
        )
        return Entry(self.notification_id, self.user_id, now, self.channel, *what)

    @property
    def way(self) -> tuple[UUID, str, str, UUID | None]:
        """Two messages that go the same way would say the same thing twice."""
        return self.notification_id, self.user_id, self.channel, self.subscription

    @property
    def reason(self) -> Reason:
        if self.mode is not EmailMode.IMMEDIATE:
            return Reason(self.mode)
        if self.reminder:
            return Reason.REMINDER
        if self.needs_lookup:
            return Reason.LOOKUP
        return Reason.GROUPED if self.group else Reason.IMMEDIATE


@dataclass(slots=True)
class _Earlier:
    """What has been planned before, of one event for one user."""

    items: int
    messages: int
    owed: bool | None
    first_owed: bool | None
    in_a_digest: bool | None


async def place(db: Db, plans: list[Plan], now: datetime) -> None:
    if planned_before := {(plan.notification_id, plan.user_id) for plan in plans if not plan.first}:
        await _follow_earlier(
            db, [p for p in plans if (p.notification_id, p.user_id) in planned_before]
        )
    going = [plan for plan in plans if not plan.dropped]
    await _into_digests(db, [plan for plan in going if plan.clock], now)
    await _into_groups(db, [plan for plan in going if plan.group], now)
    alone = (_delivery(plan, now) for plan in going if not plan.clock and not plan.group)
    await db.insert("deliveries", _DELIVERY_COLUMNS, alone)
    await db.insert(
        "email_items",
        "notification_id, user_id, number, channel, step, unless, reminder, requested,"
        " digest_id, delivery_id, dropped",
        (
            {
                "notification_id": plan.notification_id,
                "user_id": plan.user_id,
                "number": plan.number,
                "channel": plan.channel,
                "step": plan.step,
                "unless": plan.unless,
                "reminder": plan.reminder,
                "requested": plan.requested,
                "digest_id": plan.digest_id,
                "delivery_id": plan.delivery_id,
                "dropped": plan.dropped,
            }
            for plan in plans
        ),
    )


async def _follow_earlier(db: Db, plans: list[Plan]) -> None:
    """Numbers each plan, and drops one that would pile up behind a message that has not gone."""
    wanted = list({plan.way for plan in plans})
    rows = await db.all(
        _Earlier,
        """
        SELECT earlier.* FROM json_array_elements(%(wanted)s) WITH ORDINALITY AS wanted(key, place),
        LATERAL (
            SELECT count(*) AS items,
                   count(*) FILTER (
                       WHERE same AND digest_id IS NULL AND delivery_id IS NOT NULL
                   ) AS messages,
                   bool_or(same AND owed) AS owed,
                   bool_or(same AND owed AND NOT reminder) AS first_owed,
                   bool_or(dropped IS NULL AND digest_id IS NOT NULL) AS in_a_digest
            FROM (
                SELECT i.*, i.channel = wanted.key->>2
                           AND d.subscription::text IS NOT DISTINCT FROM wanted.key->>3 AS same,
                       i.dropped IS NULL AND (d.id IS NULL OR d.runner IS NOT NULL) AS owed
                FROM email_items i LEFT JOIN deliveries d ON d.id = i.delivery_id
                WHERE i.notification_id = (wanted.key->>0)::uuid AND i.user_id = wanted.key->>1
            ) items
        ) earlier ORDER BY place
        """,
        wanted=as_json(wanted),
    )
    by_way = dict(zip(wanted, rows, strict=True))
    numbers = {key[:2]: count(earlier.items) for key, earlier in by_way.items()}
    for plan in sorted(plans, key=lambda plan: plan.reminder):
        earlier = by_way[plan.way]
        plan.number = next(numbers[plan.notification_id, plan.user_id])
        plan.earlier_messages = earlier.messages
        # Only a reminder gives way to a reminder, which its deadline may yet stop.
        owed = earlier.owed if plan.reminder else earlier.first_owed
        if not plan.dropped and (owed or (plan.clock and earlier.in_a_digest)):
            plan.dropped = Reason.ALREADY_QUEUED
        if not plan.dropped:
            earlier.owed = earlier.first_owed = True


def _delivery(plan: Plan, now: datetime) -> dict[str, Any]:
    # The count goes with the event's id, since a user's id may end in anything.
    again = f".{plan.earlier_messages + 1}" if plan.earlier_messages else ""
    again += f"/{plan.subscription.hex}" if plan.subscription else ""
    plan.delivery_id = new_id()
    is_email = plan.channel == BuiltIn.EMAIL
    prefix = plan.mode if is_email else plan.channel
    plan.key = f"{prefix}:{plan.notification_id}{again}:{plan.user_id}"
    return {
        "id": plan.delivery_id,
        "key": plan.key,
        "user_id": plan.user_id,
        "notification_id": plan.notification_id,
        "channel": plan.channel,
        "mode": plan.mode,
        "rank": plan.share.rank,
        "share": plan.share.name,
        "reason": plan.reason,
        "open_group": plan.group[0] if plan.group else None,
        "provider": providers_of(plan.channel)[0],
        "runner": Runner.EVENT,
        "runner_id": plan.notification_id,
        "next_attempt_at": now + plan.group[1] if plan.group else now,
        "created_at": now,
        "transactional": plan.transactional,
        "subscription": plan.subscription,
        "amendable": plan.amendable,
        "tenant": plan.tenant,
    }


async def _into_groups(db: Db, plans: list[Plan], now: datetime) -> None:
    """The first event opens the email, and its workflow sends it when the window closes."""
    by_group = [((plan.user_id, plan.group[0]), plan) for plan in plans if plan.group]
    if not by_group:
        return
    rows = await db.tuples(
        f"""
        INSERT INTO deliveries ({_DELIVERY_COLUMNS}) SELECT {_DELIVERY_COLUMNS}
        FROM json_populate_recordset(NULL::deliveries, %(rows)s) ORDER BY user_id, open_group
        ON CONFLICT (user_id, open_group) WHERE open_group IS NOT NULL
        DO UPDATE SET mode = excluded.mode
        RETURNING user_id, open_group, id, key
        """,
        rows=as_json([_delivery(plan, now) for plan in dict(reversed(by_group)).values()]),
    )
    opened = {(user_id, group): (id_, key) for user_id, group, id_, key in rows}
    await needed_after_all(db, (plan.notification_id for _, plan in by_group))
    for who, plan in by_group:
        plan.delivery_id, plan.key = opened[who]


async def _into_digests(db: Db, plans: list[Plan], now: datetime) -> None:
    wanted = {(plan.user_id, plan.mode, plan.tenant): plan.clock for plan in plans if plan.clock}
    joined = await digests.join(db, wanted, now)
    for plan in plans:
        plan.digest_id, plan.key = joined[plan.user_id, plan.mode, plan.tenant]
