"""Puts many questions to the access checks, in as few requests as the limits allow."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from activities.services import Services
from channels.access import Pair, Postponed, ask_access
from channels.http_calls import Unreachable
from models.events import notifications
from rules.events import Event
from rules.reasons import Reason

MAX_CHECKS = 1000
MAX_EVENTS = 50
SECONDS = 10


@dataclass
class Access:
    denied: set[Pair] = field(default_factory=set)
    # With the cause. Nothing may be shown or sent for these, and nothing dropped.
    unanswered: dict[Pair, str] = field(default_factory=dict)
    # Those of them that the check has not failed: it is slow, and had its share of the worker.
    # With the seconds until their turn, where that can be told.
    postponed: dict[Pair, float | None] = field(default_factory=dict)

    def why_unanswered(self, pair: Pair) -> Reason:
        return Reason.ACCESS_CHECK_BUSY if pair in self.postponed else Reason.ACCESS_UNREACHABLE


async def check_access(
    services: Services,
    questions: Iterable[tuple[str | None, Pair]],
    seconds: float = SECONDS,
    *,
    drafts: Mapping[UUID, Event] | None = None,
) -> Access:
    """Each question comes with its type's `access_url`. One with none is allowed.

    `drafts` has the events, where they are not stored.
    """
    by_url: dict[str, list[Pair]] = defaultdict(list)
    for url, pair in questions:
        if url:
            by_url[url].append(pair)
    access = Access()

    async def ask(url: str, pairs: list[Pair]) -> None:
        answered = 0
        for batch in _batches(pairs):
            async with services.database.connect() as db:
                events = drafts or await notifications.events(db, (event for event, _ in batch))
            try:
                allowed = await ask_access(
                    services.pool, url, services.signing_secret, batch, events, seconds
                )
            except Unreachable as error:
                access.unanswered |= dict.fromkeys(pairs[answered:], str(error))
                if isinstance(error, Postponed):
                    access.postponed |= dict.fromkeys(pairs[answered:], error.seconds)
                return
            access.denied |= set(batch) - allowed
            answered += len(batch)

    await asyncio.gather(*(ask(url, pairs) for url, pairs in by_url.items()))
    return access


def _batches(pairs: list[Pair]) -> Iterator[list[Pair]]:
    batch: list[Pair] = []
    events = set()
    for pair in pairs:
        events.add(pair[0])
        if len(batch) == MAX_CHECKS or len(events) > MAX_EVENTS:
            yield batch
            batch, events = [], {pair[0]}
        batch.append(pair)
    yield batch
