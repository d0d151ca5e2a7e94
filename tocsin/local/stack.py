"""All of Tocsin on loopback, with its data in one folder."""

import json
import os
import subprocess
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn, Self, TypeVar

from channels.links import SignedLinks
from rules.tokens import Tokens
from tocsin.local.admin_key import kept_admin_key
from tocsin.local.command import TOCSIN, LocalApi, LocalWorker
from tocsin.local.errors import StackError
from tocsin.local.files import kept_secret, write_private
from tocsin.local.folder import DEFAULT_FOLDER, StackInfo, hold, publish
from tocsin.local.mailbox.launcher import LocalMailbox
from tocsin.local.mailbox.stand_ins.setup import StandIns, settings_for
from tocsin.local.ports import DEFAULT_API_PORT, LOOPBACK, free_port, is_free, require_free
from tocsin.local.postgres import LocalPostgres
from tocsin.local.process import Process
from tocsin.local.server import Server
from tocsin.local.supervisor import supervise
from tocsin.local.temporal import LocalTemporal

_PORT_NAMES = ("api", "temporal_ui", "mailbox", "smtp", "postgres", "temporal")
_USUAL_PORTS = {"temporal_ui": 8233, "mailbox": 8025}

Part = TypeVar("Part", bound=Server)


class LocalStack:
    """`port` is the API's, and 0 picks free ports for everything.

    `settings` are environment variables for the API and the worker, on top of this process's.
    With `stand_ins`, the mailbox takes Slack messages and texts, unless a setting says otherwise.
    The parts, `environment` and `info` exist once `start` has returned.
    """

    def __init__(
        self,
        folder: Path = DEFAULT_FOLDER,
        port: int = DEFAULT_API_PORT,
        settings: Mapping[str, str] | None = None,
        *,
        stand_ins: bool = False,
    ) -> None:
        self.folder = folder.expanduser().absolute()
        self._port, self._has_stand_ins = port, stand_ins
        self._inherited = _inheritable({**os.environ, **(settings or {})})
        self._catches_email = "TOCSIN_EMAIL_URL" not in self._inherited
        self._parts: list[Server] = []
        self._cleanup = ExitStack()

    def start(self) -> None:
        """Return once every part answers. If one cannot start, stop the others."""
        try:
            self._cleanup.enter_context(hold(self.folder))
            self._clear_orphans()
            ports = self._choose_ports()
            self._start_servers(ports)
            self._start_tocsin(ports)
            self._cleanup.enter_context(publish(self.folder, self.info))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Stop the parts in reverse order, so that the worker can finish its sends."""
        self._parts = []
        self._cleanup.close()

    def supervise(self, report: Callable[[str], None] = print) -> NoReturn:
        """Restart any part that dies, until interrupted."""
        supervise(self._parts, report)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _clear_orphans(self) -> None:
        """The parts of a stack that was just killed may still hold their ports."""
        for name in ("api", "worker"):
            Process(name, self.folder).clear()
        for name in ("mailbox", "temporal", "postgres"):
            if (self.folder / name).is_dir():
                Process(name, self.folder / name).clear()

    def _choose_ports(self) -> dict[str, int]:
        """The same ports as last time where possible: old emails link to them."""
        record = self.folder / "ports.json"
        last = json.loads(record.read_bytes()) if record.exists() else {}
        if self._port:
            require_free(self._port, "the API")
        wanted = last | _USUAL_PORTS | {"api": self._port} if self._port else last
        ports: dict[str, int] = {}
        for name in _PORT_NAMES:
            port = wanted.get(name)
            while port is None or port in ports.values() or not is_free(port):
                port = free_port()
            ports[name] = port
        write_private(record, json.dumps(ports).encode())
        return ports

    def _start_servers(self, ports: Mapping[str, int]) -> None:
        self.temporal = self._begin(
            LocalTemporal(self.folder / "temporal", ports["temporal"], ports["temporal_ui"])
        )
        self.mailbox = None
        if self._catches_email or self._has_stand_ins:
            stand_ins = self._stand_ins(ports) if self._has_stand_ins else None
            self.mailbox = self._begin(
                LocalMailbox(self.folder / "mailbox", ports["mailbox"], ports["smtp"], stand_ins)
            )
        self.postgres = self._begin(LocalPostgres(self.folder / "postgres", ports["postgres"]))
        for part in self._parts:
            part.start()

    def _stand_ins(self, ports: Mapping[str, int]) -> StandIns:
        public_url = self._inherited.get("TOCSIN_PUBLIC_URL", _api_url(ports)).rstrip("/")
        return StandIns(_api_url(ports), public_url, kept_secret(self._secret_file("stand_ins")))

    def _start_tocsin(self, ports: Mapping[str, int]) -> None:
        api_url = _api_url(ports)
        self.environment = self._environment(api_url)
        self._migrate()
        self.worker = self._begin(LocalWorker(self.folder, self.environment, self.temporal))
        # A metrics port that is set goes to the worker: they cannot both listen on it.
        for_api = {k: v for k, v in self.environment.items() if k != "TOCSIN_METRICS_PORT"}
        self.api = self._begin(LocalApi(self.folder, for_api, ports["api"]))
        key_id, api_key = kept_admin_key(self._secret_file("api_key"), self.postgres.url)
        public_url = self.environment["TOCSIN_PUBLIC_URL"].rstrip("/")
        links = SignedLinks(public_url, Tokens(self.environment["TOCSIN_SECRET"]))
        self.info = StackInfo(
            api_url=api_url,
            api_key=api_key,
            console_url=links.console(key_id),
            enroll_secret=self.environment["TOCSIN_ENROLL_SECRET"],
            database_url=self.postgres.url,
            temporal_address=self.temporal.address,
            temporal_ui_url=self.temporal.ui_url,
            mailbox_url=self.mailbox.url if self.mailbox else None,
            smtp_url=self.mailbox.smtp_url if self.mailbox and self._catches_email else None,
        )
        self.worker.start()
        self.api.start()

    def _begin(self, part: Part) -> Part:
        self._parts.append(part)
        self._cleanup.callback(part.stop)
        part.begin()
        return part

    def _environment(self, api_url: str) -> dict[str, str]:
        defaults = {
            "TOCSIN_PUBLIC_URL": api_url,
            "TOCSIN_SECRET": kept_secret(self._secret_file("secret")),
            "TOCSIN_ENROLL_SECRET": kept_secret(self._secret_file("enroll_secret")),
        }
        if self.mailbox and self._catches_email:
            defaults["TOCSIN_EMAIL_URL"] = self.mailbox.smtp_url
            defaults["TOCSIN_EMAIL_FROM"] = "Tocsin <tocsin@example.com>"
        fixed = {
            "TOCSIN_ENV": "development",
            "TOCSIN_DATABASE_URL": self.postgres.url,
            "TOCSIN_TEMPORAL_UI_URL": str(self.temporal.ui_url),
            "TEMPORAL_ADDRESS": self.temporal.address,
            "PYTHONUNBUFFERED": "1",
        }
        if self.mailbox and (stand_ins := self.mailbox.stand_ins):
            fixed |= settings_for(self.mailbox.url, stand_ins.secret, self._inherited)
        return defaults | self._inherited | fixed

    def _secret_file(self, name: str) -> Path:
        (self.folder / "secrets").mkdir(mode=0o700, exist_ok=True)
        return self.folder / "secrets" / name

    def _migrate(self) -> None:
        done = subprocess.run(
            [*TOCSIN, "migrate"], env=self.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise StackError(f"`tocsin migrate` failed:\n{done.stdout}{done.stderr}")


def _api_url(ports: Mapping[str, int]) -> str:
    return f"http://{LOOPBACK}:{ports['api']}"


def _inheritable(environment: Mapping[str, str]) -> dict[str, str]:
    """Without what could lead to a real database or cluster, and without empty settings."""
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith(("TEMPORAL_", "PG")) and (value or not name.startswith("TOCSIN_"))
    }
