"""A server process that never outlives the program that started it."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from tocsin.local.errors import StackError
from tocsin.local.files import try_lock

_START_SECONDS = 120
_EXIT_SECONDS = 30
_POLL_SECONDS = 0.05
_LOG_TAIL_BYTES = 2000
_LOG_ROTATE_BYTES = 20 * 2**20

# Runs in the server's process group. Its input ends when we die, even by SIGKILL.
_LIFELINE = 'read -r _; kill -s "$1" "$2"; sleep 5; kill -s KILL 0'


class Process:
    """One server, with `NAME.log` and `NAME.pid` in `folder`.

    The server's process group inherits a lock on the pid file. So the file names a live group
    only while it is locked, and a number left from before a reboot is never signalled.
    """

    def __init__(
        self,
        name: str,
        folder: Path,
        stop_signal: signal.Signals = signal.SIGTERM,
        stop_seconds: float = 10,
    ) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self._pid_file = folder / f"{name}.pid"
        self._log_start = 0
        self._stop_signal = stop_signal
        self._stop_seconds = stop_seconds
        self._server: subprocess.Popen[bytes] | None = None
        self._lifeline: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._server is not None and self._server.poll() is None

    @property
    def pid(self) -> int | None:
        return self._server.pid if self._server else None

    def clear(self) -> None:
        """End whatever is left of an earlier run, and wait until it is gone."""
        self.kill()
        with self._pid_file.open("a+") as pid_file:
            if try_lock(pid_file):
                return
            if orphan := self._pid_file.read_text():
                with suppress(ProcessLookupError):
                    os.killpg(int(orphan), signal.SIGKILL)
            self._wait_for_lock(pid_file)

    def spawn(
        self, command: Sequence[str | Path], environment: Mapping[str, str], cwd: Path | None = None
    ) -> None:
        self.clear()
        if self.log.exists() and self.log.stat().st_size > _LOG_ROTATE_BYTES:
            self.log.replace(self.log.with_suffix(".log.1"))
        with self._pid_file.open("w") as pid_file, self.log.open("ab") as log:
            self._wait_for_lock(pid_file)
            self._log_start = log.tell()
            # In a group of its own, Ctrl-C reaches only us, and we stop the parts in order.
            self._server = subprocess.Popen(
                command,
                env=environment,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid_file.fileno()],
                process_group=0,
            )
            pid_file.write(str(self._server.pid))
            pid_file.flush()
            stop_signal = self._stop_signal.name.removeprefix("SIG")
            self._lifeline = subprocess.Popen(
                ["/bin/sh", "-c", _LIFELINE, "lifeline", stop_signal, str(self._server.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[pid_file.fileno()],
                process_group=self._server.pid,
            )

    def wait_until(self, answers: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.running and time.monotonic() < deadline:
            if answers():
                return
            time.sleep(_POLL_SECONDS)
        problem = f"did not answer in {_START_SECONDS} s" if self.running else "stopped at once"
        self.kill()
        tail = self.log.read_bytes()[self._log_start :][-_LOG_TAIL_BYTES:].decode(errors="replace")
        raise StackError(f"{self.name} {problem}. The end of {self.log}:\n{tail}")

    def stop(self) -> None:
        try:
            if self._server is not None:
                self._server.send_signal(self._stop_signal)
                with suppress(subprocess.TimeoutExpired):
                    self._server.wait(self._stop_seconds)
        finally:
            self.kill()

    def kill(self) -> None:
        """SIGKILL the server and all its descendants."""
        if self._server is None:
            return
        if self.running:
            # PostgreSQL's children leave the group. Frozen, the server cannot start more.
            self._server.send_signal(signal.SIGSTOP)
            for child in psutil.Process(self._server.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        with suppress(ProcessLookupError, PermissionError):  # The group is already empty.
            os.killpg(self._server.pid, signal.SIGKILL)
        self._server.wait()
        if self._lifeline is not None:
            self._lifeline.communicate()
        self._server = self._lifeline = None

    def _wait_for_lock(self, pid_file: IO[str]) -> None:
        deadline = time.monotonic() + _EXIT_SECONDS
        while not try_lock(pid_file):
            if time.monotonic() > deadline:
                raise StackError(
                    f"An earlier {self.name} is still running. "
                    f"End the processes that `lsof {self._pid_file}` lists."
                )
            time.sleep(_POLL_SECONDS)
