"""10,000 emails to a sink that takes 20 ms for each, beside bare aiosmtplib with ready bytes."""

import asyncio
import time

import aiosmtplib

from bench.mail import COMMENT, Sink, smtp_sink, time_to_send
from bench.rig import Figure, Rig
from tocsin.local.ports import LOOPBACK

EMAILS = 10_000
CONNECTIONS = 8
READY = b"Subject: Bo replied\r\n\r\n" + b"text\r\n" * 750


async def _bare(sink: Sink) -> float:
    numbers = iter(range(EMAILS))

    async def connection() -> None:
        async with aiosmtplib.SMTP(hostname=LOOPBACK, port=sink.port) as smtp:
            for n in numbers:
                await smtp.sendmail("tocsin@example.org", [f"u{n}@example.org"], READY)

    began = time.perf_counter()
    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return time.perf_counter() - began


async def measure(rig: Rig) -> list[Figure]:
    with smtp_sink(rig, delay=0.02) as sink:
        async with rig.installation(email_url=sink.url, email_connections=CONNECTIONS) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            ours = EMAILS / await time_to_send(tocsin, sink, await tocsin.add_users(EMAILS))
        bare = EMAILS / await _bare(sink)
    detail = f"{ours:.0f} emails a second against {bare:.0f}, on {CONNECTIONS} connections each"
    name = "10,000 emails to a 20 ms sink, beside bare aiosmtplib"
    return [Figure(name, 100 * ours / bare, "% of its rate", detail, at_least=85)]
