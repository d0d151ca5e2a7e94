"""Records what a channel has found in its provider's request."""

from datetime import datetime
from enum import StrEnum

from activities.routing.hurrying import hurry
from activities.services import Services
from api.actions import answering
from api.actions.answering import Pressed, open_event
from channels.base import Channel
from channels.callbacks import News, OptIn, OptOut, Press, Report, Resubscribed, Unsubscribed
from models.delivery import amendments, bounces, suppressions
from models.events import receipts, snoozes
from models.people import channel_subscriptions
from rules.bounces import Fate
from rules.errors import Forbidden, Invalid, NotFound
from rules.reasons import Reason


class Taken(StrEnum):
    """What came of one report or answer. To send it again would change none of these."""

    RECORDED = "recorded"
    UNKNOWN_MESSAGE = "unknown_message"
    UNKNOWN_ACTION = "unknown_action"
    OVERRULED = "overruled"
    CANNOT_SNOOZE = "cannot_snooze"
    WITHDRAWN = "withdrawn"
    ACCESS_DENIED = "access_denied"
    ADDRESS_CHANGED = "address_changed"
    SOMEONE_ELSE = "someone_else"
    UNKNOWN_ADDRESS = "unknown_address"


_TAKEN = {
    Pressed.STANDS: Taken.RECORDED,
    Pressed.OVERRULED: Taken.OVERRULED,
    Pressed.NO_SNOOZE: Taken.CANNOT_SNOOZE,
}


async def record(app: Services, channel: Channel, news: News, now: datetime) -> Taken:
    if isinstance(news, Report):
        return await _report(app, channel, news, now)
    if isinstance(news, Press):
        return await _answer(app, channel, news, now)
    if isinstance(news, Unsubscribed | Resubscribed):
        return await _follow(app, channel, news, now)
    return await _opt(app, channel, news, now)


async def _follow(
    app: Services, channel: Channel, news: Unsubscribed | Resubscribed, now: datetime
) -> Taken:
    async with app.transaction() as db:
        if isinstance(news, Unsubscribed):
            await channel_subscriptions.end(db, channel.name, news.identity)
        elif not await channel_subscriptions.replace(
            db, channel.name, news.identity, news.new_identity, news.details, now
        ):
            return Taken.UNKNOWN_ADDRESS
    return Taken.RECORDED


async def _opt(app: Services, channel: Channel, wish: OptOut | OptIn, now: datetime) -> Taken:
    try:
        address = channel.clean_address(wish.address)
    except Invalid:
        return Taken.UNKNOWN_ADDRESS
    async with app.transaction() as db:
        if isinstance(wish, OptOut):
            await suppressions.add(db, address, Reason.OPTED_OUT, None, now, channel.name)
        else:
            await suppressions.opt_in(db, channel.name, address)
    return Taken.RECORDED


async def _report(app: Services, channel: Channel, report: Report, now: datetime) -> Taken:
    fate = Fate(report.fate)
    async with app.transaction() as db:
        if (sent := await bounces.find(db, channel.name, *report.ids, lock=True)) is None:
            return Taken.UNKNOWN_MESSAGE
        by_address = channel.needs_address
        is_news = await bounces.record(db, sent, fate, report.detail, now, by_address=by_address)
        if is_news and not fate.arrived:
            await hurry(app, db, [sent.id], now)
    return Taken.RECORDED


async def _answer(app: Services, channel: Channel, press: Press, now: datetime) -> Taken:
    async with app.database.connect() as db:
        sent = await bounces.find(db, channel.name, *press.ids)
    if sent is None or sent.notification_id is None:
        return Taken.UNKNOWN_MESSAGE
    if press.by not in (None, sent.recipient):
        return Taken.SOMEONE_ELSE
    try:
        event, *_ = await open_event(app, sent.notification_id, sent.user_id)
    except NotFound:
        async with app.transaction() as db:
            await amendments.remove_copy(db, sent.id, press.ids[1], now)
        return Taken.WITHDRAWN
    except Forbidden:
        return Taken.ACCESS_DENIED
    if press.action not in [*event.spec.answers, *event.spec.snoozes]:
        return Taken.UNKNOWN_ACTION
    async with app.transaction() as db:
        # The event may have been withdrawn, or the user deleted, while the check was asked.
        standing = await receipts.standing(db, event.id, sent.user_id)
        if standing is None or standing.withdrawn:
            return Taken.WITHDRAWN
        # Someone else may have that address by now.
        if channel.needs_address and not await bounces.is_still_theirs(db, sent):
            return Taken.ADDRESS_CHANGED
        if await amendments.follow_copy(db, sent.id, press.ids[1]):
            await amendments.ask(db, event.id, sent.user_id, now)
        # A provider may repeat a press after its snooze has ended, so a message snoozes once.
        is_snooze = press.action in event.spec.snoozes
        if is_snooze and await snoozes.came_from(db, sent.id):
            return Taken.RECORDED
        pressed = await answering.press(
            app, db, event, sent.user_id, press.action, channel.name, now
        )
        if is_snooze and pressed is Pressed.STANDS:
            await snoozes.note_source(db, sent.id)
    return _TAKEN[pressed]
