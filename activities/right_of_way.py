"""Lets a small event have a busy worker to itself for the few milliseconds that it needs.

Its own queue gives it a slot at once, but each of its queries would still wait for a turn of an
event loop that bulk work keeps long.
"""

import asyncio
import time

# About one step of a small event, and the workflow task that leads to the next.
CLAIM_SECONDS = 0.06
LONGEST_PAUSE_SECONDS = 0.15


class RightOfWay:
    def __init__(self) -> None:
        self._since = self._until = 0.0

    def claim(self) -> None:
        now = time.monotonic()
        if now >= self._until:
            # Bulk work then runs for as long as it paused: half the time, however many events come.
            if now - self._until < self._until - self._since:
                return
            self._since = now
        self._until = min(now + CLAIM_SECONDS, self._since + LONGEST_PAUSE_SECONDS)

    async def give(self) -> None:
        """Bulk work calls this between its pieces."""
        while (wait := self._until - time.monotonic()) > 0.001:
            await asyncio.sleep(wait)
