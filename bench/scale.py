"""Ten times each burst beside the burst itself: the time, and the worker's memory."""

from collections.abc import Awaitable, Callable
from functools import partial

from bench.digests import by_move
from bench.mail import COMMENT, Sink, smtp_sink, time_to_send
from bench.resend import through_resend
from bench.rig import Figure, Installation, Rig, peak_memory
from bench.singles import time_burst

Work = Callable[[Installation, Sink, list[str]], Awaitable[float]]


async def _over_smtp(work: Work, mode: str, rig: Rig, count: int) -> tuple[float, float]:
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT | {"default_mode": mode})
            users = await tocsin.add_users(count)
            async with peak_memory(tocsin.worker) as peak:
                return await work(tocsin, sink, users), peak[0]


BURSTS: dict[str, tuple[int, Callable[[Rig, int], Awaitable[tuple[float, float]]]]] = {
    "recipients": (10_000, partial(_over_smtp, time_to_send, "immediate")),
    "events": (2000, partial(_over_smtp, time_burst, "immediate")),
    # To start 100,000 workflows first would take this machine half an hour.
    "digests": (10_000, partial(_over_smtp, partial(by_move, asleep=False), "daily")),
    "resend": (10_000, through_resend),
}


async def measure(rig: Rig, *names: str) -> list[Figure]:
    figures = []
    for name in names or BURSTS:
        count, run = BURSTS[name]
        (few, few_memory), (many, memory) = await run(rig, count), await run(rig, 10 * count)
        times, before = f"{many:.1f} s against {few:.1f} s", f"{few_memory:.0f} MB for {count:,}"
        figures += [
            Figure(
                f"{name}: {10 * count:,} beside {count:,}", many / few, "times", times, at_most=11
            ),
            Figure(f"{name}: the worker's peak memory", memory, "MB", before, at_most=300),
        ]
    return figures
