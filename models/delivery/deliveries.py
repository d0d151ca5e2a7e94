"""Delivery records, and what an operator can do with them."""

from datetime import datetime
from uuid import UUID

from models.db import Db
from models.delivery import suppressions
from models.events import timeline
from models.people.addresses import address_on
from models.runs.wakeups import wake
from models.tables.email import Delivery
from rules.errors import Conflict, NotFound
from rules.ids import new_id
from rules.reasons import Reason
from rules.retries import Runner, Status
from rules.runs import (
    Run,
    delivery_run,
    digest_run,
    notification_run,
    provider_id,
    provider_run,
)
from rules.types import BuiltIn

# It has failed, and its message has not been wiped.
RETRIABLE = "status = 'failed' AND (runner IS NOT NULL OR NOT transactional)"
# Of a delivery `d`: its user has no address, or a suppressed one.
UNREACHABLE = f"""EXISTS (
    SELECT FROM users u LEFT JOIN suppressions s
        ON s.channel = d.channel AND s.address = lower({address_on("d.channel", "u")})
    WHERE u.id = d.user_id AND (s.address IS NOT NULL OR (d.channel = 'email' AND u.email IS NULL))
)"""
# The suppression that the refusal of `d` itself made.
OWN_SUPPRESSION = """s.delivery_id = d.id AND s.reason = 'permanent_refusal'
    AND s.address = (SELECT lower(recipient) FROM messages WHERE id = d.id)"""
_AFRESH = """
    status = 'pending', attempts = 0, error = NULL, resume_until = NULL,
    reason = 'retry_requested', next_attempt_at = %(now)s
"""


async def get(db: Db, delivery_id: UUID) -> Delivery:
    if row := await db.one(Delivery, "SELECT * FROM deliveries WHERE id = %(id)s", id=delivery_id):
        return row
    raise NotFound("there is no delivery with this id")


async def list_page(
    db: Db,
    *,
    user_id: str | None = None,
    status: str | None = None,
    notification_id: UUID | None = None,
    channel: str | None = None,
    tenant: str | None = None,
    ended: bool | None = None,
    before: UUID | None = None,
    limit: int,
) -> list[Delivery]:
    """Newest first. `ended` tells what has failed for good from what goes again by itself."""
    by_runner = {None: "true", True: "runner IS NULL", False: "runner IS NOT NULL"}[ended]
    of_event = """AND id IN (
        SELECT delivery_id FROM email_items WHERE notification_id = %(event)s
    )"""
    return await db.all(
        Delivery,
        f"""
        SELECT * FROM deliveries
        WHERE (%(user)s::text IS NULL OR user_id = %(user)s)
          AND (%(status)s::text IS NULL OR status = %(status)s)
          AND (%(channel)s::text IS NULL OR channel = %(channel)s)
          AND (%(tenant)s::text IS NULL OR tenant = %(tenant)s) AND {by_runner}
          AND (%(before)s::uuid IS NULL OR id < %(before)s) {of_event if notification_id else ""}
        ORDER BY id DESC LIMIT %(limit)s
        """,
        user=user_id,
        status=status,
        event=notification_id,
        channel=channel,
        tenant=tenant,
        before=before,
        limit=limit,
    )


async def create_test(db: Db, user_id: str, channel: str, provider: str, now: datetime) -> Delivery:
    """Two requests in one millisecond have one key, and so make one message."""
    await suppressions.refuse_if_unreachable(db, user_id, channel)
    suffix = "" if channel == BuiltIn.EMAIL else f":{channel}"
    delivery_id = new_id()
    [row] = await db.all(
        Delivery,
        """
        INSERT INTO deliveries (
            id, key, user_id, channel, provider, mode, reason, by_hand,
            runner, runner_id, next_attempt_at, created_at, subscription
        ) VALUES (
            %(id)s, %(key)s, %(user)s::text, %(channel)s::text, %(provider)s, 'test', 'test',
            true, 'delivery', %(id)s, %(now)s, %(now)s, (
                SELECT id FROM channel_subscriptions WHERE user_id = %(user)s
                  AND channel = %(channel)s ORDER BY renewed_at DESC LIMIT 1
            )
        ) ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING *
        """,
        id=delivery_id,
        channel=channel,
        provider=provider,
        key=f"test:{user_id}:{now.timestamp() * 1000:.0f}{suffix}",
        user=user_id,
        now=now,
    )
    await wake(db, [delivery_run(row.id, row.key, user_id, None)])
    return row


