"""Lets steps that arrive close together share one piece of work."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Gathering(Generic[Item, Result]):
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._open: tuple[list[Item], asyncio.Task[Result]] | None = None

    async def join(self, item: Item, work: Callable[[list[Item]], Awaitable[Result]]) -> Result:
        """The first to come names the work. All who come within the time get its result."""
        if self._open is None:
            items: list[Item] = []
            self._open = items, asyncio.create_task(self._close_and_do(items, work))
        items, task = self._open
        items.append(item)
        return await asyncio.shield(task)

    async def _close_and_do(
        self, items: list[Item], work: Callable[[list[Item]], Awaitable[Result]]
    ) -> Result:
        await asyncio.sleep(self._seconds)
        self._open = None
        return await work(items)
