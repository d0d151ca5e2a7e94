"""Slows the guessing of device tokens. Each API process counts for itself."""

from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage
from limits.aio.strategies import FixedWindowRateLimiter

FAILURES = RateLimitItemPerMinute(1000)
_BAN = RateLimitItemPerMinute(1, namespace="ban")


class FailureLimiter:
    """So many failures in a row within a minute ban an address for a minute."""

    def __init__(self) -> None:
        self._counts = FixedWindowRateLimiter(MemoryStorage())

    async def is_banned(self, address: str) -> bool:
        return not await self._counts.test(_BAN, address)

    async def failed(self, address: str) -> None:
        await self._counts.hit(FAILURES, address)
        if not await self._counts.test(FAILURES, address):
            await self._counts.hit(_BAN, address)

    async def succeeded(self, address: str) -> None:
        await self._counts.clear(FAILURES, address)
