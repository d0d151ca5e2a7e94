"""One attempt on each of a few claimed deliveries: recheck, write, send, record."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from uuid import UUID

import psycopg
import structlog
from temporalio import activity

from activities.delivery import endings, files
from activities.delivery.caps import under_cap
from activities.delivery.drafts import Drafts, draft
from activities.delivery.endings import Tally
from activities.delivery.failover import Failover
from activities.delivery.lane import CHUNK, PART, Lane
from activities.delivery.lookups import look_up
from activities.delivery.outlets import Outlet, Request, send_all
from activities.delivery.planning import Addressee, apply_verdicts
from activities.delivery.recheck import Case, Recheck, Wait, recheck
from activities.delivery.requests import Requests
from activities.routing.hurrying import hurry
from activities.services import Services
from activities.steps import present
from models.content import hidden
from models.db import Db
from models.delivery import claims, delivery_items, messages
from models.delivery.claims import Claimed, Ending
from models.delivery.delivery_items import DeliveryItem
from rules.reasons import Reason
from rules.rechecks import Verdict, is_out_of_reach
from rules.retries import Failure, Runner, after_crashes, after_failure, last_reason
from rules.runs import Rank

log = structlog.get_logger()

# A message that has not started this long after its recheck is rechecked again.
FRESH_SECONDS = 1.0
# A step sits out a pause that is no longer than this.
SHORT_PAUSE = timedelta(seconds=2)
_UNANSWERED = (Reason.ACCESS_UNREACHABLE, Reason.ACCESS_CHECK_BUSY)


class Attempt:
    def __init__(
        self,
        services: Services,
        lane: Lane,
        ids: list[UUID],
        token: UUID,
        now: datetime,
        rank: Rank,
        tally: Tally,
        *,
        batch: UUID | None,
    ) -> None:
        """With `batch`, these are all that is left of a request whose outcome is unknown."""
        self._services, self._lane, self._rank, self._tally = services, lane, rank, tally
        self._left = dict.fromkeys(ids)
        self._token, self._scheduled_at, self._batch = token, now, batch
        self._failover = Failover(lane)
        self._requests = Requests(services.settings.email_key_prefix, batch)
        self._cases: dict[UUID, Case] = {}
        self._places = self._file_places = 0
        # Done once it has booked its time under a rate limit, or needs none.
        self.booked: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        # Set when the deliveries behind these would only have to wait too.
        self.stalled_until: datetime | None = None

    async def run(self) -> None:
        lease = asyncio.create_task(self._keep_lease())
        try:
            await self._each_apart_if_need_be(list(self._left))
        finally:
            lease.cancel()
            self.booked.cancel()
            self._lane.in_hand.leave(self._places)
            self._lane.files_in_hand.leave(self._file_places)

    async def _keep_lease(self) -> None:
        seconds = self._services.settings.email_lease_seconds
        while True:
            await asyncio.sleep(seconds / 5)
            with suppress(psycopg.OperationalError):
                async with self._services.database.connect() as db:
                    await claims.renew(db, list(self._left), self._token, seconds)

    async def _each_apart_if_need_be(self, ids: list[UUID]) -> None:
        """One delivery's exception must cost no other an attempt."""
        try:
            await self._rounds(ids)
        except psycopg.OperationalError:
            raise
        except Exception as fault:
            if len(ids) == 1 or self._batch:
                return await self._blame(ids, fault, maybe_accepted=False)
            for id_ in ids:
                await self._each_apart_if_need_be([id_])

    async def _rounds(self, ids: list[UUID]) -> None:
        took: list[float] = []
        while ids := [id_ for id_ in ids if id_ in self._left]:
            now = present(self._scheduled_at)
            checked = await recheck(self._services, self._lane, ids, self._token, now)
            self._cases = {case.delivery.id: case for case in checked.cases}
            # Their lease ran out, and another worker has taken them.
            for id_ in set(ids) - self._cases.keys():
                del self._left[id_]
            if self._batch and len(self._cases) < len(ids):
                return await self._release(now)
            requests = await self._prepare(checked, now)
            took.append(time.monotonic() - checked.read_at)
            # A database that is slow in every round must not keep the message back for ever.
            usual = min(took) if len(took) > 2 else 0
            if activity.is_worker_shutdown():
                await self._release(now)
            elif requests:
                await self._send(requests, checked.read_at + max(FRESH_SECONDS, 2 * usual))
            elif unaddressed := [each for each in self._unsettled() if not each.address]:
                await self._finish(await look_up(self._services, self._lane, unaddressed, now), now)
        return None

    def _unsettled(self) -> list[Claimed]:
        return [case.delivery for id_, case in self._cases.items() if id_ in self._left]

    async def _prepare(self, checked: Recheck, now: datetime) -> list[Request]:
        """Settles every delivery that is not to go now, and stores what the others will send."""
        services, lane = self._services, self._lane
        await self._take_places(checked.cases)
        async with services.database.connect() as db:
            await self._failover.refresh(db)
            ways = {c.delivery.id: await self._way_of(db, c, now) for c in checked.cases}
        ended = [way for way in ways.values() if isinstance(way, Ending)]
        going = [(self._cases[id_], way) for id_, way in ways.items() if isinstance(way, Outlet)]
        # Those with no address yet are looked up once the others have gone.
        going = [(case, outlet) for case, outlet in going if case.delivery.address]
        # A rate limit may have been found since these were claimed.
        going, extra = self._requests.fit(going, FRESH_SECONDS / 2)
        ended += [endings.released(case.delivery, now) for case in extra]
        drafts = await draft(services, lane, going, checked.rules, now)
        ended += drafts.ended
        self.stalled_until = drafts.put_off_until or self.stalled_until
        requests, changed = self._requests.form(going, drafts.messages)
        async with services.database.connect() as db:
            await self._settle(db, checked, drafts, ended, changed, now)
            await self._requests.book(db, requests)
        self.booked.cancel()
        await services.runs.try_start(db.wakeups)
        return requests

    async def _take_places(self, cases: list[Case]) -> None:
        """After the access check, so that a slow one keeps none. They serve every round."""
        # Files first, so that whoever waits for room for those keeps no place from other messages.
        if not (self._places or self._file_places) and (places := files.mebibytes_for(cases)):
            await self._lane.files_in_hand.enter(self._rank, places)
            self._file_places = places
        if not self._places:
            await self._lane.in_hand.enter(self._rank, places := min(len(cases), CHUNK))
            self._places = places

    async def _way_of(self, db: Db, case: Case, now: datetime) -> Outlet | Ending:
        delivery = case.delivery
        if case.verdict.skip:
            return endings.skipped(delivery, case.verdict.skip)
        if delivery.has_arrived:
            return replace(endings.sent(delivery, None), attempts=delivery.attempts)
        if delivery.resume_until and now >= delivery.resume_until:
            return endings.given_up(delivery, last_reason(delivery.reason))
        # A batch goes whole or not at all, and its repeats are harmless.
        crashed = delivery.reason == Reason.INTERRUPTED and not self._batch
        if crashed and (spent := after_crashes(delivery.attempts, delivery.resume_until, now)):
            return endings.failed(delivery, spent, None)
        way = case.wait or await self._failover.choose(db, case, now, batch=self._batch)
        return endings.waiting(delivery, way) if isinstance(way, Wait) else way

    async def _settle(
        self,
        db: Db,
        checked: Recheck,
        drafts: Drafts,
        ended: list[Ending],
        changed: list[Case],
        now: datetime,
    ) -> None:
        """A message is stored with what it leaves out, and with the key that it goes under."""
        verdicts: list[tuple[Addressee, str | None, Verdict[DeliveryItem]]] = [
            (case.delivery, case.delivery.address, case.verdict)
            for case in checked.cases
            if case.verdict.drop or case.verdict.replan
        ]
        if not (verdicts or ended or changed or drafts.counted):
            await messages.store(db, drafts.new)
            return
        async with db.connection.transaction():
            await apply_verdicts(self._services, db, verdicts, checked.rules, now)
            await self._store(db, ended, now)
            await delivery_items.mark_counted(db, drafts.counted)
            await messages.store(db, drafts.new)
            await claims.assign(db, [case.delivery for case in changed])
        self._end(ended)

    async def _send(self, requests: list[Request], start_by: float) -> None:
        if (turn := min(request.not_before for request in requests)) >= start_by:
            await asyncio.sleep(turn - time.monotonic() - FRESH_SECONDS / 2)
            return
        for start in range(0, len(requests), PART):
            # A batch takes one place, since its provider drops a repeat.
            part = requests[start : start + PART]
            await self._lane.in_flight.enter(self._rank, len(part))
            try:
                if not await self._send_part(part, start_by):
                    return
            finally:
                self._lane.in_flight.leave(len(part))

    async def _send_part(self, part: list[Request], start_by: float) -> bool:
        """Whether the next may follow with no new recheck."""
        lane, now = self._lane, present(self._scheduled_at)
        async with under_cap(self._services, lane, part, now) as (going, over):
            if tried := await send_all(going, self._rank, start_by, lane.connections):
                self._requests.forget(tried)
                await self._record_for_sure(tried)
        if capped := [self._cases[m.id].delivery for request in over for m in request.messages]:
            await self._finish([endings.given_up(each, Reason.DAILY_CAP) for each in capped], now)
        return len(tried) == len(going) and not any(request.concerns_others for request in tried)

    async def _record_for_sure(self, tried: list[Request]) -> None:
        """Outlasts a restart of PostgreSQL, since a send that is not recorded is made again."""
        give_up_at = time.monotonic() + self._services.settings.email_lease_seconds
        while True:
            try:
                now = present(self._scheduled_at)
                async with self._services.transaction() as db:
                    ended = await self._failover.conclude(db, tried, self._cases, now)
                    await self._store(db, ended, now)
                return self._end(ended)
            except psycopg.OperationalError:
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(0.2)
            except Exception as fault:
                if len(tried) == 1:
                    ids = [message.id for message in tried[0].messages]
                    return await self._blame(ids, fault, maybe_accepted=True)
                for request in tried:
                    await self._record_for_sure([request])
                return None

    async def _blame(self, ids: list[UUID], fault: Exception, *, maybe_accepted: bool) -> None:
        """A fault of our own spends an attempt, so that it shows and does not go on for ever."""
        log.error("a delivery met a fault in Tocsin", delivery=ids[0], exc_info=fault)
        now, ended = present(self._scheduled_at), []
        failure = Failure(Reason.UNEXPECTED_ERROR, maybe_accepted)
        async with self._services.transaction() as db:
            for delivery in await claims.load(db, ids, self._token):
                delivery.maybe_accepted |= maybe_accepted
                next_ = after_failure(failure, delivery.attempts, delivery.resume_until, False, now)
                ended.append(endings.failed(delivery, next_, type(fault).__name__))
            await self._store(db, ended, now)
        self._end(ended)
        for id_ in ids:
            self._left.pop(id_, None)

    async def _release(self, now: datetime) -> None:
        await self._finish([endings.released(each, now) for each in self._unsettled()], now)

    async def _finish(self, ended: list[Ending], now: datetime) -> None:
        if ended:
            async with self._services.transaction() as db:
                await self._store(db, ended, now)
            self._end(ended)

    async def _store(self, db: Db, ended: list[Ending], now: datetime) -> None:
        await endings.store(db, ended, self._token, now)
        if unreached := [e.delivery.id for e in ended if is_out_of_reach(e.reason)]:
            await hurry(self._services, db, unreached, now)
        done = [e.delivery for e in ended if e.delivery.transactional and e.runner is None]
        await hidden.wipe_messages(db, [delivery.id for delivery in done])
        await hidden.wipe_events(db, (delivery.notification_id for delivery in done), now)

    def _end(self, ended: list[Ending]) -> None:
        self._tally.add(ended)
        now = present(self._scheduled_at)
        for ending in ended:
            del self._left[ending.delivery.id]
            if not (until := ending.next_attempt_at):
                continue
            # A share has one access check. What the Provider workflow sends may have several.
            if (ending.reason in _UNANSWERED and ending.runner != Runner.PROVIDER) or (
                ending.reason == Reason.THROTTLED and until - now > SHORT_PAUSE
            ):
                self.stalled_until = until
            elif ending.reason == Reason.THROTTLED:
                self._lane.pause(until - now)
