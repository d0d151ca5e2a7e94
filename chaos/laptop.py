"""A scripted laptop. It goes on polling while a script runs, and takes any that it is offered."""

import asyncio
import time
from datetime import datetime
from random import Random
from typing import Any
from uuid import uuid4

from chaos.client import Client
from chaos.record import Record, Script

DISPLAYED, SCREEN_LOCKED = 0, 41


class Laptop:
    def __init__(self, client: Client, owner: str, seed: str) -> None:
        self._client, self.owner, self._random = client, owner, Random(f"{seed} {owner}")
        self.token, self.node_key = str(uuid4()), ""
        self.online = asyncio.Event()
        self.may_be_locked = True
        self._offered: set[str] = set()
        # When each script that ran was first asked for, and how it ended.
        self._ran: dict[str, tuple[float, int]] = {}

    async def enrol(self, secret: str) -> None:
        names = {"hardware_uuid": self.owner, "hostname": self.owner}
        enrolled = await self._orbit("enroll", enroll_secret=secret, **names)
        self.node_key = enrolled["orbit_node_key"]
        await self._orbit("device_token", device_auth_token=self.token)
        hosts = await self._client.items("/v1/hosts")
        [id_] = [host["id"] for host in hosts if host["hostname"] == self.owner]
        await self._client.call("PATCH", f"/v1/hosts/{id_}", {"owner": self.owner})

    async def run(self) -> None:
        await self.online.wait()
        async with asyncio.TaskGroup() as scripts:
            while True:
                config = await self._orbit("config")
                for id_ in set(config["notifications"]["pending_script_execution_ids"]):
                    if id_ not in self._offered:
                        self._offered.add(id_)
                        scripts.create_task(self._run_script(id_))
                await asyncio.sleep(0.2 if self.may_be_locked else 0.05)

    async def _run_script(self, id_: str) -> None:
        asked = time.time()
        if not (await self._orbit("scripts/request", execution_id=id_))["notification_url"]:
            return
        code = DISPLAYED
        if self.may_be_locked:
            code = SCREEN_LOCKED if self._random.random() < 0.1 else DISPLAYED
            await asyncio.sleep(self._random.uniform(0, 2))
        self._ran[id_] = asked, code
        await self._orbit("scripts/result", execution_id=id_, exit_code=code)

    async def _orbit(self, route: str, **fields: object) -> Any:
        body = {"orbit_node_key": self.node_key} | fields
        return await self._client.call("POST", f"/api/fleet/orbit/{route}", body)

    def note_script(
        self, record: Record, id_: str, mark: str, created: datetime, finished: datetime | None
    ) -> None:
        """Adds what this laptop did with a script to the server's times for it."""
        fetched, code = self._ran.get(id_, (None, None))
        end = finished.timestamp() if finished else float("inf")
        script = Script(self.owner, created.timestamp(), end, mark, fetched, code == DISPLAYED)
        record.scripts.append(script)
