"""Keeps a channel that costs money under its daily cap, whatever crashes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import psycopg

from activities.delivery.lane import Lane
from activities.delivery.outlets import Request
from activities.services import Services
from channels.sending import SendError
from models.delivery import usage


@asynccontextmanager
async def under_cap(
    services: Services, lane: Lane, requests: list[Request], now: datetime
) -> AsyncIterator[tuple[list[Request], list[Request]]]:
    """Those that may go, and the others. They are counted first, and given back if they did not."""
    if lane.channel is None or (cap := lane.channel.daily_cap) is None:
        yield requests, []
        return
    day = now.astimezone(UTC).date()
    async with services.database.transaction() as db:
        fits = await usage.take(db, lane.name, day, list(map(_cost, requests)), cap)
    going = [request for request, may in zip(requests, fits, strict=True) if may]
    yield going, [request for request, may in zip(requests, fits, strict=True) if not may]
    if unspent := sum(_cost(request) for request in going if not _may_be_billed(request)):
        with suppress(psycopg.OperationalError):
            async with services.database.connect() as db:
                await usage.give_back(db, lane.name, day, unspent)


def _cost(request: Request) -> int:
    return sum(message.content.units for message in request.messages)


def _may_be_billed(request: Request) -> bool:
    return any(not isinstance(a, SendError) or a.maybe_accepted for a in request.answers)
