"""The step that sends: its workflow's own deliveries, and whatever else is due in the lane."""

import asyncio
import time
from datetime import UTC, datetime

from temporalio import activity

from activities.delivery.attempt import FRESH_SECONDS
from activities.delivery.chunks import send_chunk
from activities.delivery.endings import Tally
from activities.delivery.lane import IN_FLIGHT, LOOPS_FOR_BACKLOG
from activities.services import Services
from models.delivery import digests, lanes
from models.delivery.claims import Pick
from rules.runs import Rank, Share
from rules.steps import Done, Due, Sending

# A step goes on for this long, so that a backlog does not have to wait for Temporal, which a burst
# keeps busy.
STEP_SECONDS = 300
LOOK_SECONDS = 0.25
STAND_BY_SECONDS = 0.5
DIGESTS_AT_ONCE = 500


async def send(services: Services, sending: Sending, now: datetime) -> Done:
    crew = Crew(services, sending.channel)
    own = Share(Rank(sending.rank), sending.share) if sending.share is not None else None
    try:
        if own and now > datetime.now(UTC):
            # Its workflow's clock is ahead of this machine's, and speaks only for its own rows.
            crew.start(own, Pick(sending.channel, runner_id=sending.id), now)
        elif own and crew.lane.has_room(own):
            crew.start(own)
        await crew.work()
    finally:
        await crew.stop()
    rest_until = crew.stalled.get(own) if own else None
    left = [Due(sending.channel, crew.lane.queue)] if crew.is_over else []
    return Done(str(crew.tally), rest_until, left)


class Crew:
    """The loops of one step. Each sends one share, a chunk at a time, until none of it is due."""

    def __init__(self, services: Services, channel: str) -> None:
        self._services = services
        self.lane = services.lanes[channel]
        self.tally = Tally()
        self.stalled: dict[Share, datetime] = {}
        self._loops: set[asyncio.Task[None]] = set()
        self._ends = time.monotonic() + STEP_SECONDS
        self._stopping = False

    @property
    def is_over(self) -> bool:
        return time.monotonic() > self._ends or activity.is_worker_shutdown()

    def start(self, share: Share, pick: Pick | None = None, now: datetime | None = None) -> None:
        pick = pick or Pick(self.lane.name, share)
        self.lane.loops[share] += 1
        loop = asyncio.create_task(self._loop(share, pick, now or datetime.now(UTC)))
        loop.add_done_callback(lambda _: self.lane.loops.subtract([share]))
        self._loops.add(loop)

    async def work(self) -> None:
        while True:
            if self._loops:
                await self.lane.listen(LOOK_SECONDS, self._loops)
                done = {loop for loop in self._loops if loop.done()}
                self._loops -= done
                await asyncio.gather(*done)
            if not self.is_over:
                await self._take_up_what_is_due()
            if not (self._loops or await self._is_handed_more()):
                return

    async def _is_handed_more(self) -> bool:
        """In a burst one step stands by for a moment, and spares Temporal the start of another."""
        stands_by = self._services.runs.in_burst and not (self.is_over or self.lane.is_attended)
        return stands_by and await self.lane.listen(STAND_BY_SECONDS)

    async def stop(self) -> None:
        """A send that is cut short may go unrecorded, so the loops end their chunks first."""
        self._stopping = True
        await asyncio.gather(*self._loops, return_exceptions=True)

    async def _take_up_what_is_due(self) -> None:
        services, now = self._services, datetime.now(UTC)
        async with services.database.connect() as db:
            if self.lane.channel and self.lane.channel.gathers and await digests.any_due(db, now):
                async with db.connection.transaction():
                    await digests.claim_due(db, now, most=DIGESTS_AT_ONCE)
            due = await lanes.due_shares(db, self.lane.name, now)
        for share in due:
            if not self.lane.loops[share] and self.stalled.get(share, now) <= now:
                self.start(share)

    async def _loop(self, share: Share, pick: Pick, now: datetime) -> None:
        size = IN_FLIGHT if self.lane.interval else self.lane.connections
        while not (self.is_over or self._stopping):
            began = time.monotonic()
            chunk = await send_chunk(self._services, pick, share.rank, size, now)
            self.tally += chunk.tally
            if chunk.stalled_until:
                self.stalled[share] = chunk.stalled_until
            if chunk.stalled_until or not chunk.claimed:
                return
            if self.lane.interval:
                size = IN_FLIGHT
                continue
            self._services.runs.note_work(chunk.claimed)
            # A chunk is what the provider takes while a recheck is still fresh.
            if time.monotonic() - began >= FRESH_SECONDS:
                size = max(size // 2, 1)
            elif chunk.full:
                size = min(size * 2, IN_FLIGHT)
                if self.lane.loops[share] < LOOPS_FOR_BACKLOG:
                    self.start(share, pick, now)
