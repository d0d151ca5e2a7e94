"""What the email benchmarks share: the sink, and one type of message."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rig import Installation, Rig
from tocsin.local.ports import LOOPBACK, free_port

COMMENT = {
    "templates": {
        "en": {"title": "{{ who }} replied", "body": "Hi {{ user.name }}\n" + "text\n" * 60}
    },
    "email": True,
}


@dataclass(frozen=True)
class Sink:
    port: int

    @property
    def url(self) -> str:
        return f"smtp://{LOOPBACK}:{self.port}"

    @asynccontextmanager
    async def watching(self, command: str) -> AsyncIterator[asyncio.StreamReader]:
        """The reader's next line comes when the thing has happened."""
        reader, writer = await asyncio.open_connection(LOOPBACK, self.port)
        try:
            await reader.readline()
            writer.write(command.encode() + b"\r\n")
            yield reader
        finally:
            writer.close()

    async def count(self, at_least: int = 0) -> int:
        async with asyncio.timeout(1800), self.watching(f"XCOUNT {at_least}") as reader:
            return int((await reader.readline()).split()[1])


@contextmanager
def smtp_sink(rig: Rig, delay: float = 0, *, pipelining: bool = False) -> Iterator[Sink]:
    port = free_port()

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    program, offers = str(Path(__file__).with_name("sink.py")), ["PIPELINING"] * pipelining
    with rig.process("sink", program, str(port), str(delay), *offers) as sink:
        sink.wait_until(listens)
        yield Sink(port)


async def post_comment(tocsin: Installation, users: list[str]) -> str:
    event = {"type": "comment", "to": users, "data": {"who": "Bo"}, "url": "https://example.org/1"}
    return str((await tocsin.call("POST", "/v1/notifications", event))["id"])


async def time_to_send(tocsin: Installation, sink: Sink, users: list[str]) -> float:
    """Seconds from the request to the last email accepted."""
    expected = await sink.count() + len(users)
    began = time.perf_counter()
    await post_comment(tocsin, users)
    await sink.count(expected)
    seconds = time.perf_counter() - began
    await tocsin.until("SELECT NOT EXISTS (SELECT FROM deliveries WHERE runner_id IS NOT NULL)")
    if (count := await sink.count()) != expected:
        raise RuntimeError(f"the sink has {count} emails, not {expected}")
    return seconds
