"""Durable PostgreSQL and Temporal, two workers and two API processes, on loopback."""

import asyncio
import os
import secrets
import subprocess
import sys
from pathlib import Path
from typing import Any, Self

import psycopg

from chaos.sabotage import SABOTAGE
from rules.tokens import derive_signing_secret
from tocsin.local.admin_key import kept_admin_key
from tocsin.local.command import TOCSIN, LocalApi, LocalWorker
from tocsin.local.postgres import LocalPostgres
from tocsin.local.server import Server
from tocsin.local.temporal import LocalTemporal


class SabotagedWorker(LocalWorker):
    sabotage: str

    def _launch(self) -> None:
        command = [sys.executable, "-m", "chaos.sabotage", self.sabotage]
        self.process.spawn(command, self._environment, cwd=Path(__file__).parent.parent)


class Cluster:
    def __init__(
        self, folder: Path, email_url: str, of_channels: dict[str, str], sabotage: str | None
    ) -> None:
        self.folder, self._sabotage = folder, sabotage
        self.secret, self.enroll_secret = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        self.signing_secret = derive_signing_secret(self.secret)
        self.postgres = LocalPostgres(folder / "postgres")
        self.temporal = LocalTemporal(folder / "temporal", ui_port=None)
        # Nothing else is inherited, so no setting can lead to a real server.
        self._environment = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(folder),
            "TEMPORAL_ADDRESS": self.temporal.address,
            "TOCSIN_DATABASE_URL": self.postgres.url,
            "TOCSIN_SECRET": self.secret,
            "TOCSIN_ENROLL_SECRET": self.enroll_secret,
            "TOCSIN_PUBLIC_URL": "https://tocsin.example.org",
            "TOCSIN_EMAIL_URL": email_url,
            **of_channels,
            "TOCSIN_EMAIL_FROM": "Tocsin <tocsin@example.org>",
        }
        if email_url.startswith("resend:"):
            self._environment["TOCSIN_EMAIL_RATE"] = "200"
        self.apis = [LocalApi(folder, self._environment, name=f"api{n}") for n in (1, 2)]
        self.workers = [self._worker(f"worker{n}") for n in (1, 2)]
        self.parts: list[Server] = [self.postgres, self.temporal, *self.apis, *self.workers]

    def _worker(self, name: str) -> LocalWorker:
        if self._sabotage is None:
            return LocalWorker(self.folder, self._environment, self.temporal, name)
        worker = SabotagedWorker(self.folder, self._environment, self.temporal, name)
        worker.sabotage = self._sabotage
        return worker

    async def __aenter__(self) -> Self:
        try:
            await _start(self.postgres, self.temporal)
            await asyncio.to_thread(self._migrate)
            if self._sabotage and (statement := SABOTAGE[self._sabotage].sql):
                await self.sql(statement)
            await _start(*self.apis, *self.workers)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for part in reversed(self.parts):
            await asyncio.to_thread(part.kill)

    def _migrate(self) -> None:
        command = [*TOCSIN, "migrate"]
        subprocess.run(command, env=self._environment, check=True, stdout=subprocess.DEVNULL)
        _, self.api_key = kept_admin_key(self.folder / "api_key", self.postgres.url)

    async def sql(self, query: str) -> list[Any]:
        async with await psycopg.AsyncConnection.connect(self.postgres.url) as connection:
            cursor = await connection.execute(query.encode())
            return await cursor.fetchall() if cursor.description else []


async def _start(*parts: Server) -> None:
    await asyncio.gather(*(asyncio.to_thread(part.start) for part in parts))
