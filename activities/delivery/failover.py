"""Chooses a provider for each message of one attempt, and concludes from the answers."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

import structlog

from activities.delivery import endings
from activities.delivery.lane import Lane
from activities.delivery.outlets import Outlet, Request
from activities.delivery.recheck import Case, Wait
from channels.sending import Message, SendError
from models.db import Db
from models.delivery import bounces, deliveries, providers
from models.delivery.claims import Ending
from models.events import timeline
from models.runs.wakeups import wake
from rules.providers import Health, Reply, candidates
from rules.reasons import Reason
from rules.refusals import codes_of
from rules.retries import Failure, after_failure, doubted
from rules.runs import provider_run

log = structlog.get_logger()

# For this long, a message that meets the same refusal again is still evidence about the provider.
TELLING_FOR = timedelta(minutes=2)


class Failover:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._health: dict[str, Health] = {}
        # The providers that have failed each delivery in this attempt.
        self._failed: dict[UUID, set[str]] = defaultdict(set)
        self._probes: set[tuple[UUID, str]] = set()

    async def refresh(self, db: Db) -> None:
        self._health = await providers.health(db, list(self._lane.outlets))
        for name, health in self._health.items():
            self._lane.outlets[name].pace = health.pace

    async def choose(
        self, db: Db, case: Case, now: datetime, *, batch: UUID | None
    ) -> Outlet | Wait:
        """The members of a batch all get the same answer."""
        for health in self._candidates(case):
            if health.name in self._failed.get(case.delivery.id, ()):
                continue
            is_held = health.held_since if batch else health.holds(case.type)
            if is_held and not await self._may_probe(db, batch or case.delivery.id, health, now):
                continue
            if health.paused_until and health.paused_until > now:
                return Wait(Reason.THROTTLED, health.paused_until)
            self._lane.likely = outlet = self._lane.outlets[health.name]
            return outlet
        return Wait(Reason.PROVIDER_HELD, now)

    def _candidates(self, case: Case) -> list[Health]:
        delivery = case.delivery
        names = candidates(list(self._health), delivery.provider, delivery.maybe_accepted)
        return [self._health[name] for name in names]

    async def _may_probe(self, db: Db, prober: UUID, held: Health, now: datetime) -> bool:
        if held.probe_at and held.probe_at <= now:
            held.probe_at = None
            if await providers.take_probe(db, held, now):
                self._probes.add((prober, held.name))
        return (prober, held.name) in self._probes

    async def conclude(
        self, db: Db, tried: list[Request], cases: Mapping[UUID, Case], now: datetime
    ) -> list[Ending]:
        """None for a message that goes on to the next provider in this same attempt."""
        for request in tried:
            _spare_other_tenants(request, cases)
        answers = await self._learn(db, tried, cases, now)
        ended = []
        for request in tried:
            for message, answer in zip(request.messages, request.answers, strict=True):
                case = cases[message.id]
                if not isinstance(answer, SendError):
                    ended.append(endings.sent(case.delivery, answer))
                    continue
                # A batch that was answered has told for certain what became of each member.
                unknown = case.delivery.maybe_accepted and request.error is not None
                case.delivery.maybe_accepted = unknown or answer.maybe_accepted
                if answer.bad_recipient and self._lane.needs_address:
                    await bounces.refused(db, case.delivery, message.to, now)
                heard = answers[message.id]
                if ending := await self._refused(db, case, request.outlet, answer, heard, now):
                    ended.append(ending)
        return ended

    async def _refused(
        self, db: Db, case: Case, outlet: Outlet, error: SendError, heard: Reply, now: datetime
    ) -> Ending | None:
        delivery, reason, cause = case.delivery, heard.reason, heard.cause
        may_repeat = error.maybe_accepted and not outlet.provider.idempotent
        if reason in (Reason.THROTTLED, Reason.RECIPIENT_THROTTLED) and not may_repeat:
            return endings.waiting(delivery, Wait(reason, heard.until or now, cause))
        working = [health.name for health in self._candidates(case) if not health.holds(case.type)]
        if reason is Reason.PROVIDER_DOWN:
            self._failed[delivery.id].add(outlet.name)
            if set(working) - self._failed[delivery.id]:
                ids = [delivery.id]
                await timeline.add_for_deliveries(db, ids, now, "failed_over", reason, cause)
                return None
        if reason is Reason.PERMANENT_REFUSAL and heard.in_doubt and delivery.transactional:
            reason = doubted(delivery.attempts, delivery.reason)
        failure = Failure(reason, may_repeat)
        next_ = after_failure(failure, delivery.attempts, delivery.resume_until, not working, now)
        return endings.failed(delivery, next_, cause)

    async def _learn(
        self, db: Db, tried: list[Request], cases: Mapping[UUID, Case], now: datetime
    ) -> dict[UUID, Reply]:
        """What each refusal comes to, in the light of the provider's other answers."""
        answers: dict[UUID, Reply] = {}
        for name, known in self._health.items():
            own = [request for request in tried if request.outlet.name == name]
            refused = any(isinstance(a, SendError) for request in own for a in request.answers)
            if own and (refused or not known.is_well):
                heard = [
                    self._answer(request, cases[message.id], message, answer, now)
                    for request in own
                    for message, answer in zip(request.messages, request.answers, strict=True)
                ]
                await self._hear(db, self._lane.outlets[name], heard, now)
                answers |= {answer.delivery_id: answer for answer in heard}
        return answers

    def _answer(
        self, request: Request, case: Case, message: Message, error: object, now: datetime
    ) -> Reply:
        delivery = case.delivery
        assert request.began
        answer = Reply(delivery.id, delivery.link_handle, case.type, request.began, Reason.ACCEPTED)
        if not isinstance(error, SendError):
            return answer
        hidden = message.content if delivery.transactional else None
        answer.reason, answer.cause = _reason_of(error), self._lane.describe(error, hidden)
        answer.specific, answer.crowded = error.specific, error.outage and error.slow_down
        if error.retry_after is not None:
            answer.until = now + timedelta(seconds=error.retry_after)
        is_old = delivery.error is not None and now - delivery.created_at > TELLING_FOR
        # Scattered refusals are tried again together, and would then look like a run.
        is_repeat = is_old or delivery.reason == Reason.DOUBTFUL_REFUSAL
        if is_repeat and codes_of(delivery.error or "") == codes_of(answer.cause):
            answer.recipient = None
        return answer

    async def _hear(self, db: Db, outlet: Outlet, answers: list[Reply], now: datetime) -> None:
        name, channel = outlet.name, self._lane.name
        health = self._health[name] = await providers.lock(db, name)
        was_held = health.held_since
        blameless = health.hear(answers, outlet.connections.intake(), now)
        outlet.pace = health.pace
        await providers.save(db, health)
        await deliveries.hold_refused(db, channel, blameless, now)
        if health.held_since and not was_held:
            log.error("a provider is held, and messages wait", provider=name, cause=health.error)
        if was_held and not health.held_since:
            log.info("a provider answers again, and messages resume", provider=name)
        if health.held_since != was_held:
            await wake(db, [provider_run(channel)])


def _spare_other_tenants(request: Request, cases: Mapping[UUID, Case]) -> None:
    """One tenant's refused sender is no outage. If it spoilt a batch, each goes alone next."""
    own = [cases[message.id].delivery.has_own_sender for message in request.messages]
    for place, answer in enumerate(request.answers):
        is_theirs = own[place] or (request.error is not None and any(own))
        if is_theirs and isinstance(answer, SendError) and answer.bad_sender:
            request.answers[place] = SendError(str(answer), specific=True)


def _reason_of(error: SendError) -> Reason:
    if error.specific and error.retry_after is not None and not error.slow_down:
        return Reason.RECIPIENT_THROTTLED
    if error.slow_down or (error.retry_after is not None and not error.outage):
        return Reason.THROTTLED
    if error.outage:
        return Reason.PROVIDER_DOWN
    return Reason.PERMANENT_REFUSAL if error.permanent else Reason.TEMPORARY_REFUSAL
