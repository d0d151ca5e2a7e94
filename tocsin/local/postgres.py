"""A real PostgreSQL on loopback, with its data in one folder."""

import os
import shutil
import signal
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import psycopg

from tocsin.local.errors import StackError
from tocsin.local.files import kept_secret
from tocsin.local.ports import LOOPBACK, free_port, require_free
from tocsin.local.process import Process
from tocsin.local.programs import find_postgres
from tocsin.local.server import Server

_NAME = "tocsin"
_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_ENVIRONMENT = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C", "TZ": "UTC"}
_SETTINGS = {
    "listen_addresses": LOOPBACK,
    # A socket's path is limited to about 100 bytes, and the folder's may be longer.
    "unix_socket_directories": "",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "jit": "off",
    # The details of an error quote the row, addresses included.
    "log_error_verbosity": "terse",
}
_NOT_DURABLE = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


class LocalPostgres(Server):
    """`port=0` picks a free port. `durable=False` is for tests: nothing waits for the disk."""

    def __init__(self, folder: Path, port: int = 0, durable: bool = True) -> None:
        self.folder = folder.absolute()
        self.port = port or free_port()
        self._durable = durable
        self._data = self.folder / "data"
        self._password_file = self.folder / "password"
        # SIGTERM would wait for every client to leave.
        super().__init__(Process("postgres", self.folder, signal.SIGINT, stop_seconds=30))

    @cached_property
    def url(self) -> str:
        return f"postgresql://{_NAME}:{self._password()}@{LOOPBACK}:{self.port}/{_NAME}"

    def program(self, name: str) -> Path:
        """One of this server's own programs, such as `pg_dump`."""
        return self._programs / name

    def answers(self) -> bool:
        try:
            psycopg.connect(
                self.url, hostaddr=LOOPBACK, sslmode="disable", connect_timeout=2
            ).close()
        except psycopg.OperationalError:
            return False
        return True

    def _launch(self) -> None:
        require_free(self.port, "PostgreSQL")
        if not self._data.exists():
            self._create_cluster()
        # No earlier server is alive, but PostgreSQL would take a reused pid for one.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        settings = _SETTINGS | {"port": str(self.port)} | ({} if self._durable else _NOT_DURABLE)
        options = [f"--{name}={value}" for name, value in settings.items()]
        command = self._command("postgres", "-D", self._data, *options)
        self.process.spawn(command, _ENVIRONMENT, cwd=self.folder)

    def _create_cluster(self) -> None:
        """Build it aside and then rename it, so that a crash leaves no half-made cluster."""
        for abandoned in self.folder.glob("draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = self.folder / f"draft-{os.getpid()}"
        self._password()
        self._run(
            "initdb",
            f"--pgdata={draft}",
            f"--username={_NAME}",
            f"--pwfile={self._password_file}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            f"--locale={_LOCALE}",
            *([] if self._durable else ["--no-sync"]),
        )
        self._run("postgres", "--single", "-D", draft, "postgres", sql=f"CREATE DATABASE {_NAME}")
        draft.rename(self._data)

    def _password(self) -> str:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._data.exists() and not self._password_file.exists():
            raise StackError(f"{self._password_file} is missing. Restore it, or use a new folder.")
        return kept_secret(self._password_file)

    @cached_property
    def _programs(self) -> Path:
        made_by = self._data / "PG_VERSION"
        return find_postgres(int(made_by.read_text()) if made_by.exists() else None)

    def _command(self, name: str, *arguments: str | Path) -> list[str | Path]:
        return [*_not_as_root(), self.program(name), *arguments]

    def _run(self, name: str, *arguments: str | Path, sql: str = "") -> None:
        done = subprocess.run(
            self._command(name, *arguments),
            input=sql,
            env=_ENVIRONMENT,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise StackError(f"PostgreSQL's {name} failed in {self.folder}:\n{done.stderr}")


def _not_as_root() -> list[str]:
    """PostgreSQL refuses root. In a user namespace it sees another user, and no owner changes."""
    if os.geteuid() != 0:
        return []
    prefix = ["unshare", "--user", "--map-user=65534", "--map-group=65534"]
    if shutil.which("unshare") and not subprocess.run([*prefix, "true"]).returncode:
        return prefix
    raise StackError(
        "PostgreSQL does not run as root, and `unshare --user` does not work here. "
        "Run this as an ordinary user."
    )
