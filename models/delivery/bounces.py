"""Takes in what a provider reports of a message, in any order and any number of times."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from uuid import UUID

from models.db import Db
from models.delivery import suppressions
from models.events import timeline
from models.hooks import webhooks
from models.laptops import event_toasts
from models.people.addresses import address_on
from models.people.guests import PEOPLE
from rules.bounces import Fate
from rules.reasons import Reason


class Sent(Protocol):
    id: UUID
    user_id: str
    notification_id: UUID | None
    channel: str
    mode: str


@dataclass(slots=True)
class Reported:
    id: UUID
    user_id: str
    notification_id: UUID | None
    channel: str
    mode: str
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
        **more,
    }


async def refused(db: Db, sent: Sent, address: str, now: datetime) -> None:
    """The provider has refused the recipient for good, during the attempt."""
    await suppressions.add(db, address, Reason.PERMANENT_REFUSAL, sent.id, now, sent.channel)
    data = webhook_data(sent, Reason.PERMANENT_REFUSAL, suppressed=True)
    await webhooks.emit(db, f"{sent.channel}.{Fate.BOUNCED.webhook}", data, now)


async def find(
    db: Db, channel: str, delivery_id: UUID | None, provider_id: str | None, *, lock: bool = False
) -> Reported | None:
    """None for a message that is not this channel's: others may use the same account.

    None too for a provider's id that several messages share, which could be anyone's.
    """
    found = await db.all(
        Reported,
        f"""
        SELECT d.id, d.user_id, d.notification_id, d.channel, d.mode, m.recipient
        FROM deliveries d JOIN messages m ON m.id = d.id
        WHERE (d.id = %(id)s OR d.provider_id = %(provider_id)s) AND d.channel = %(channel)s
        ORDER BY d.id = %(id)s DESC LIMIT 2 {"FOR NO KEY UPDATE OF d" if lock else ""}
        """,
        id=delivery_id,
        provider_id=provider_id,
        channel=channel,
    )
    return found[0] if len(found) == 1 or (found and found[0].id == delivery_id) else None


async def is_still_theirs(db: Db, sent: Reported) -> bool:
    query = f"SELECT {address_on('%(channel)s::text', 'u')} FROM {PEOPLE} u WHERE id = %(id)s"
    return bool(await db.value(query, channel=sent.channel, id=sent.user_id) == sent.recipient)


async def record(db: Db, sent: Reported, fate: Fate, now: datetime, *, by_address: bool) -> bool:
    """False for a repeat. Unless `by_address`, it went to a user's id, which is not suppressed."""
    if not await db.run(
        "INSERT INTO delivery_reports VALUES (%(id)s, %(kind)s) ON CONFLICT DO NOTHING",
        id=sent.id,
        kind=fate.reason or fate,
    ):
        return False
    if fate.reason is None:
        await _seen(db, sent, now)
        return True
    if not fate.arrived:
        await db.run(
            "UPDATE deliveries SET bounced_at = coalesce(bounced_at, %(now)s) WHERE id = %(id)s",
            id=sent.id,
            now=now,
        )
    event = "complained" if fate.arrived else "bounced"
    await timeline.add_for_deliveries(db, [sent.id], now, event, fate.reason)
    if suppressed := fate.suppresses and by_address:
        await suppressions.add(db, sent.recipient, fate.reason, sent.id, now, sent.channel)
    data = webhook_data(sent, fate.reason, suppressed=suppressed)
    await webhooks.emit(db, f"{sent.channel}.{fate.webhook}", data, now)
    return True


async def _seen(db: Db, sent: Reported, now: datetime) -> None:
    events = await db.values(
        """
        SELECT notification_id FROM email_items
        WHERE delivery_id = %(id)s AND dropped IS NULL AND NOT counted ORDER BY notification_id
        """,
        id=sent.id,
    )
    for event_id in events:
        await event_toasts.mark_seen(db, event_id, sent.user_id, now)
        await event_toasts.recheck_receipt(db, event_id, sent.user_id)
    entries = (timeline.Entry(id_, sent.user_id, now, sent.channel, "seen") for id_ in events)
    await timeline.add(db, entries)
