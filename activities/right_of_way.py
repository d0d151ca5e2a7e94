"""Lets a small event have a busy worker to itself for the few milliseconds that it needs.

Its own queue gives it a slot at once, but each of its queries would still wait for a turn of an
event loop that bulk work keeps long.
"""

import asyncio
import time

# About one step of a small event, and the workflow task that leads to the next.
CLAIM_SECONDS = 0.04
# However many small events come, bulk work is never held up for longer at a time.
LONGEST_WAIT_SECONDS = 0.15


class RightOfWay:
    def __init__(self) -> None:
        self._until = 0.0

    def claim(self) -> None:
        self._until = time.monotonic() + CLAIM_SECONDS

    async def give(self) -> None:
        """Call before a page or a chunk. Emails that are prepared keep going out meanwhile."""
        latest = time.monotonic() + LONGEST_WAIT_SECONDS
        while (wait := min(self._until, latest) - time.monotonic()) > 0.001:
            await asyncio.sleep(wait)
