"""One provider, as one worker uses it: its connections, its pace, and the sends themselves."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime

import structlog

from activities.delivery.connections import Connections
from channels.sending import Message, Provider, SendError
from rules.pace import Pace
from rules.runs import Rank

log = structlog.get_logger()

# Requests reach a provider less evenly than they leave.
PACE_MARGIN = 1.1
# A request that fails this often beside others that get through has a fault of its own.
MOST_CROWDINGS = 2


@dataclass(slots=True)
class Outlet:
    name: str
    provider: Provider
    connections: Connections
    # What all workers have found, as this one last read it.
    pace: Pace = field(default_factory=Pace)
    # On the monotonic clock: when its time is next free, as far as this worker knows.
    free_at: float = 0

    @property
    def interval(self) -> float:
        """Seconds between requests, across all workers. Zero if no limit is known."""
        limit = self.provider.rate
        found = self.pace.slowed_to and self.pace.rate(datetime.now(UTC))
        return max(PACE_MARGIN / limit if limit else 0, 1 / found if found else 0)


@dataclass(slots=True)
class Request:
    """One message or a batch on its way, and then the provider's answers."""

    messages: list[Message]
    outlet: Outlet
    batch_key: str | None = None
    # On the monotonic clock.
    not_before: float = 0
    began: datetime | None = None
    crowdings: int = 0
    # For each message: the provider's id, if any, or its refusal.
    answers: list[str | SendError | None] = field(default_factory=list)
    # Set if it was the request that failed, and not messages within it.
    error: SendError | None = None

    @property
    def concerns_others(self) -> bool:
        """Whether its refusal may change what should become of the requests behind it."""
        return self.error is not None and not self.error.specific


async def send_all(
    requests: list[Request], rank: Rank, start_by: float, at_once: int
) -> list[Request]:
    """Returns those that were tried.

    None starts after `start_by`, when its recheck has gone stale, or after a refusal that
    concerns others.
    """
    waiting, tried = deque(requests), []

    async def one_after_another() -> None:
        nonlocal start_by
        while waiting:
            request = waiting.popleft()
            if (wait := min(request.not_before, start_by) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            connections = request.outlet.connections
            await connections.enter(rank)
            try:
                if (began := time.monotonic()) >= start_by:
                    return
                if not await _send(request, began):
                    waiting.appendleft(request)
                    continue
            finally:
                connections.leave()
            tried.append(request)
            if request.concerns_others:
                start_by = 0

    await asyncio.gather(*(one_after_another() for _ in range(min(len(requests), at_once))))
    return tried


async def _send(request: Request, began: float) -> bool:
    """False if there was no room for another connection, and it should go on one that is open."""
    provider, connections, error = request.outlet.provider, request.outlet.connections, None
    request.began, send = datetime.now(UTC), connections.begin()
    try:
        if request.batch_key:
            request.answers = await provider.send_batch(request.messages, request.batch_key)
        else:
            request.answers = [await provider.send(request.messages[0])]
    except SendError as refusal:
        error = refusal
    except Exception as fault:
        log.exception("a provider's code failed on a message", delivery=request.messages[0].id)
        error = SendError(f"{type(fault).__name__}: {fault}", specific=True, maybe_accepted=True)
    finally:
        connections.end(send, accepted=bool(request.answers))
    if error is None:
        return True
    if error.outage and not error.maybe_accepted and request.crowdings < MOST_CROWDINGS:
        request.crowdings += 1
        if await connections.was_one_too_many(began):
            return False
    if request.batch_key and error.permanent:
        # It says nothing of any one message, and each is tried by itself next.
        error = SendError(str(error), specific=error.specific, maybe_accepted=error.maybe_accepted)
    request.error, request.answers = error, [error] * len(request.messages)
    return True
