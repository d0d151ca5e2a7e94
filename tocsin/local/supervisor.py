"""Starts a server again when it dies."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NoReturn

from tocsin.local.errors import StackError
from tocsin.local.server import Server

_CHECK_SECONDS = 0.2
_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 30
_STEADY_SECONDS = 60


@dataclass
class _Watched:
    server: Server
    wait: float = 0
    started_at: float = 0
    restart_at: float | None = None

    def check(self, report: Callable[[str], None]) -> None:
        process, now = self.server.process, time.monotonic()
        if process.running:
            return
        if self.restart_at is None:
            if now - self.started_at > _STEADY_SECONDS:
                self.wait = 0
            self.wait = min(self.wait * 2 or _FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS)
            self.restart_at = now + self.wait
            report(f"{process.name} stopped, and restarts in {self.wait:g} s. See {process.log}")
        elif now >= self.restart_at:
            self.restart_at, self.started_at = None, now
            try:
                # Not `start`: it may be unable to answer until another server is back.
                self.server.begin()
            except StackError as error:
                report(str(error))


def supervise(servers: Sequence[Server], report: Callable[[str], None]) -> NoReturn:
    watched = [_Watched(server) for server in servers]
    while True:
        time.sleep(_CHECK_SECONDS)
        for each in watched:
            each.check(report)
