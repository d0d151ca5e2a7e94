"""Finds people's addresses on a channel by their email. A failure here holds no provider."""

import asyncio
from collections import defaultdict
from datetime import datetime, timedelta

from activities.delivery import endings
from activities.delivery.lane import Lane
from activities.delivery.recheck import Wait
from activities.services import Services
from channels.sending import SendError
from models.delivery.claims import Claimed, Ending
from models.people import addresses
from rules.reasons import Reason
from rules.retries import FIRST_WAIT, Failure, after_failure


async def look_up(
    services: Services, lane: Lane, deliveries: list[Claimed], now: datetime
) -> list[Ending]:
    """A delivery with no ending has its answer stored, which the next recheck reads."""
    by_user: dict[str, list[Claimed]] = defaultdict(list)
    for delivery in deliveries:
        by_user[delivery.user_id].append(delivery)
    waiting, ended = iter(by_user.values()), list[Ending]()

    async def one_after_another() -> None:
        for theirs in waiting:
            ended.extend(await _look_up(services, lane, theirs, now))

    for fault in await asyncio.gather(
        *(one_after_another() for _ in range(lane.connections)), return_exceptions=True
    ):
        if fault:
            raise fault
    return ended


async def _look_up(
    services: Services, lane: Lane, theirs: list[Claimed], now: datetime
) -> list[Ending]:
    user_id, email = theirs[0].user_id, theirs[0].email
    assert lane.channel and email, "the recheck skips anyone who cannot be looked up"
    if (until := lane.lookups_rest_until) and until > now:
        return [endings.waiting(each, Wait(Reason.LOOKUP_WAITS, until)) for each in theirs]
    try:
        address = await lane.channel.find_address(email)
    except SendError as error:
        if not error.bad_recipient:
            return _failed(lane, theirs, error, now)
        address = None
    async with services.user_transaction() as db:
        await addresses.note_lookup(db, user_id, lane.name, email, address, now)
    return []


def _failed(lane: Lane, theirs: list[Claimed], error: SendError, now: datetime) -> list[Ending]:
    cause = f"Their address could not be looked up. {lane.describe(error)}"
    until = now + (timedelta(seconds=error.retry_after) if error.retry_after else FIRST_WAIT)
    if error.outage or error.slow_down or error.retry_after:
        lane.lookups_rest_until = until
    if error.slow_down or error.retry_after:
        return [endings.waiting(each, Wait(Reason.LOOKUP_WAITS, until)) for each in theirs]
    failure = Failure(Reason.PERMANENT_REFUSAL if error.permanent else Reason.TEMPORARY_REFUSAL)
    return [
        endings.failed(d, after_failure(failure, d.attempts, d.resume_until, False, now), cause)
        for d in theirs
    ]
