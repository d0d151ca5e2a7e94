"""Keeps slow templates to a third of the process's time, so that other types hardly notice."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

SLOW_SECONDS = 0.002
# Once may be a busy machine, and once the template's compiling or the garbage collector.
SLOW_TIMES = 3
REST_FOR_EACH_SECOND = 2


class NoTurn(Exception):
    """Others with slow templates kept the turn for longer than the caller could wait."""


class Turns:
    def __init__(self) -> None:
        self._slow_times = Counter[Hashable]()
        self._rest_until = 0.0

    @asynccontextmanager
    async def take(
        self, templates: Hashable, *, count: int = 1, patience: float = math.inf
    ) -> AsyncIterator[None]:
        """Around `count` renders. It waits only if these templates have been slow lately."""
        give_up_at = time.monotonic() + patience
        while self._is_slow(templates) and (wait := self._rest_until - time.monotonic()) > 0:
            if self._rest_until > give_up_at:
                raise NoTurn
            await asyncio.sleep(wait)
        # The processor's own time is the fair measure, but to read it takes a system call.
        clock = time.thread_time if templates in self._slow_times else time.perf_counter
        began = clock()
        try:
            yield
        finally:
            if (took := clock() - began) < count * SLOW_SECONDS:
                del self._slow_times[templates]
            else:
                self._slow_times[templates] += 1
            if self._is_slow(templates):
                self._rest_until = time.monotonic() + REST_FOR_EACH_SECOND * took

    def _is_slow(self, templates: Hashable) -> bool:
        return self._slow_times[templates] >= SLOW_TIMES


# There is one event loop to share, however many stacks a process has.
turns = Turns()
