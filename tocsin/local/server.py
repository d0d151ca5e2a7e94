"""What all the parts of the local stack have in common."""

from abc import ABC, abstractmethod
from typing import Self

from tocsin.local.process import Process


class Server(ABC):
    """A server that can be started again, on the same port, after `stop` or `kill`."""

    def __init__(self, process: Process) -> None:
        self.process = process

    @abstractmethod
    def _launch(self) -> None: ...

    @abstractmethod
    def answers(self) -> bool: ...

    def begin(self) -> None:
        """Start the server unless it runs already. Several can then come up at the same time."""
        if not self.process.running:
            self.process.log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.process.clear()
            self._launch()

    def start(self) -> None:
        """Like `begin`, but returns once the server answers."""
        self.begin()
        self.process.wait_until(self.answers)

    def stop(self) -> None:
        self.process.stop()

    def kill(self) -> None:
        self.process.kill()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
