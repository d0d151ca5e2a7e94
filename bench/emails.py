"""10,000 templated emails to an instant sink, beside django-post_office."""

import subprocess
import sys
from pathlib import Path
from statistics import median

from bench.mail import COMMENT, smtp_sink, time_to_send
from bench.rig import Figure, Rig

EMAILS = 10_000
ROUNDS = 3


async def _tocsin(rig: Rig) -> float:
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            return await time_to_send(tocsin, sink, await tocsin.add_users(EMAILS))


async def _post_office(rig: Rig) -> float:
    peer = Path(__file__).with_name("post_office_peer.py")
    with smtp_sink(rig) as sink, rig.empty_database() as url:
        printed = subprocess.check_output(
            [sys.executable, "-P", peer, url, str(sink.port), str(EMAILS)]
        )
        if (count := await sink.count()) != EMAILS:
            raise RuntimeError(f"django-post_office sent {count} emails, not {EMAILS}")
    return float(printed)


async def measure(rig: Rig) -> list[Figure]:
    rounds = [(await _tocsin(rig), await _post_office(rig)) for _ in range(ROUNDS)]
    ours, theirs = (EMAILS / median(seconds) for seconds in zip(*rounds, strict=True))
    detail = f"{ours:.0f} emails a second against {theirs:.0f}; medians of {ROUNDS} rounds"
    name = "10,000 emails beside django-post_office"
    return [Figure(name, ours / theirs, "times its rate", detail, at_least=2)]
