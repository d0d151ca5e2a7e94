"""Toasts that are steps of an event's route.

A change to an event or a user only wakes their toasts, each of which then rechecks itself. So
nothing here waits for a host's lock while it holds a receipt's.
"""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.laptops import toasts
from models.people.choices import MUTED, chosen_by
from models.runs.wakeups import wake
from rules.preferences import Chosen
from rules.reasons import Reason
from rules.runs import Run, toast_run

_UNDELIVERED = "notification_id IS NOT NULL AND status IN ('pending', 'dispatched')"


@dataclass(slots=True)
class Addressee:
    """The person whom a toast is for, and what has become of its event for them."""

    notification_id: UUID
    user_id: str
    name: str | None
    email: str | None
    language: str | None
    time_zone: str | None
    quiet_start: time | None
    quiet_end: time | None
    data: dict[str, Any] | None
    chosen: Chosen | None
    withdrawn: bool
    has_receipt: bool
    owns_host: bool
    denied: bool
    read: bool
    seen: bool
    acted: bool
    action: str | None
    snoozes: int
    snoozed_until: datetime | None


async def addressee(db: Db, toast_uuid: UUID) -> Addressee | None:
    return await db.one(
        Addressee,
        f"""
        SELECT t.notification_id, t.user_id, u.name, u.email, u.language, u.time_zone,
               u.quiet_start, u.quiet_end, u.data,
               {chosen_by("u.id", "n.type", "n.tenant", MUTED)} AS chosen,
               n.withdrawn_at IS NOT NULL AS withdrawn,
               u.id IS NOT NULL AS has_receipt, h.owner IS NOT DISTINCT FROM t.user_id AS owns_host,
               coalesce(r.denied, false) AS denied,
               coalesce(r.read_at, r.archived_at) IS NOT NULL AS read,
               r.seen_at IS NOT NULL AS seen, r.acted_at IS NOT NULL AS acted,
               r.action, coalesce(r.snoozes, 0) AS snoozes, r.snoozed_until
        FROM end_user_notifications t
        JOIN hosts h ON h.id = t.host_id
        JOIN notifications n ON n.id = t.notification_id
        LEFT JOIN receipts r ON r.notification_id = n.id AND r.user_id = t.user_id
        LEFT JOIN users u ON u.id = r.user_id AND r.left_out IS NULL
        WHERE t.uuid = %(uuid)s
        """,
        uuid=toast_uuid,
    )


async def replace_undelivered(
    db: Db, notification_id: UUID, user_ids: list[str], payload: dict[str, Any]
) -> None:
    await db.run(
        f"""
        UPDATE end_user_notifications SET payload = %(payload)s, revision = revision + 1
        WHERE notification_id = %(id)s AND user_id = ANY(%(users)s) AND {_UNDELIVERED}
        """,
        id=notification_id,
        users=user_ids,
        payload=as_json(payload),
    )


async def mark_seen(db: Db, notification_id: UUID, user_id: str, now: datetime) -> None:
    await db.run(
        """
        UPDATE receipts SET seen_at = %(now)s
        WHERE notification_id = %(id)s AND user_id = %(user)s
          AND seen_at IS NULL AND left_out IS NULL
        """,
        id=notification_id,
        user=user_id,
        now=now,
    )


async def may_still_reach(db: Db, notification_id: UUID, user_id: str) -> bool:
    """Whether one of their toasts waits or was shown. Of two that end at once, one hears no."""
    names = {"id": notification_id, "user": user_id}
    theirs = "notification_id = %(id)s AND user_id = %(user)s"
    await db.run(f"SELECT FROM receipts WHERE {theirs} FOR NO KEY UPDATE", **names)
    query = f"SELECT true FROM end_user_notifications WHERE {theirs} AND status <> ALL(%(ended)s)"
    return bool(await db.value(query, **names, ended=["expired", "failed"]))


async def recheck_event(db: Db, notification_id: UUID) -> None:
    await _wake_undelivered(db, "notification_id = %(id)s", id=notification_id)


async def recheck_receipt(db: Db, notification_id: UUID, user_id: str) -> None:
    which = "notification_id = %(id)s AND user_id = %(user)s"
    await _wake_undelivered(db, which, id=notification_id, user=user_id)


async def recheck_user(db: Db, user_id: str) -> None:
    await _wake_undelivered(db, "user_id = %(user)s", user=user_id)


async def recheck_quiet(db: Db, user_ids: list[str]) -> None:
    await _wake_undelivered(db, "user_id = ANY(%(users)s) AND held", users=user_ids)


async def recheck_hosts(db: Db, host_ids: list[int]) -> None:
    await _wake_undelivered(db, "host_id = ANY(%(hosts)s)", hosts=host_ids)


async def _wake_undelivered(db: Db, which: str, **params: Any) -> None:
    rows = await db.tuples(
        "SELECT uuid, notification_id FROM end_user_notifications"
        f" WHERE {which} AND {_UNDELIVERED}",
        **params,
    )
    await wake(db, (toast_run(*row) for row in rows))


async def remove(db: Db, which: str, **params: Any) -> tuple[int, list[Run]]:
    """How many toasts went, and the workflows to wake so that they end."""
    theirs = f"end_user_notifications WHERE {which}"
    # A toast changes under its host's lock.
    hosts = await db.values(
        f"""
        SELECT id FROM hosts WHERE id IN (SELECT host_id FROM {theirs})
        ORDER BY id FOR NO KEY UPDATE
        """,
        **params,
    )
    gone = await db.tuples(
        f"DELETE FROM {theirs} RETURNING uuid, notification_id, {toasts.LIVE}", **params
    )
    await db.run(
        """
        DELETE FROM host_activities
        WHERE host_id = ANY(%(hosts)s) AND notification_uuid = ANY(%(toasts)s)
        """,
        hosts=hosts,
        toasts=[row[0] for row in gone],
    )
    for host_id in hosts:
        await toasts.pass_turn(db, host_id)
    return len(gone), [toast_run(uuid, event) for uuid, event, is_live in gone if is_live]


async def note_host_deleted(db: Db, host_id: int, hostname: str, now: datetime) -> None:
    await db.run(
        f"""
        INSERT INTO timeline (notification_id, user_id, at, channel, event, reason, detail)
        SELECT notification_id, user_id, %(now)s, 'toast', 'skipped', %(reason)s, %(hostname)s
        FROM end_user_notifications WHERE host_id = %(host)s AND {_UNDELIVERED}
        """,
        host=host_id,
        hostname=hostname,
        reason=Reason.HOST_DELETED,
        now=now,
    )


async def counts(db: Db, notification_id: UUID) -> dict[str, int]:
    """How many people are at each status. One with several toasts is at the furthest."""
    return dict(
        await db.tuples(
            """
            SELECT status, count(*) FROM (
                SELECT DISTINCT ON (user_id) status
                FROM end_user_notifications WHERE notification_id = %(id)s
                ORDER BY user_id, array_position(
                    '{acted,displayed,dispatched,pending,failed,expired}', status::text
                )
            ) furthest GROUP BY status
            """,
            id=notification_id,
        )
    )
