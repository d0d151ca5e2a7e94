"""The values that are stored encrypted, and the database whose connections can open them."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
import structlog

from models.db import Database, Db, as_json
from rules.vault import Unreadable, Vault

log = structlog.get_logger()

BATCH = 200
# A process that has yet to be restarted may still write in clear, or under an old secret.
AGAIN_SECONDS = 3600
RETRY_SECONDS = 30

_VAULTS: WeakKeyDictionary[Db, Vault] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Place:
    """A column that is encrypted, or one key of a JSON column."""

    name: str
    table: str
    column: str
    key: str | None = None
    # Whether the row's value will be used again.
    needed: str = "true"

    @property
    def sql(self) -> str:
        if self.key is None:
            return self.column
        is_text = f"json_typeof({self.column} -> '{self.key}') = 'string'"
        return f"CASE WHEN {is_text} THEN {self.column} ->> '{self.key}' END"

    def apply(self, change: Callable[[str], str], content: Any) -> Any:
        """The column's content, with its credential changed if it has one."""
        if self.key is None:
            return change(content)
        value = content.get(self.key)
        return content | {self.key: change(value)} if isinstance(value, str) else content


TOAST_URL = Place(
    "toasts' webhook_url",
    "end_user_notifications",
    "payload",
    "webhook_url",
    "status IN ('pending', 'dispatched') OR wake_at IS NOT NULL OR json_array_length(calls) > 0",
)
ACCESS_URL = Place(
    "types' access_url",
    "type_versions",
    "spec",
    "access_url",
    "id IN (SELECT version_id FROM types)",
)
PLACES = (
    Place("webhook endpoints' url", "webhook_endpoints", "url"),
    Place("webhook endpoints' secret", "webhook_endpoints", "secret"),
    Place("webhook endpoints' headers", "webhook_endpoints", "headers"),
    ACCESS_URL,
    Place("one-off webhooks' URL", "webhook_messages", "url", needed="status = 'pending'"),
    TOAST_URL,
    Place("channels' subscriptions", "channel_subscriptions", "details"),
    Place("channels' own keys", "kept_secrets", "secret"),
)


@dataclass
class Survey:
    # The rows whose value opens, but is in clear or under an old secret.
    stale: dict[Place, list[Any]] = field(default_factory=dict)
    # How many values are still needed and cannot be opened, by their place's name.
    unreadable: Counter[str] = field(default_factory=Counter)

    @property
    def lost(self) -> str:
        return ", ".join(f"{name} ({count:,})" for name, count in self.unreadable.items())


async def survey(db: Db, vault: Vault) -> Survey:
    found = Survey()
    for place in PLACES:
        rows = await db.tuples(
            f"""
            SELECT id, {place.sql}, {place.needed} FROM {place.table}
            WHERE {place.sql} IS NOT NULL
              AND ({place.needed} OR NOT starts_with({place.sql}, %(prefix)s))
            """,
            prefix=vault.prefix,
        )
        for count, (id_, stored, needed) in enumerate(rows, 1):
            if isinstance(vault.open(stored), Unreadable):
                found.unreadable += Counter({place.name: int(needed)})
            elif not stored.startswith(vault.prefix):
                found.stale.setdefault(place, []).append(id_)
            if count % BATCH == 0:
                await asyncio.sleep(0)
    return found


async def _seal_anew(db: Db, place: Place, ids: list[Any]) -> int:
    """The number of rows done. It waits for no lock, so it can be part of no deadlock."""
    vault, table, column = vault_of(db), place.table, place.column
    rows = await db.tuples(
        f"SELECT id, {column} FROM {table} WHERE id = ANY(%(ids)s) FOR NO KEY UPDATE SKIP LOCKED",
        ids=ids,
    )
    return await db.run(
        f"""
        UPDATE {table} t SET {column} = new.{column}
        FROM json_populate_recordset(NULL::{table}, %(rows)s) new WHERE t.id = new.id
        """,
        rows=as_json(
            [{"id": id_, column: place.apply(vault.reseal, content)} for id_, content in rows]
        ),
    )


class SealedDatabase(Database):
    """While it is open, it brings what is in clear or under an old secret under the current one."""

    def __init__(self, url: str, connections: int, vault: Vault) -> None:
        super().__init__(url, connections)
        self._vault = vault

    async def __aenter__(self) -> "SealedDatabase":
        await super().__aenter__()
        self._sealing = asyncio.create_task(self._keep_sealed())
        return self

    async def __aexit__(self, *fault: object) -> None:
        self._sealing.cancel()
        await asyncio.wait([self._sealing])
        await super().__aexit__(*fault)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Db]:
        async with super().connect() as db:
            _VAULTS[db] = self._vault
            yield db

    async def _keep_sealed(self) -> None:
        while True:
            try:
                left = await self._seal_all()
            except psycopg.Error as error:
                log.warning("cannot encrypt stored credentials yet", cause=type(error).__name__)
                left = 1
            await asyncio.sleep(RETRY_SECONDS if left else AGAIN_SECONDS)

    async def _seal_all(self) -> int:
        """The number of rows that were busy, and are left for next time."""
        async with self.connect() as db:
            found = await survey(db, self._vault)
        if found.unreadable:
            log.error(
                "no configured secret opens some stored credentials:"
                " add the earlier one to TOCSIN_OLD_SECRETS",
                values=found.lost,
            )
        done = 0
        for place, ids in found.stale.items():
            for start in range(0, len(ids), BATCH):
                async with self.transaction() as db:
                    done += await _seal_anew(db, place, ids[start : start + BATCH])
        if done:
            log.info("encrypted stored credentials under the current secret", count=done)
        return sum(map(len, found.stale.values())) - done


def vault_of(db: Db) -> Vault:
    """Only for a connection of a SealedDatabase."""
    return _VAULTS[db]
