"""Puts one attempt's messages into requests, and books each its time under a rate limit.

A batch has one idempotency key for all its members. They and the key are stored before the first
request, and while its outcome is unknown members may leave but none may join. So the provider's
"this key had another body" means that it has every member that is left.
"""

import time
from collections import defaultdict
from uuid import UUID

from activities.delivery.outlets import Outlet, Request
from activities.delivery.recheck import Case
from channels.sending import Message
from models.db import Db
from models.delivery import providers
from rules.ids import new_id
from rules.reasons import Reason

# So few are no backlog, and each keeps its own key.
MOST_ALONE = 20

Going = list[tuple[Case, Outlet]]


class Requests:
    def __init__(self, key_prefix: str, unknown_batch: UUID | None) -> None:
        self._prefix = key_prefix
        self._unknown_batch = unknown_batch
        self._batch = unknown_batch or new_id()
        # On the monotonic clock, by provider and by the id of a message or a batch.
        self._slots: dict[tuple[str, UUID | str], float] = {}

    def fit(self, going: Going, seconds: float) -> tuple[Going, list[Case]]:
        """Those that can start within this time, and the others. It marks a batch's members."""
        by_outlet: dict[str, Going] = defaultdict(list)
        for case, outlet in going:
            by_outlet[outlet.name].append((case, outlet))
        fitting, extra = [], []
        for own in by_outlet.values():
            outlet = own[0][1]
            if members := self._members(own, outlet):
                for case, _ in members:
                    case.in_batch = True
                kept = members
            else:
                kept = own[: max(1, int(seconds / outlet.interval))] if outlet.interval else own
            fitting += kept
            if len(kept) < len(own):
                ids = {case.delivery.id for case, _ in kept}
                extra += [case for case, _ in own if case.delivery.id not in ids]
        return fitting, extra

    def _members(self, own: Going, outlet: Outlet) -> Going:
        if outlet.provider.batch_size == 1:
            return []
        if self._unknown_batch:
            return own
        members = [
            (case, outlet)
            for case, _ in own
            # Resend drops a batch's files without a word.
            if not case.files
            # One that may have gone under its own key keeps that, and so does one that was refused.
            and not (
                case.delivery.maybe_accepted or case.delivery.reason == Reason.TEMPORARY_REFUSAL
            )
        ]
        return members[: outlet.provider.batch_size] if len(members) > MOST_ALONE else []

    def form(self, going: Going, messages: list[Message]) -> tuple[list[Request], list[Case]]:
        """The requests, and the cases whose provider or batch has to be stored first."""
        written = {message.id: message for message in messages}
        requests, changed = [], []
        batches: dict[str, Request] = {}
        for case, outlet in going:
            delivery = case.delivery
            if (message := written.get(delivery.id)) is None:
                continue
            batch = self._batch if case.in_batch else None
            if (delivery.provider, delivery.batch) != (outlet.name, batch):
                delivery.provider, delivery.batch = outlet.name, batch
                changed.append(case)
            if batch is None:
                requests.append(Request([message], outlet))
            else:
                request = Request([], outlet, f"{self._prefix}batch:{batch}")
                batches.setdefault(outlet.name, request).messages.append(message)
        for request in batches.values():
            # The same members then make the same body.
            request.messages.sort(key=lambda message: message.id)
        return [*batches.values(), *requests], changed

    async def book(self, db: Db, requests: list[Request]) -> None:
        for outlet in {request.outlet.name: request.outlet for request in requests}.values():
            if not (interval := outlet.interval):
                continue
            own = {_key(request): request for request in requests if request.outlet is outlet}
            if new := [key for key in own if key not in self._slots]:
                wait = await providers.reserve(db, outlet.name, len(new) * interval)
                first = time.monotonic() + wait
                self._slots |= {key: first + n * interval for n, key in enumerate(new)}
                outlet.free_at = max(outlet.free_at, first + len(new) * interval)
            for key, request in own.items():
                request.not_before = self._slots[key]

    def forget(self, tried: list[Request]) -> None:
        """Their slots are used, and so is a batch's key."""
        for request in tried:
            self._slots.pop(_key(request), None)
            if request.batch_key:
                self._batch = new_id()


def _key(request: Request) -> tuple[str, UUID | str]:
    return request.outlet.name, request.batch_key or request.messages[0].id
