"""Reads a process's log for what should never be in it."""

import json
import re
from collections.abc import Iterable, Iterator

from chaos.record import DOMAIN

# Temporal's SDK logs a step's fault a second time, as an ApplicationError.
_DATABASE_DOWN = re.compile(
    r"^(psycopg[\w.]*\.|temporalio\.exceptions\.ApplicationError: )(OperationalError|PoolTimeout):",
    re.MULTILINE,
)


def troubles_in(log: str, secrets: Iterable[str]) -> Iterator[str]:
    if DOMAIN in log:
        yield "holds an address"
    if any(secret in log for secret in secrets):
        yield "holds a secret"
    for line in log.splitlines():
        try:
            entry = json.loads(line)
        except ValueError:
            yield f"has a line that is not JSON: {line[:200]}"
            continue
        if (trace := entry.get("exception")) and not _DATABASE_DOWN.search(trace):
            yield f"has a traceback: {entry['event'][:80]}: {trace.splitlines()[-1][:200]}"
