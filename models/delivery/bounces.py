"""Takes in what a provider reports of a message, in any order and any number of times."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from uuid import UUID

from models.db import Db
from models.delivery import suppressions
from models.events import receipts, timeline
from models.hooks import webhooks
from models.laptops import event_toasts
from models.people import channel_subscriptions, inbox_changes
from models.people.addresses import address_of
from models.people.guests import PEOPLE
from rules.bounces import Fate
from rules.reasons import Reason
from rules.tenants import naming

_REPORTED = """
    SELECT d.id, d.user_id, d.notification_id, d.channel, d.mode, d.subscription, d.tenant,
           m.recipient
    FROM deliveries d JOIN messages m ON m.id = d.id
"""


class Sent(Protocol):
    id: UUID
    user_id: str
    notification_id: UUID | None
    channel: str
    mode: str
    subscription: UUID | None
    tenant: str | None


@dataclass(slots=True)
class Reported:
    id: UUID
    user_id: str
    notification_id: UUID | None
    channel: str
    mode: str
    subscription: UUID | None
    tenant: str | None
    # Where it went, which need not be the user's address today.
    recipient: str


def webhook_data(sent: Sent, reason: str | None, **more: Any) -> webhooks.Data:
    """What every webhook of a delivery says."""
    return {
        "delivery_id": sent.id,
        "notification_id": sent.notification_id,
        "user": sent.user_id,
        "mode": sent.mode,
        "reason": reason,
        **naming(sent.tenant),
        **more,
    }


async def refused(db: Db, sent: Sent, address: str, now: datetime) -> None:
    """The provider has refused the recipient for good, during the attempt."""
    await _send_no_more(db, sent, address, Reason.PERMANENT_REFUSAL, now)
    data = webhook_data(sent, Reason.PERMANENT_REFUSAL, suppressed=True)
    await webhooks.emit(db, f"{sent.channel}.{Fate.BOUNCED.webhook}", data, now)


async def _send_no_more(db: Db, sent: Sent, address: str, reason: Reason, now: datetime) -> None:
    if sent.subscription:
        await channel_subscriptions.remove(db, sent.user_id, sent.channel, sent.subscription)
    else:
        await suppressions.add(db, address, reason, sent.id, now, sent.channel)


async def find(
    db: Db, channel: str, delivery_id: UUID | None, provider_id: str | None, *, lock: bool = False
) -> Reported | None:
    """None for a message that is not this channel's: others may use the same account.

    None too for a provider's id that several messages share, which could be anyone's.
    """
    found = await db.all(
        Reported,
        f"""
        {_REPORTED}
        WHERE (d.id = %(id)s OR d.provider_id = %(provider_id)s) AND d.channel = %(channel)s
        ORDER BY d.id = %(id)s DESC LIMIT 2 {"FOR NO KEY UPDATE OF d" if lock else ""}
        """,
        id=delivery_id,
        provider_id=provider_id,
        channel=channel,
    )
    return found[0] if len(found) == 1 or (found and found[0].id == delivery_id) else None


async def by_id(db: Db, delivery_id: UUID) -> Reported | None:
    return await db.one(Reported, f"{_REPORTED} WHERE d.id = %(id)s", id=delivery_id)


async def is_still_theirs(db: Db, sent: Reported) -> bool:
    query = f"""
        SELECT {address_of("d", "u")} FROM deliveries d, {PEOPLE} u
        WHERE d.id = %(id)s AND u.id = %(user)s
    """
    return bool(await db.value(query, id=sent.id, user=sent.user_id) == sent.recipient)


async def record(
    db: Db, sent: Reported, fate: Fate, detail: str | None, now: datetime, *, by_address: bool
) -> bool:
    """False for a repeat. Unless `by_address`, it went to a user's id, which is not suppressed."""
    if not await db.run(
        "INSERT INTO delivery_reports VALUES (%(id)s, %(kind)s) ON CONFLICT DO NOTHING",
        id=sent.id,
        kind=fate.reason or fate,
    ):
        return False
    if fate.reason is None:
        await _arrived(db, sent, fate, now)
        return True
    if not fate.arrived:
        await db.run(
            "UPDATE deliveries SET bounced_at = coalesce(bounced_at, %(now)s) WHERE id = %(id)s",
            id=sent.id,
            now=now,
        )
    event = "complained" if fate.arrived else "bounced"
    await timeline.add_for_deliveries(db, [sent.id], now, event, fate.reason, detail)
    if suppressed := fate.suppresses and by_address:
        await _send_no_more(db, sent, sent.recipient, fate.reason, now)
    data = webhook_data(sent, fate.reason, suppressed=suppressed)
    await webhooks.emit(db, f"{sent.channel}.{fate.webhook}", data, now)
    return True


async def _arrived(db: Db, sent: Reported, fate: Fate, now: datetime) -> None:
    events = await db.values(
        """
        SELECT notification_id FROM email_items
        WHERE delivery_id = %(id)s AND dropped IS NULL AND NOT counted ORDER BY notification_id
        """,
        id=sent.id,
    )
    for event_id in events if fate is not Fate.DELIVERED else ():
        await event_toasts.mark_seen(db, event_id, sent.user_id, now)
        if fate is Fate.READ:
            await _mark_read(db, event_id, sent, now)
        await event_toasts.recheck_receipt(db, event_id, sent.user_id)
    entries = (timeline.Entry(id_, sent.user_id, now, sent.channel, fate) for id_ in events)
    await timeline.add(db, entries)


async def _mark_read(db: Db, event_id: UUID, sent: Reported, now: datetime) -> None:
    """With the earlier events of its inbox item, whose notices this one has replaced."""
    read = await db.tuples(
        """
        WITH own AS (
            SELECT * FROM receipts
            WHERE notification_id = %(id)s AND user_id = %(user)s AND left_out IS NULL
        )
        UPDATE receipts r SET read_at = %(now)s, seen_at = coalesce(seen_at, %(now)s)
        WHERE user_id = %(user)s AND read_at IS NULL AND notification_id = ANY(ARRAY(
            SELECT notification_id FROM own UNION SELECT earlier.notification_id FROM own
            JOIN receipts earlier USING (item_id) WHERE earlier.inbox_at <= own.inbox_at
        ))
        RETURNING notification_id::text, type, tenant
        """,
        id=event_id,
        user=sent.user_id,
        now=now,
    )
    await receipts.report_read(db, sent.user_id, read, sent.channel, now)
    await inbox_changes.announce(db, [sent.user_id], sent.tenant)
