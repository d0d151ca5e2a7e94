"""A real Temporal server on loopback: the one inside Temporal's command line."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from tocsin.local.ports import LOOPBACK, answers_http, fetch, free_port, require_free
from tocsin.local.process import Process
from tocsin.local.programs import find_temporal
from tocsin.local.server import Server

_NAMESPACE_PATH = "/api/v1/namespaces/default"
_DYNAMIC_SETTINGS = {
    # What a cluster on PostgreSQL allows.
    "limit.maxIDLength": 255,
    "frontend.enableServerVersionCheck": False,
    "frontend.WorkflowTimeSkippingEnabled": True,
    "frontend.WorkflowTimeSkippingMaxSkipPerSession": 100_000,
    # By default no timer fires sooner than a second from now, not even a skipped one.
    "history.timerProcessorMaxTimeShift": "5ms",
    # By default these queues are read 20 times a second, which delays each step by up to 50 ms.
    "history.timerProcessorMaxPollRPS": 1000,
    "history.transferProcessorMaxPollRPS": 1000,
    # One machine gains nothing from partitions, and priorities hold only within one.
    "matching.numTaskqueueReadPartitions": 1,
    "matching.numTaskqueueWritePartitions": 1,
    # A search attribute can be used as soon as it is registered.
    "system.forceSearchAttributesCacheRefreshOnRead": True,
}
# Tests run several servers side by side, and have more memory to spare than processors.
_GO_IN_MEMORY = {"GOGC": "400", "GOMAXPROCS": "1"}


class LocalTemporal(Server):
    """With no `folder` it keeps its state in memory, and with no `ui_port` it has no web UI."""

    def __init__(
        self,
        folder: Path | None,
        port: int = 0,
        ui_port: int | None = 0,
        dynamic_settings: Mapping[str, object] | None = None,
    ) -> None:
        self._settings = {**_DYNAMIC_SETTINGS, **(dynamic_settings or {})}
        self._in_memory = folder is None
        if folder is None:
            self._scratch = tempfile.TemporaryDirectory(prefix="tocsin-temporal-")
            folder = Path(self._scratch.name)
        self.folder = folder.absolute()
        self.port = port or free_port()
        self.ui_port = free_port() if ui_port == 0 else ui_port
        self._http_port = 0
        self._database = self.folder / "temporal.db"
        # Temporal takes any file that exists for a whole one, even if a crash cut its schema short.
        self._unfinished = self.folder / "unfinished"
        super().__init__(Process("temporal", self.folder, stop_seconds=3))

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    @property
    def ui_url(self) -> str | None:
        return None if self.ui_port is None else f"http://{LOOPBACK}:{self.ui_port}"

    def start(self) -> None:
        super().start()
        self._unfinished.unlink(missing_ok=True)

    def answers(self) -> bool:
        return answers_http(self._http_port, _NAMESPACE_PATH) and (
            self.ui_port is None or answers_http(self.ui_port, "/")
        )

    def pollers(self, task_queue: str) -> list[str]:
        """The identities, `pid@host`, of the workers that have lately polled a queue."""
        queue = fetch(self._http_port, f"{_NAMESPACE_PATH}/task-queues/{quote(task_queue)}")
        return [poller["identity"] for poller in json.loads(queue or "{}").get("pollers", [])]

    def _launch(self) -> None:
        require_free(self.port, "Temporal")
        self._http_port = free_port()
        command: list[str | Path] = [
            find_temporal(),
            "server",
            "start-dev",
            "--disable-config-file",
            "--disable-config-env",
            "--log-level=error",
            f"--ip={LOOPBACK}",
            f"--port={self.port}",
            f"--http-port={self._http_port}",
            *self._ui_options(),
            *self._prepare_store(),
            *(f"--dynamic-config-value={k}={json.dumps(v)}" for k, v in self._settings.items()),
        ]
        # A home of its own keeps it from reading or writing the user's Temporal settings.
        environment = {"HOME": str(self.folder)} | (_GO_IN_MEMORY if self._in_memory else {})
        self.process.spawn(command, environment, cwd=self.folder)

    def _ui_options(self) -> list[str]:
        if self.ui_port is None:
            return ["--headless"]
        require_free(self.ui_port, "Temporal's web UI")
        return [f"--ui-port={self.ui_port}", "--ui-disable-news-fetch"]

    def _prepare_store(self) -> list[str]:
        if self._in_memory:
            return []
        if self._unfinished.exists() or not self._database.exists():
            self._unfinished.touch()
            for part in self.folder.glob(f"{self._database.name}*"):
                part.unlink()
        return [
            # Relative, because Temporal puts the name in a URL without escaping it.
            f"--db-filename={self._database.name}",
            "--sqlite-pragma=journal_mode=WAL",
            "--sqlite-pragma=synchronous=FULL",
        ]
