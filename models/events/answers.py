"""A person's answer to an event, from whichever channel it comes."""

from datetime import UTC, datetime

from models.db import Db
from models.delivery import amendments
from models.events import receipts, timeline
from models.hooks import webhooks
from models.laptops import event_toasts
from models.people import inbox_changes
from models.runs.wakeups import wake
from rules.errors import Invalid, NotFound
from rules.events import Event
from rules.reasons import Reason
from rules.runs import notification_run
from rules.tenants import naming

OVERRULED = "this user has already given another answer, or was resolved, and that stands"
# The channel and the answer of someone whom the application has said to be done.
API, RESOLVED = "api", "resolved"

_RECEIPT = "notification_id = %(id)s AND user_id = %(user)s"


async def act(db: Db, event: Event, user_id: str, action: str, channel: str, now: datetime) -> bool:
    """The first answer stands, and settles every channel. True if `action` is what stands."""
    if action not in event.spec.answers:
        raise Invalid("this notification has no such action: its item lists those it has", "action")
    standing = await receipts.standing(db, event.id, user_id, lock=True)
    if standing is None or standing.action is not None:
        return standing is not None and standing.action == action
    await _mark_read(db, event, user_id, channel, now)
    entry = timeline.Entry(event.id, user_id, now, channel, "acted", None, action)
    await _settle(db, event, user_id, action, entry)
    return True


async def resolve(db: Db, event: Event, user_id: str, now: datetime) -> None:
    """Answers for someone who is done. It does not say that they have seen the event."""
    standing = await receipts.standing(db, event.id, user_id, lock=True)
    if standing and standing.action is not None:
        return
    if standing is None or standing.withdrawn:
        raise NotFound("this user has no such notification, or it was withdrawn", "user")
    entry = timeline.Entry(event.id, user_id, now, API, "acted", Reason.RESOLVED)
    await _settle(db, event, user_id, RESOLVED, entry)


async def snooze(
    db: Db, event: Event, user_id: str, until: datetime, channel: str, now: datetime
) -> None:
    """The caller holds the receipt's lock, and has found the snooze on offer."""
    await _mark_read(db, event, user_id, channel, now, only_inbox=True)
    await db.run(
        f"UPDATE receipts SET snoozes = snoozes + 1, snoozed_until = %(until)s WHERE {_RECEIPT}",
        id=event.id,
        user=user_id,
        until=until,
    )
    detail = f"until {until.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    entry = timeline.Entry(event.id, user_id, now, channel, "snoozed", Reason.SNOOZED, detail)
    await _make_known(db, event, user_id, entry)
    await wake(db, [notification_run(event.id, event.type)])


async def _mark_read(
    db: Db, event: Event, user_id: str, channel: str, now: datetime, *, only_inbox: bool = False
) -> None:
    """With `only_inbox`, an item that the route has yet to add is not read ahead of its time."""
    names = {"id": event.id, "user": user_id, "now": now}
    await db.run(
        f"UPDATE receipts SET seen_at = coalesce(seen_at, %(now)s) WHERE {_RECEIPT}", **names
    )
    unread = f"read_at IS NULL {'AND inbox_at IS NOT NULL' if only_inbox else ''}"
    if await db.run(
        f"UPDATE receipts SET read_at = %(now)s WHERE {_RECEIPT} AND {unread}", **names
    ):
        await receipts.report_read(
            db, user_id, [(str(event.id), event.type, event.tenant)], channel, now
        )


async def _make_known(db: Db, event: Event, user_id: str, entry: timeline.Entry) -> None:
    await timeline.add(db, [entry])
    await inbox_changes.announce(db, [user_id], event.tenant)
    await event_toasts.recheck_receipt(db, event.id, user_id)
    await amendments.ask(db, event.id, user_id, entry.at)


async def _settle(db: Db, event: Event, user_id: str, action: str, entry: timeline.Entry) -> None:
    await db.run(
        f"""
        UPDATE receipts SET acted_at = %(now)s, action = %(action)s, snoozed_until = NULL,
            read_at = coalesce(read_at, %(now)s)
        WHERE {_RECEIPT}
        """,
        id=event.id,
        user=user_id,
        action=action,
        now=entry.at,
    )
    await _make_known(db, event, user_id, entry)
    answer = {
        "notification_id": event.id,
        "notification_type": event.type,
        "user": user_id,
        "action": action,
        "channel": entry.channel,
        **naming(event.tenant),
    }
    await webhooks.emit(db, "notification.acted", answer, entry.at)
