"""Starts the process that owns a toast's window, and waits for its verdict."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from tocsin_agent.outcome import Exit, Outcome

# -P keeps the current directory off the import path.
WINDOW_COMMAND = (sys.executable, "-P", "-m", "tocsin_agent.window")
VERDICT_TIMEOUT = 60.0


class Launcher:
    def __init__(
        self,
        server: str,
        toast_lock: Path,
        command: Sequence[str] = WINDOW_COMMAND,
        timeout: float = VERDICT_TIMEOUT,
    ) -> None:
        self._request = {"server": server, "lock": str(toast_lock)}
        self._command = command
        self._timeout = timeout
        self._children: list[subprocess.Popen[bytes]] = []

    def show(self, url: str) -> Outcome:
        """Returns as soon as the toast is visible, or cannot be. The window outlives the call."""
        environment = {k: v for k, v in os.environ.items() if k != "TOCSIN_ENROLL_SECRET"}
        try:
            # The URL holds the token, so it goes by pipe: anyone can read a command line.
            # For the same reason the web view's own messages stay out of the log.
            child = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
            )
        except OSError as error:
            return Outcome(Exit.INTERNAL_ERROR, f"The window's process did not start: {error}")
        self._children = [*(other for other in self._children if other.poll() is None), child]
        verdicts: queue.Queue[Outcome] = queue.Queue()
        threading.Thread(target=self._attend, args=(child, url, verdicts), daemon=True).start()
        try:
            return verdicts.get(timeout=self._timeout)
        except queue.Empty:
            child.kill()
            return Outcome(Exit.INTERNAL_ERROR, f"The window hung for {self._timeout:g} s.")

    def close(self) -> None:
        for child in self._children:
            child.kill()
            child.wait()

    def _attend(
        self, child: subprocess.Popen[bytes], url: str, verdicts: queue.Queue[Outcome]
    ) -> None:
        assert child.stdin and child.stdout
        try:
            with child.stdin, child.stdout:
                child.stdin.write(json.dumps({**self._request, "url": url}).encode() + b"\n")
                child.stdin.flush()
                verdicts.put(Outcome(**json.loads(child.stdout.readline())))
        except (OSError, ValueError):
            status = child.wait()
            verdicts.put(Outcome(Exit.INTERNAL_ERROR, f"The window crashed with status {status}."))
        child.wait()
