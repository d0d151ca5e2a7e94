"""One email, from its request to the sink, during a send to 100,000 and when idle."""

import asyncio
import time
from statistics import median, quantiles

from bench.mail import COMMENT, Sink, post_comment, smtp_sink
from bench.rig import Figure, Installation, Rig

BULK = 100_000
IDLE_SAMPLES = 100
PAUSE = 0.2


async def _one_email(tocsin: Installation, sink: Sink) -> float:
    await asyncio.sleep(PAUSE)
    async with sink.watching("XNEXT urgent@example.org") as accepted:
        began = time.perf_counter()
        await post_comment(tocsin, ["urgent"])
        await accepted.readline()
        return (time.perf_counter() - began) * 1000


async def measure(rig: Rig) -> list[Figure]:
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            await tocsin.call("PUT", "/v1/users/urgent", {"email": "urgent@example.org"})
            users = await tocsin.add_users(BULK)
            idle = [await _one_email(tocsin, sink) for _ in range(IDLE_SAMPLES)]
            await post_comment(tocsin, users)
            busy: list[float] = []
            while await sink.count() < BULK + len(idle) + len(busy):
                busy.append(await _one_email(tocsin, sink))
    busy_p95, idle_p95 = (quantiles(samples, n=20)[-1] for samples in (busy, idle))
    detail = (
        f"p95 {busy_p95:.0f} ms against {idle_p95:.0f} ms; medians {median(busy):.0f} ms and"
        f" {median(idle):.0f} ms; {len(busy)} and {len(idle)} samples"
    )
    name = "One urgent email during a send to 100,000"
    return [Figure(name, busy_p95 / idle_p95, "times the idle p95", detail, at_most=3)]
