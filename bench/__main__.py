"""`python -m bench [NAME ...]` runs the named benchmarks, or all, and prints their figures.

`scale:events` runs one part of `scale`.
"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

import uvloop

from bench.rig import Figure, Rig
from tocsin.local.postgres import LocalPostgres

BENCHMARKS = [
    "emails",
    "branded",
    "large_events",
    "burst",
    "resend",
    "streams",
    "slow_sink",
    "channels",
    "scale",
    "hung",
    "urgent",
    "neighbours",
    "digests",
    "routed",
    "topics",
    "polls",
    "fleet",
    "console",
    "tenants",
]


def describe(figure: Figure) -> str:
    target = ""
    if figure.at_least is not None or figure.at_most is not None:
        bound = (
            f"at least {figure.at_least:g}" if figure.at_least else f"at most {figure.at_most:g}"
        )
        target = f" ({bound}: {'reached' if figure.reached else 'MISSED'})"
    return f"{figure.name}: {figure.value:.3g} {figure.unit}{target}\n    {figure.detail}".strip()


async def main(names: list[str]) -> None:
    if unknown := {name.partition(":")[0] for name in names} - set(BENCHMARKS):
        sys.exit(f"No benchmark is named {unknown.pop()}. There are: {', '.join(BENCHMARKS)}.")
    with (
        tempfile.TemporaryDirectory(prefix="tocsin-bench-") as folder,
        LocalPostgres(Path(folder, "postgres")) as postgres,
    ):
        rig = Rig(Path(folder), postgres)
        for name, *parts in (each.split(":") for each in names or BENCHMARKS):
            for figure in await import_module(f"bench.{name}").measure(rig, *parts):
                print(describe(figure), flush=True)


uvloop.run(main(sys.argv[1:]))
