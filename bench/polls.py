"""Idle polls from 10,000 hosts, beside a bare FastAPI route that makes one indexed query."""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.rig import Figure, Installation, Rig
from tocsin.local.ports import LOOPBACK, answers_http, free_port

HOSTS = 10_000
CONNECTIONS = 16
ROUNDS = 3


async def measure(rig: Rig) -> list[Figure]:
    async with rig.installation() as tocsin:
        await _enrol(tocsin)
        # Shows that a poll needs no Temporal, and leaves both cores to the two that are compared.
        tocsin.worker.stop()
        tocsin.temporal.stop()
        ours, bare = int(tocsin.url.rpartition(":")[2]), free_port()
        uvicorn = ["-m", "uvicorn", "--app-dir", str(Path(__file__).parent), "--no-access-log"]
        with rig.process(
            "bare", *uvicorn, f"--port={bare}", "bare_route:app", DATABASE_URL=tocsin.database.url
        ) as peer:
            peer.wait_until(lambda: answers_http(bare, "/openapi.json"))
            rounds = []
            for _ in range(ROUNDS):
                # As in steady running, where every third poll of a host writes `seen_at`.
                await tocsin.sql(
                    "UPDATE hosts SET seen_at = now() - (mod(id, 3) = 0)::int * interval '90 s'"
                )
                rounds.append((await _rate(ours), await _rate(bare)))
    rate, bare_rate = map(median, zip(*rounds, strict=True))
    detail = (
        f"{rate:,.0f} polls a second beside {bare_rate:,.0f}, from {HOSTS:,} hosts,"
        f" with Temporal stopped; medians of {ROUNDS} rounds"
    )
    return [Figure("Idle polls", rate / bare_rate, "times a bare route", detail, at_least=0.5)]


async def _enrol(tocsin: Installation) -> None:
    await tocsin.sql(
        """
        INSERT INTO hosts (identity, hardware_uuid, hostname, platform, node_key_digest)
        SELECT n, n, 'mac-' || n, 'darwin', sha256(('key-' || n)::bytea)
        FROM generate_series(1, %(count)s) n
        """,
        count=HOSTS,
    )
    await tocsin.sql("ANALYZE hosts")


async def _rate(port: int) -> float:
    """Polls a second, when each host polls once."""
    hosts, started = iter(range(1, HOSTS + 1)), time.perf_counter()
    await asyncio.gather(*(_poll(port, hosts) for _ in range(CONNECTIONS)))
    return HOSTS / (time.perf_counter() - started)


async def _poll(port: int, hosts: Iterator[int]) -> None:
    """On a bare socket: an HTTP client costs more than either server, and would hide the gap."""
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    for host in hosts:
        body = f'{{"orbit_node_key": "key-{host}"}}'
        head = f"POST /api/fleet/orbit/config HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}"
        writer.write(f"{head}\r\n\r\n{body}".encode())
        reply = await reader.readuntil(b"\r\n\r\n")
        if not reply.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"a poll was answered {reply.splitlines()[0].decode()}")
        await reader.readexactly(int(reply.partition(b"content-length:")[2].split()[0]))
    writer.close()
