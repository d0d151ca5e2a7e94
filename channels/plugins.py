"""Holds a plugin's one `send` to the promises that every provider makes."""

import asyncio
import math
import re
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import structlog

from channels.calling import call_plugin
from channels.plugin_errors import as_send_error
from channels.sending import DEFAULT_TIMEOUT, SendError, positive_number, provider_id
from rules.redaction import redact

_MAX_THREADS = 64
_SHORTEST = 4
# As a rate, one message an hour.
_SMALLEST_NUMBER = 1 / 3600


class Guarded:
    batch_size = 1

    def __init__(self, plugin: Any, name: str, secrets: tuple[str, ...]) -> None:
        """`name` is how errors call it, such as "folder:// adapter"."""
        self._plugin, self._name, self.secrets = plugin, name, secrets
        self._send = plugin.send
        self._timeout = self._number("timeout") or DEFAULT_TIMEOUT
        self.rate = self._number("rate")
        self.idempotent = bool(getattr(plugin, "idempotent", False))
        self.takes_attachments = bool(getattr(plugin, "takes_attachments", False))
        self._threads = ThreadPoolExecutor(_MAX_THREADS, thread_name_prefix=name)

    async def send(self, message: object) -> str | None:
        try:
            answer = await call_in_time(self._threads, self._timeout, self._send, message)
        except Exception as error:
            raise as_send_error(error, self._name) from error
        return provider_id(answer)

    async def send_batch(self, messages: list[Any], key: str) -> list[str | SendError | None]:
        raise SendError(f"The {self._name} takes one message at a time.", outage=True)

    async def aclose(self) -> None:
        try:
            if close := getattr(self._plugin, "aclose", getattr(self._plugin, "close", None)):
                await call_in_time(self._threads, self._timeout, close)
        except Exception as error:
            cause = redact(repr(error), self.secrets)
            structlog.get_logger().warning("adapter did not close", adapter=self._name, error=cause)
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)

    def _number(self, name: str) -> float | None:
        if (given := getattr(self._plugin, name, None)) is None:
            return None
        if (number := positive_number(given)) and _SMALLEST_NUMBER <= number < math.inf:
            return number
        structlog.get_logger().warning(
            "an adapter's attribute is no usable number, and is ignored",
            adapter=self._name,
            attribute=name,
        )
        return None


async def call_in_time(
    threads: Executor, seconds: float, function: Callable[..., Any], *args: object
) -> Any:
    async def call() -> Any:
        try:
            return await call_plugin(threads, function, *args)
        except SystemExit as error:
            # From within a task it would end the event loop.
            raise RuntimeError(f"it tried to exit: {error}") from None

    # Not asyncio.timeout, which would wait for a plugin that ignores its cancellation.
    task = asyncio.create_task(call())
    try:
        await asyncio.wait([task], timeout=seconds)
        if not task.done() or task.cancelled():
            raise TimeoutError(f"no answer within {seconds:g} s")
        return task.result()
    finally:
        task.cancel()


def setting_secrets(value: str) -> list[str]:
    """The whole, and its likely keys. A plain word of its path would match any log's text."""
    value = value.strip()
    words = re.findall(r"(?<=[^/]/)[a-z]{,15}(?=[/?#]|$)", value)
    return [s for s in (value, *possible_secrets(value)) if len(s) >= _SHORTEST and s not in words]


def possible_secrets(text: str) -> tuple[str, ...]:
    """Only the plugin knows which part of its URL is the key, so each likely part counts."""
    try:
        url = urlsplit(text)
    except ValueError:
        return (text,)
    credentials, _, host = url.netloc.rpartition("@")
    others = [url.username or host, *url.path.split("/"), *(v for _, v in parse_qsl(url.query))]
    found = [url.password or credentials, *(part for part in others if len(part) >= 8)]
    return tuple(sorted({form for part in found if part for form in (part, unquote(part))}))
