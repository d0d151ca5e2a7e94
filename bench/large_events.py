"""What the largest events cost in memory: a file to many people, and 100,000 people inline."""

import random
import time
from base64 import b64encode

from bench.mail import COMMENT, smtp_sink
from bench.rig import Figure, Rig, peak_memory

FILE_BYTES = 5_000_000
READERS = 1000
INLINE = 100_000


async def _file(rig: Rig) -> list[Figure]:
    content = b64encode(random.Random(1).randbytes(FILE_BYTES)).decode()
    files = [{"filename": "report.pdf", "content": content}]
    event = {"type": "comment", "data": {"who": "Bo"}, "attachments": files}
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            users, size = (
                await tocsin.add_users(READERS),
                "SELECT pg_database_size(current_database())",
            )
            before, began = await tocsin.sql(size), time.perf_counter()
            async with peak_memory(tocsin.worker) as peak:
                await tocsin.call("POST", "/v1/notifications", event | {"to": users})
                await sink.count(READERS)
            took, grown = time.perf_counter() - began, await tocsin.sql(size) - before
    name = f"A file of 5 MB to {READERS:,} people"
    return [
        Figure(f"{name}: the worker's peak memory", peak[0], "MB", f"in {took:.0f} s", at_most=300),
        Figure(f"{name}: the database grew by", grown / 1e6, "MB", "with their emails", at_most=15),
    ]


async def _inline(rig: Rig) -> list[Figure]:
    to = [
        {"id": f"u{n}", "email": f"u{n}@example.org", "name": f"User {n}", "language": "en"}
        | {"time_zone": "Europe/Warsaw", "data": {"who": f"Colleague {n}", "seats": n}}
        for n in range(INLINE)
    ]
    async with rig.installation() as tocsin:
        await tocsin.call("PUT", "/v1/types/comment", COMMENT)
        began = time.perf_counter()
        async with peak_memory(tocsin.server) as peak:
            await tocsin.call("POST", "/v1/notifications", {"type": "comment", "to": to})
        took = time.perf_counter() - began
    name = f"{INLINE:,} new people inline, each with data: the API's peak memory"
    return [Figure(name, peak[0], "MB", f"answered in {took:.0f} s")]


async def measure(rig: Rig) -> list[Figure]:
    return [*await _file(rig), *await _inline(rig)]
