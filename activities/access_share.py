"""Keeps slow access checks to their share of a queue, so that other types' steps find a slot.

Any step may wait a moment for an answer, so a healthy check meets no limit. To wait longer it needs
one of the queue's seats. A step that gets none is postponed, and comes back by its timer.
"""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from activities.access_watch import AccessWatch
from channels.access import Pair, Postponed, Request
from channels.http_calls import Unreachable
from rules.retries import FIRST_WAIT, LONGEST_PROBE_WAIT

PROMPT_SECONDS = 1.0
# How long after a slow answer the next is expected to be slow too.
SLOW_FOR_SECONDS = FIRST_WAIT.total_seconds()
# Requests at once to a check that hangs. More than one, since it may hang for one event alone.
PROBES = 3


@dataclass
class _Line:
    """One URL. Times are on the monotonic clock."""

    # Each request that is out, with its start. One goes on when its step has left.
    requests: dict[asyncio.Task[set[Pair]], float] = field(default_factory=dict)
    seated: int = 0
    slow_until: float = 0
    # It failed slowly and answered nothing meanwhile. No step is kept waiting for it.
    hangs: bool = False
    answered_at: float = 0
    answer_seconds: float = 0
    last_turn: float = 0


class AccessShare:
    def __init__(self, slots: int, watch: AccessWatch) -> None:
        # However many checks are slow, a quarter of the queue is left to the rest.
        self._free_seats = slots * 3 // 4
        self._watch = watch
        self._lines: dict[str, _Line] = defaultdict(_Line)

    async def ask(self, url: str, request: Request) -> set[Pair]:
        line = self._lines[url]
        if line.hangs and len(line.requests) >= PROBES:
            # If it has recovered, the newest probe is about to show that.
            probe, began = next(reversed(line.requests.items()))
            if (patience := began + PROMPT_SECONDS - time.monotonic()) > 0:
                await asyncio.wait([probe], timeout=patience)
            if line.hangs:
                raise Postponed
        is_slow = not line.hangs and time.monotonic() < line.slow_until
        if is_slow:
            self._take_seat(line)
        asking = self._start(url, line, request)
        if not is_slow:
            if (await asyncio.wait([asking], timeout=PROMPT_SECONDS))[0]:
                return asking.result()
            line.slow_until = time.monotonic() + SLOW_FOR_SECONDS
            self._take_seat(line)
        try:
            return await asyncio.shield(asking)
        finally:
            line.seated -= 1
            self._free_seats += 1

    async def aclose(self) -> None:
        requests = [task for line in self._lines.values() for task in line.requests]
        for task in requests:
            task.cancel()
        await asyncio.gather(*requests, return_exceptions=True)

    def _take_seat(self, line: _Line) -> None:
        if line.hangs:
            raise Postponed
        # Alone a URL gets half of the queue, and it always leaves seats for the next slow one.
        if line.seated >= 2 * self._free_seats:
            raise Postponed(_book_turn(line))
        line.seated += 1
        self._free_seats -= 1

    def _start(self, url: str, line: _Line, request: Request) -> asyncio.Task[set[Pair]]:
        began = time.monotonic()

        async def run() -> set[Pair]:
            try:
                allowed = await request()
            except Unreachable as error:
                _learn(line, began, answered=False)
                self._watch.failed(url, str(error))
                raise
            _learn(line, began, answered=True)
            self._watch.answered(url)
            return allowed

        def forget(task: asyncio.Task[set[Pair]]) -> None:
            del line.requests[task]
            # Its step may have left, and asyncio logs an error that nobody took.
            if not task.cancelled():
                task.exception()

        task = asyncio.create_task(run())
        line.requests[task] = began
        task.add_done_callback(forget)
        return task


def _learn(line: _Line, began: float, *, answered: bool) -> None:
    now = time.monotonic()
    if now - began < PROMPT_SECONDS:
        line.slow_until = line.last_turn = 0
        line.hangs = False
    else:
        line.slow_until = now + SLOW_FOR_SECONDS
        line.hangs = not answered and line.answered_at < began
    if answered:
        line.answered_at, line.answer_seconds = now, now - began


def _book_turn(line: _Line) -> float:
    """Seconds until a seat should be free. Steps that all came back together would find none."""
    now = time.monotonic()
    oldest = min(line.requests.values(), default=now)
    pace = max(line.answer_seconds, now - oldest, PROMPT_SECONDS) / max(line.seated, 1)
    turn = max(line.last_turn + pace, now + PROMPT_SECONDS)
    line.last_turn = min(turn, now + LONGEST_PROBE_WAIT.total_seconds())
    return line.last_turn - now
