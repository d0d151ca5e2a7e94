"""10,000 templated emails to an instant sink, beside django-post_office."""

from statistics import median

from bench.mail import COMMENT, smtp_sink, time_to_send
from bench.post_office import post_office_rate
from bench.rig import Figure, Rig

EMAILS = 10_000
ROUNDS = 3


async def _tocsin(rig: Rig, *, pipelining: bool) -> float:
    with smtp_sink(rig, pipelining=pipelining) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT)
            return EMAILS / await time_to_send(tocsin, sink, await tocsin.add_users(EMAILS))


async def measure(rig: Rig) -> list[Figure]:
    rounds = [
        (
            await _tocsin(rig, pipelining=False),
            await _tocsin(rig, pipelining=True),
            await post_office_rate(rig, EMAILS),
        )
        for _ in range(ROUNDS)
    ]
    in_turns, pipelined, theirs = (median(rates) for rates in zip(*rounds, strict=True))

    def figure(name: str, ours: float) -> Figure:
        detail = f"{ours:.0f} emails a second against {theirs:.0f}; medians of {ROUNDS} rounds"
        return Figure(name, ours / theirs, "times its rate", detail, at_least=2.4)

    return [
        figure("10,000 emails beside django-post_office", in_turns),
        figure("The same where the server offers pipelining, which the peer cannot use", pipelined),
    ]
