"""Takes presses over a connection of Tocsin's own, for an installation with no public URL.

The SDK's client for this logs the connection's ticket, goes on trying one that has lapsed, and
hangs up before it has the next connection. Slack does not repeat a press that found none.
"""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import aiohttp

from channels.callbacks import Hear
from channels.slack.client import Client
from channels.slack.presses import presses_in
from rules.errors import Invalid

# Slack replaces each connection after a few hours, and says so some seconds ahead.
_REPLACED = ("warning", "refresh_requested")
_WHY_ELSE = {
    "link_disabled": "Socket Mode is turned off for the app",
    "too_many_websockets": "the app has too many connections",
}
SECONDS_BETWEEN_CONNECTIONS = 1


class Listener:
    def __init__(self, client: Client, hear: Hear) -> None:
        self._client, self._hear = client, hear
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        """Until it is cancelled, or a connection is lost."""
        try:
            while True:
                ending: asyncio.Queue[str | None] = asyncio.Queue()
                self._start(self._read(await self._client.open_socket(), ending))
                await asyncio.sleep(SECONDS_BETWEEN_CONNECTIONS)
                if (reason := await ending.get()) not in _REPLACED:
                    raise ConnectionError(_WHY_ELSE.get(reason or "", "the connection was closed"))
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _read(
        self, socket: aiohttp.ClientWebSocketResponse, ending: asyncio.Queue[str | None]
    ) -> None:
        try:
            async for frame in socket:
                said = _fields(frame)
                if said.get("type") == "disconnect":
                    ending.put_nowait(str(said.get("reason")))
                elif "envelope_id" in said:
                    self._start(self._take(socket, said))
        finally:
            ending.put_nowait(None)
            await socket.close()

    async def _take(self, socket: aiohttp.ClientWebSocketResponse, said: dict[str, Any]) -> None:
        # With no acknowledgement Slack shows the person that it failed. `hear` logs its faults.
        with suppress(Exception):
            with suppress(Invalid):
                await self._hear(presses_in(said.get("payload"), self._client.respond))
            await socket.send_json({"envelope_id": said["envelope_id"]})

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)


def _fields(frame: aiohttp.WSMessage) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if frame.type is aiohttp.WSMsgType.TEXT and isinstance(said := frame.json(), dict):
            return said
    return {}
