"""The Amendments workflow's step: has a channel change or remove messages that it has sent."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from activities.delivery.lane import Lane
from activities.services import Services
from activities.steps import present
from channels.sending import Change, Message, SendError, as_message
from channels.wording import say
from channels.wording.events import buttons_for
from channels.wording.times import moment
from config.settings import Settings
from models.delivery import amendments, messages
from models.delivery.amendments import Amendment, Outcome
from models.events import notifications
from rules.content import Words
from rules.retries import RESUME_WITHIN, Status, look_again_in, probe_wait
from rules.types import TypeSpec
from rules.zones import zone_of

BATCH = 200
# No request starts later than this in a step, so that a new answer soon gets its turn.
START_SECONDS = 1
_LOST_COPY = "The reply to an attempt was lost, so a copy that Tocsin cannot find may remain."


@dataclass
class Amended:
    summary: str
    # None when nothing is left.
    next_at: datetime | None
    # The provider is down or has asked for quiet, so not even a new one may go before `next_at`.
    rests: bool = False


async def amend_messages(services: Services, channel: str, now: datetime) -> Amended:
    """A channel has one such workflow, so these need no claim."""
    lane = services.lanes[channel]
    async with services.database.connect() as db:
        due = await amendments.due(db, channel, now, BATCH)
        events = await notifications.events(db, (each.notification_id for each in due))
        sent = {row[0]: as_message(row) for row in await messages.load(db, [a.id for a in due])}
    waiting, start_by = iter(due), time.monotonic() + START_SECONDS
    outcomes: list[Outcome] = []
    rests: list[datetime] = []

    async def one_after_another() -> None:
        while not rests and time.monotonic() < start_by and (each := next(waiting, None)):
            event = events.get(each.notification_id)
            change = _change_of(each, event.spec, services.settings) if event else None
            try:
                outcomes.append(await _amend(lane, each, sent.get(each.id), change, present(now)))
            except SendError as error:
                outcomes.append(outcome := _refused(lane, each, error, present(now)))
                if error.outage or error.slow_down or error.retry_after:
                    rests.extend(filter(None, [outcome.again_at]))

    await asyncio.gather(*(one_after_another() for _ in range(lane.connections)))
    async with services.transaction() as db:
        await amendments.record(db, outcomes, present(now))
        next_at = await amendments.next_due(db, channel)
    counts = Counter(outcome.event.replace("_", " ") for outcome in outcomes if outcome.event)
    summary = ", ".join(f"{what} {count}" for what, count in counts.items())
    return Amended(summary, next_at and max([next_at, *rests]), bool(rests))


async def _amend(
    lane: Lane, each: Amendment, message: Message | None, change: Change | None, now: datetime
) -> Outcome:
    if each.status == Status.SENDING:
        return Outcome(each.id, each.revision, now + look_again_in(now - each.asked_at))
    doubt = _LOST_COPY if each.withdrawn and each.maybe_accepted else None
    # One that has yet to go will be stopped by its recheck.
    if not (each.provider_id and message and change):
        return Outcome(each.id, each.revision, None, "not_removed" if doubt else None, doubt)
    if not (lane.channel and lane.outlets):
        raise SendError("The channel is not set up.", permanent=True)
    await lane.channel.amend(message, each.provider_id, change)
    return Outcome(each.id, each.revision, None, "removed" if each.withdrawn else "updated", doubt)


def _refused(lane: Lane, each: Amendment, error: SendError, now: datetime) -> Outcome:
    if error.retry_after:
        return Outcome(each.id, each.revision, now + timedelta(seconds=error.retry_after))
    if error.permanent or now > each.asked_at + RESUME_WITHIN:
        event = "not_removed" if each.withdrawn else "not_updated"
        return Outcome(each.id, each.revision, None, event, lane.describe(error))
    return Outcome(each.id, each.revision, now + probe_wait(now - each.asked_at))


def _change_of(each: Amendment, spec: TypeSpec, settings: Settings) -> Change | None:
    """None if a snooze has ended before its message could say so, or nothing was asked."""
    language = each.language or settings.default_language
    if each.withdrawn:
        return Change(withdrawn=True)
    if each.action and spec.answers:
        buttons = buttons_for(spec, Words.plain("", ""), language, settings.default_language)
        label = next((button.label for button in buttons if button.id == each.action), None)
        note = say(language, "replies.answered" if label else "replies.resolved", answer=label)
        return Change(note=note, spent=frozenset([*spec.answers, *spec.snoozes]), settled=True)
    if each.snoozed_until:
        zone = zone_of(each.time_zone, each.language, settings.language_zones)
        until = moment(each.snoozed_until.astimezone(zone), language)
        return Change(
            note=say(language, "replies.snoozed", until=until), spent=frozenset(spec.snoozes)
        )
    return None
