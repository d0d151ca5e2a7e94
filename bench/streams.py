"""What 2,000 open inbox streams cost one API process, and whether each hears of an event."""

import asyncio
import time
from contextlib import ExitStack

import psutil

from bench.rig import Figure, Installation, Rig, peak_memory
from tocsin.processes import allow_many_sockets

STREAMS = 2000
OPENING_AT_ONCE = 20
HEARING_SECONDS = 60
# The pool's default size, and the one that listens.
MOST_CONNECTIONS = 10 + 1


async def measure(rig: Rig) -> list[Figure]:
    allow_many_sockets()
    async with rig.installation() as tocsin:
        users = await tocsin.add_users(STREAMS)
        await tocsin.call("PUT", "/v1/types/news", {"templates": {"en": {"title": "News"}}})
        idle = psutil.Process(tocsin.server.pid).memory_info().rss / 1e6
        with ExitStack() as sockets:
            async with peak_memory(tocsin.server) as memory:
                turn = asyncio.Semaphore(OPENING_AT_ONCE)
                streams = await asyncio.gather(*(_open(tocsin, u, turn, sockets) for u in users))
                started = time.perf_counter()
                await tocsin.call("POST", "/v1/notifications", {"type": "news", "to": users})
                heard = sum(await asyncio.gather(*map(_hears, streams)))
                seconds = time.perf_counter() - started
                connections = await _connections(tocsin)
    held = f"one API process with {STREAMS:,} streams"
    told = f"{heard:,} streams, the last {seconds:.2f} s after the request"
    return [
        Figure("streams: memory", memory[0], "MB", f"{held}; {idle:.0f} MB with none", at_most=300),
        Figure("streams: database", connections, "connections", held, at_most=MOST_CONNECTIONS),
        Figure("streams: heard of one event", 100 * heard / STREAMS, "%", told, at_least=100),
    ]


async def _open(
    tocsin: Installation, user: str, turn: asyncio.Semaphore, sockets: ExitStack
) -> asyncio.StreamReader:
    """On a bare socket, since an HTTP client's pool of this size would be the slowest part."""
    async with turn:
        token = (await tocsin.call("POST", f"/v1/users/{user}/tokens"))["token"]
        address = tocsin.api.base_url
        reader, writer = await asyncio.open_connection(address.host, address.port)
        sockets.callback(writer.close)
        headers = f"Host: {address.host}\r\nAuthorization: Bearer {token}\r\n"
        writer.write(f"GET /v1/users/me/inbox/stream HTTP/1.1\r\n{headers}\r\n".encode())
    await asyncio.wait_for(reader.readuntil(b'{"unread":0}'), HEARING_SECONDS)
    return reader


async def _hears(stream: asyncio.StreamReader) -> bool:
    try:
        await asyncio.wait_for(stream.readuntil(b'{"unread":1}'), HEARING_SECONDS)
    except (TimeoutError, asyncio.IncompleteReadError):
        return False
    return True


async def _connections(tocsin: Installation) -> int:
    ports = [held.laddr.port for held in psutil.Process(tocsin.server.pid).net_connections("tcp")]
    count: int = await tocsin.sql(
        "SELECT count(*) FROM pg_stat_activity WHERE client_port = ANY(%(ports)s)", ports=ports
    )
    return count
