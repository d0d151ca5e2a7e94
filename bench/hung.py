"""The inbox fan-out to 10,000 people with the provider hung, beside the same with it healthy."""

import time

from bench.mail import COMMENT, post_comment, smtp_sink
from bench.rig import Figure, Rig

PEOPLE = 10_000


async def _fan_out(rig: Rig, delay: float) -> float:
    with smtp_sink(rig, delay) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            users = await tocsin.add_users(PEOPLE)
            began = time.perf_counter()
            event = await post_comment(tocsin, users)
            await tocsin.until(
                "SELECT step IS NULL FROM notifications WHERE id = %(id)s", every=0.02, id=event
            )
            return time.perf_counter() - began


async def measure(rig: Rig) -> list[Figure]:
    healthy, hung = await _fan_out(rig, 0), await _fan_out(rig, 3600)
    name, detail = "Inbox fan-out with the provider hung", f"{hung:.2f} s against {healthy:.2f} s"
    return [Figure(name, hung / healthy, "times the time", detail, at_most=1.1)]
