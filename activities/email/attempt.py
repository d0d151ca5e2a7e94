"""One attempt on each of a few claimed deliveries: recheck, write, send, record."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

import psycopg
from temporalio import activity

from activities.email import outcomes
from activities.email.outlets import Outlet, Sending
from activities.email.planning import Person, apply_verdicts
from activities.email.recheck import Case, Recheck, Wait, recheck
from activities.email.routing import Router
from activities.email.writing import Unwritable, Writer, shown_items
from activities.services import Services
from activities.steps import present
from channels.email.message import Email, SendError
from models import bounces, claims, messages, notifications, timeline
from models.claims import Claimed, Outcome
from models.db import Db
from models.email_items import Item
from rules.modes import EmailMode
from rules.reasons import Reason
from rules.rechecks import Verdict
from rules.retries import Failure, Runner, after_crashes, after_failure

# An email that has not started this long after its recheck is rechecked again.
FRESH_SECONDS = 1.0


class Attempt:
    def __init__(
        self, services: Services, ids: list[UUID], token: UUID, now: datetime, *, urgent: bool
    ) -> None:
        self._services = services
        self._left = dict.fromkeys(ids)
        self._token = token
        self._scheduled_at = now
        self._urgent = urgent
        self._router = Router(services.outlets)
        self._deliveries: dict[UUID, Claimed] = {}
        # Set when the deliveries behind these would only have to wait too.
        self.stalled_until: datetime | None = None

    async def run(self) -> None:
        lease = asyncio.create_task(self._keep_lease())
        took: list[float] = []
        try:
            while self._left:
                now = present(self._scheduled_at)
                checked = await recheck(self._services, list(self._left), self._token, now)
                batch = await self._prepare(checked, now)
                took.append(time.monotonic() - checked.read_at)
                # A database that is slow in every round must not keep the email back for ever.
                usual = min(took) if len(took) > 2 else 0
                start_by = checked.read_at + max(FRESH_SECONDS, 2 * usual)
                if activity.is_worker_shutdown():
                    await self._release()
                elif batch:
                    await self._send(batch, start_by)
        finally:
            lease.cancel()

    async def _keep_lease(self) -> None:
        seconds = self._services.settings.email_lease_seconds
        while True:
            await asyncio.sleep(seconds / 5)
            with suppress(psycopg.OperationalError):
                async with self._services.database.connect() as db:
                    await claims.renew(db, list(self._left), self._token, seconds)

    async def _prepare(self, checked: Recheck, now: datetime) -> list[Sending]:
        """Settles every delivery that is not to go now, and stores what the others will send."""
        services, cases, rules = self._services, checked.cases, checked.rules
        self._deliveries = {case.delivery.id: case.delivery for case in cases}
        self._left = dict.fromkeys(self._deliveries)

        ended: list[Outcome] = []
        going: list[tuple[Case, Outlet]] = []
        async with services.database.connect() as db:
            await self._router.refresh(db)
            for case in cases:
                way = await self._way_of(db, case, now)
                if isinstance(way, Outlet):
                    going.append((case, way))
                else:
                    ended.append(way)
            written = [case.delivery.id for case, _ in going if case.delivery.written_to]
            emails = {row[0]: Email(*row) for row in await messages.load(db, written)}
            unwritten = [case for case, _ in going if case.delivery.id not in emails]
            shown = (item.notification_id for case in unwritten for item in shown_items(case))
            writer = Writer(services, await notifications.events(db, shown), rules)
            new = self._write(writer, unwritten, ended, now)
            emails |= {email.id: email for email in new}
            batch = [Sending(emails[c.delivery.id], o) for c, o in going if c.delivery.id in emails]

            # Before the email is stored: an item that is not in it must not count as sent.
            verdicts: list[tuple[Person, Verdict[Item]]] = [
                (case.delivery, case.verdict)
                for case in cases
                if case.verdict.drop or case.verdict.replan
            ]
            if verdicts or ended:
                async with db.connection.transaction():
                    await apply_verdicts(db, verdicts, rules, services.settings, now)
                    await outcomes.store(db, ended, self._token, now)
            await messages.store(db, new)
            switched = (s for s in batch if s.outlet.name != self._deliveries[s.email.id].provider)
            await claims.assign(db, {sending.email.id: sending.outlet.name for sending in switched})
            await self._router.pace(db, batch)
        self._end(ended)
        await services.runs.try_start(db.wakeups)
        return batch

    async def _way_of(self, db: Db, case: Case, now: datetime) -> Outlet | Outcome:
        delivery = case.delivery
        if case.verdict.skip:
            return outcomes.skipped(delivery, case.verdict.skip)
        if delivery.resume_until and now >= delivery.resume_until:
            return outcomes.given_up(delivery, Reason.PROVIDER_DOWN)
        if delivery.reason == Reason.INTERRUPTED and (
            spent := after_crashes(delivery.attempts, delivery.resume_until, now)
        ):
            return outcomes.failed(delivery, spent, None)
        way = case.wait or await self._router.choose(db, delivery, now)
        return outcomes.waiting(delivery, way) if isinstance(way, Wait) else way

    def _write(
        self, writer: Writer, cases: list[Case], ended: list[Outcome], now: datetime
    ) -> list[Email]:
        emails = []
        for case in cases:
            try:
                emails.append(writer.write(case, now))
            except Unwritable as error:
                if case.delivery.mode == EmailMode.IMMEDIATE:
                    cause = self._services.outlets.describe(error)
                    ended.append(outcomes.given_up(case.delivery, Reason.TEMPLATE_ERROR, cause))
                else:
                    # The digest is written in the next round, without this item.
                    case.verdict.drop.append((error.item, Reason.TEMPLATE_ERROR))
        return emails

    async def _send(self, batch: list[Sending], start_by: float) -> None:
        outlets = self._services.outlets
        if (turn := min(sending.not_before for sending in batch)) >= start_by:
            await asyncio.sleep(turn - time.monotonic() - FRESH_SECONDS / 2)
            return
        async with outlets.unrecorded(len(batch), urgent=self._urgent):
            if tried := await outlets.send(batch, start_by, urgent=self._urgent):
                await self._record_for_sure(tried)

    async def _record_for_sure(self, tried: list[Sending]) -> None:
        """Outlasts a restart of PostgreSQL, since a send that is not recorded is made again."""
        give_up_at = time.monotonic() + self._services.settings.email_lease_seconds
        while True:
            try:
                return await self._record(tried)
            except psycopg.OperationalError:
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(0.2)

    async def _record(self, tried: list[Sending]) -> None:
        now = present(self._scheduled_at)
        ended = []
        async with self._services.transaction() as db:
            await self._router.learn(db, tried, now)
            for sending in tried:
                delivery = self._deliveries[sending.email.id]
                if sending.error is None:
                    ended.append(outcomes.sent(delivery, sending.provider_id))
                elif outcome := await self._after_error(db, sending, sending.error, now):
                    ended.append(outcome)
            await outcomes.store(db, ended, self._token, now)
        self._end(ended)

    async def _after_error(
        self, db: Db, sending: Sending, error: SendError, now: datetime
    ) -> Outcome | None:
        """None if the email goes on to the next provider in this same attempt."""
        delivery, cause = self._deliveries[sending.email.id], self._services.outlets.describe(error)
        delivery.provider = sending.outlet.name
        delivery.maybe_accepted |= error.maybe_accepted
        if error.outage:
            self._router.failed[delivery.id].add(sending.outlet.name)
            reason = Reason.PROVIDER_DOWN
            if self._router.can_fail_over(delivery):
                await timeline.add_for_deliveries(
                    db, [delivery.id], now, "failed_over", reason, cause
                )
                return None
        elif error.retry_after is not None:
            until = now + timedelta(seconds=error.retry_after)
            return outcomes.waiting(delivery, Wait(Reason.THROTTLED, until, cause))
        else:
            reason = Reason.PERMANENT_REFUSAL if error.permanent else Reason.TEMPORARY_REFUSAL
        if error.bad_recipient:
            await bounces.refused(db, delivery, sending.email.to, now)
        failure = Failure(reason, error.maybe_accepted and not sending.outlet.adapter.idempotent)
        held = self._router.is_held(delivery)
        next_ = after_failure(failure, delivery.attempts, delivery.resume_until, held, now)
        return outcomes.failed(delivery, next_, cause)

    async def _release(self) -> None:
        now = present(self._scheduled_at)
        ended = [outcomes.released(self._deliveries[id_], now) for id_ in self._left]
        async with self._services.transaction() as db:
            await outcomes.store(db, ended, self._token, now)
        self._end(ended)

    def _end(self, ended: list[Outcome]) -> None:
        outcomes.report(ended)
        for outcome in ended:
            del self._left[outcome.delivery.id]
            # All of an event's emails have one access check. The Provider workflow's do not.
            if outcome.reason == Reason.THROTTLED or (
                outcome.reason == Reason.ACCESS_UNREACHABLE and outcome.runner == Runner.EVENT
            ):
                self.stalled_until = outcome.next_attempt_at