async def retry(db: Db, delivery_id: UUID, now: datetime) -> tuple[Delivery, str | None]:
    """Five more attempts for a failed delivery, with the same row, key and content.

    It also gives the address whose suppression that lifted.
    """
    row = await db.one(
        Delivery,
        f"""
        UPDATE deliveries SET {_AFRESH}, runner = 'delivery', runner_id = id
        WHERE id = %(id)s AND {RETRIABLE} RETURNING *
        """,
        id=delivery_id,
        now=now,
    )
    if row is None:
        status = (await get(db, delivery_id)).status
        if status == Status.FAILED:
            raise Conflict("it was transactional, so its content is wiped: post the event again")
        raise Conflict(f"only a failed delivery can be retried, and this one is {status}")
    # The operator is overruling the refusal of this very email, so it must not block the retry.
    lifted = await db.value(
        f"""
        DELETE FROM suppressions s USING deliveries d WHERE d.id = %(id)s AND {OWN_SUPPRESSION}
        RETURNING address
        """,
        id=delivery_id,
    )
    await suppressions.refuse_if_unreachable(db, row.user_id, row.channel)
    await timeline.add_for_deliveries(db, [row.id], now, "retried", Reason.RETRY_REQUESTED)
    await wake(db, [delivery_run(row.id, row.key, row.user_id, row.notification_id)])
    return row, lifted


async def retry_many(
    db: Db,
    now: datetime,
    *,
    user_id: str | None = None,
    notification_id: UUID | None = None,
    since: datetime | None = None,
    tenant: str | None = None,
) -> int:
    """Hands failed deliveries to the Provider workflow, which sends them at a safe rate.

    Those whose user has no address, or a suppressed one, stay failed, and so do wiped ones.
    """
    count = 0
    for channel in await db.values(
        "SELECT DISTINCT channel FROM deliveries WHERE status = 'failed'"
    ):
        retried = await db.value(
            f"""
            WITH retried AS (
                UPDATE deliveries d SET {_AFRESH}, runner = 'provider', runner_id = %(provider)s
                WHERE {RETRIABLE} AND channel = %(channel)s
                  AND (%(user)s::text IS NULL OR user_id = %(user)s)
                  AND (%(since)s::timestamptz IS NULL OR created_at >= %(since)s)
                  AND (%(tenant)s::text IS NULL OR tenant = %(tenant)s)
                  AND (%(event)s::uuid IS NULL OR EXISTS (
                      SELECT FROM email_items
                      WHERE delivery_id = d.id AND notification_id = %(event)s
                  ))
                  AND NOT {UNREACHABLE}
                RETURNING id
            ), noted AS (
                INSERT INTO timeline (notification_id, user_id, at, channel, event, reason)
                SELECT notification_id, user_id, %(now)s, channel, 'retried', 'retry_requested'
                FROM email_items JOIN retried ON delivery_id = id WHERE dropped IS NULL
            )
            SELECT count(*) FROM retried
            """,
            channel=channel,
            provider=provider_id(channel),
            user=user_id,
            event=notification_id,
            since=since,
            tenant=tenant,
            now=now,
        )
        await wake(db, [provider_run(channel)] if retried else [])
        count += retried
    return count


async def hold_refused(db: Db, channel: str, ids: list[UUID], now: datetime) -> None:
    """Takes back the failure of emails whose refusal has turned out to be the sender's fault."""
    if not ids:
        return
    held = await db.values(
        f"""
        UPDATE deliveries SET status = 'pending', reason = 'provider_held', attempts = attempts - 1,
            runner = 'provider', runner_id = %(provider)s, next_attempt_at = %(now)s
        WHERE id = ANY(%(ids)s) AND {RETRIABLE} AND reason = 'permanent_refusal' RETURNING id
        """,
        ids=ids,
        provider=provider_id(channel),
        now=now,
    )
    await timeline.add_for_deliveries(db, held, now, "waiting", Reason.PROVIDER_HELD)
    await wake(db, [provider_run(channel)] if held else [])


async def recheck_quiet(db: Db, user_ids: list[str], now: datetime) -> None:
    """Email that waits for these users' quiet hours to end is asked about again."""
    rows = await db.tuples(
        """
        UPDATE deliveries d SET next_attempt_at = %(now)s
        WHERE user_id = ANY(%(users)s) AND reason = 'quiet_hours' AND runner_id IS NOT NULL
        RETURNING runner, runner_id, channel, key, user_id, notification_id,
                  (SELECT type FROM notifications n WHERE n.id = d.notification_id)
        """,
        users=user_ids,
        now=now,
    )
    await wake(db, (run_of(*row) for row in rows))


def run_of(
    runner: str,
    runner_id: UUID,
    channel: str,
    key: str,
    user_id: str,
    event_id: UUID | None,
    type_key: str,
) -> Run:
    """The workflow that owes a delivery its next attempt."""
    if runner == Runner.EVENT:
        return notification_run(runner_id, type_key)
    if runner == Runner.DIGEST:
        return digest_run(runner_id, key, user_id)
    if runner == Runner.DELIVERY:
        return delivery_run(runner_id, key, user_id, event_id)
    return provider_run(channel)
