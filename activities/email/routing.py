"""Chooses a provider for each email of one attempt, and learns from the answers."""

import time
from collections import defaultdict
from datetime import datetime, timedelta
from uuid import UUID

import structlog

from activities.email.outlets import Outlet, Outlets, Sending
from activities.email.recheck import Wait
from models import providers
from models.claims import Claimed
from models.db import Db
from models.wakeups import wake
from rules.providers import Health, candidates
from rules.reasons import Reason
from rules.runs import provider_run

log = structlog.get_logger()


class Router:
    def __init__(self, outlets: Outlets) -> None:
        self._outlets = outlets
        self._health: dict[str, Health] = {}
        # The providers that have failed each delivery in this attempt.
        self.failed: dict[UUID, set[str]] = defaultdict(set)
        self._probes: set[tuple[UUID, str]] = set()
        self._slots: dict[tuple[UUID, str], float] = {}

    async def refresh(self, db: Db) -> None:
        self._health = await providers.health(db, list(self._outlets.by_name))

    def _candidates(self, delivery: Claimed) -> list[Health]:
        names = candidates(list(self._health), delivery.provider, delivery.maybe_accepted)
        return [self._health[name] for name in names]

    def is_held(self, delivery: Claimed) -> bool:
        return all(health.held_since for health in self._candidates(delivery))

    def can_fail_over(self, delivery: Claimed) -> bool:
        failed = self.failed[delivery.id]
        return any(h.name not in failed and not h.held_since for h in self._candidates(delivery))

    async def choose(self, db: Db, delivery: Claimed, now: datetime) -> Outlet | Wait:
        for health in self._candidates(delivery):
            if health.name in self.failed.get(delivery.id, ()):
                continue
            if health.held_since and not await self._may_probe(db, delivery, health, now):
                continue
            if health.paused_until and health.paused_until > now:
                return Wait(Reason.THROTTLED, health.paused_until)
            return self._outlets.by_name[health.name]
        return Wait(Reason.PROVIDER_HELD, now)

    async def _may_probe(self, db: Db, delivery: Claimed, held: Health, now: datetime) -> bool:
        if held.probe_at and held.probe_at <= now:
            held.probe_at = None
            if await providers.take_probe(db, held, now):
                self._probes.add((delivery.id, held.name))
        return (delivery.id, held.name) in self._probes

    async def pace(self, db: Db, batch: list[Sending]) -> None:
        """Gives each email its turn under its provider's rate limit."""
        for outlet in self._outlets.by_name.values():
            if not outlet.interval:
                continue
            own = {(s.email.id, outlet.name): s for s in batch if s.outlet is outlet}
            if new := [key for key in own if key not in self._slots]:
                wait = await providers.reserve(db, outlet.name, len(new) * outlet.interval)
                first = time.monotonic() + wait
                self._slots |= {key: first + n * outlet.interval for n, key in enumerate(new)}
            for key, sending in own.items():
                sending.not_before = self._slots[key]

    async def learn(self, db: Db, tried: list[Sending], now: datetime) -> None:
        for name, known in self._health.items():
            own = [sending for sending in tried if sending.outlet.name == name]
            if not own or not (known.failing or any(sending.error for sending in own)):
                continue
            health = self._health[name] = await providers.lock(db, name)
            was_held = health.held_since
            for sending in own:
                error = sending.error
                if error and error.outage:
                    health.failed(sending.email.id, self._outlets.describe(error), now)
                elif error and error.retry_after is not None:
                    health.throttled(now + timedelta(seconds=error.retry_after))
                else:
                    health.answered()
            await providers.save(db, health)
            if health.held_since and not was_held:
                log.error("a provider is held, and email waits", provider=name, cause=health.error)
            if was_held and not health.held_since:
                log.info("a provider answers again, and email resumes", provider=name)
                await wake(db, [provider_run()])
