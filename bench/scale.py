"""100,000 recipients beside 10,000: the time, and the worker's memory."""

from bench.mail import COMMENT, smtp_sink, time_to_send
from bench.rig import Figure, Rig, peak_memory


async def _send(rig: Rig, count: int) -> tuple[float, float]:
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            users = await tocsin.add_users(count)
            async with peak_memory(tocsin.worker) as peak:
                return await time_to_send(tocsin, sink, users), peak[0]


async def measure(rig: Rig) -> list[Figure]:
    (few, few_memory), (many, memory) = await _send(rig, 10_000), await _send(rig, 100_000)
    times = f"{many:.1f} s against {few:.1f} s"
    return [
        Figure("100,000 recipients beside 10,000", many / few, "times the time", times, at_most=11),
        Figure(
            "The worker's peak memory", memory, "MB", f"{few_memory:.0f} MB for 10,000", at_most=300
        ),
    ]
