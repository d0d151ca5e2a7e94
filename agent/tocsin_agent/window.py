"""The process that owns one toast. It reads a request from stdin and writes one verdict."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from tocsin_agent import client, locks, pane, screen
from tocsin_agent.errors import LockHeld, ServerError
from tocsin_agent.outcome import Exit, Outcome
from tocsin_agent.toast import LIFETIME, LOAD_TIMEOUT, Toast

# The next toast can arrive while the one that was just answered is still closing.
CLOSING_TIME = 1.0

Report = Callable[[Outcome], None]


def page_obstacle(url: str) -> Outcome | None:
    """Fetch the page first: not every web view tells why a load failed."""
    try:
        client.call("GET", url, "the toast's page")
    except ServerError as error:
        return Outcome(Exit.HTTP_ERROR if error.status else Exit.PAGE_LOAD_FAILED, str(error))
    return None


def show(server: str, url: str, report: Report) -> None:
    if obstacle := screen.obstacle() or page_obstacle(url) or pane.obstacle():
        report(obstacle)
        return
    window = pane.WebViewPane(server, url)

    def drive() -> None:
        with reporting_faults(report):
            Toast(window, server, report).run()

    window.run(drive)


@contextmanager
def reporting_faults(report: Report) -> Iterator[None]:
    try:
        yield
    except LockHeld:
        report(Outcome(Exit.ANOTHER_TOAST, "Another toast is on the screen."))
    except Exception as error:
        report(Outcome(Exit.INTERNAL_ERROR, f"{type(error).__name__}: {error}"))


def main() -> None:
    request = json.loads(sys.stdin.readline())
    verdict = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a library prints is not a verdict.

    def report(outcome: Outcome) -> None:
        if not verdict.closed:
            with verdict:
                print(json.dumps(asdict(outcome)), file=verdict)

    # A web view that hangs must not keep the screen, and the lock, for ever.
    watchdog = threading.Timer(LOAD_TIMEOUT + LIFETIME + client.TIMEOUT, os._exit, [1])
    watchdog.daemon = True
    watchdog.start()
    with reporting_faults(report), locks.hold(Path(request["lock"]), CLOSING_TIME):
        show(request["server"], request["url"], report)
    os._exit(0)  # pywebview's threads may still be waiting on the closed window.


if __name__ == "__main__":
    main()
