"""Tocsin's own API and worker, run by the same commands as in production."""

import sys
from collections.abc import Mapping
from pathlib import Path

from config.settings import Settings
from rules.runs import Queue
from tocsin.local.ports import LOOPBACK, answers_http, free_port, require_free
from tocsin.local.process import Process
from tocsin.local.server import Server
from tocsin.local.temporal import LocalTemporal

# -P keeps the current directory, which may have its own `api` or `config`, off the import path.
TOCSIN = (sys.executable, "-P", "-m", "tocsin")

# Long enough to finish the sends that are in flight.
_STOP_SECONDS = 45


class LocalApi(Server):
    def __init__(
        self, folder: Path, environment: Mapping[str, str], port: int = 0, name: str = "api"
    ) -> None:
        self.port = port or free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self._environment = environment
        super().__init__(Process(name, folder, stop_seconds=_STOP_SECONDS))

    def answers(self) -> bool:
        return answers_http(self.port, "/readyz")

    def _launch(self) -> None:
        require_free(self.port, "the API")
        command = [*TOCSIN, "serve", "--host", LOOPBACK, "--port", str(self.port)]
        self.process.spawn(command, self._environment)


class LocalWorker(Server):
    def __init__(
        self,
        folder: Path,
        environment: Mapping[str, str],
        temporal: LocalTemporal,
        name: str = "worker",
    ) -> None:
        self._environment = {"TOCSIN_METRICS_PORT": str(free_port()), **environment}
        self._temporal = temporal
        usual_prefix = Settings.model_fields["task_queue_prefix"].default
        self._queue = f"{environment.get('TOCSIN_TASK_QUEUE_PREFIX', usual_prefix)}-{Queue.INBOX}"
        super().__init__(Process(name, folder, stop_seconds=_STOP_SECONDS))

    def answers(self) -> bool:
        """Whether Temporal has seen this very process ask for work."""
        pollers = self._temporal.pollers(self._queue)
        return any(identity.startswith(f"{self.process.pid}@") for identity in pollers)

    def _launch(self) -> None:
        self.process.spawn([*TOCSIN, "worker"], self._environment)
