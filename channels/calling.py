"""Calls a plugin's function, whether it is async or plain."""

import asyncio
import inspect
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any


async def call_plugin(threads: Executor, function: Callable[..., Any], *arguments: object) -> Any:
    """A plain one runs in `threads`, so that one that hangs cannot use up the event loop's own."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments)
    result = await asyncio.get_running_loop().run_in_executor(threads, function, *arguments)
    # A decorator can make an async function look plain.
    return await result if inspect.isawaitable(result) else result
