"""What a process holds for its whole life, and hands to each activity or request."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

import httpx
from temporalio.client import Client

from activities.delivery.lane import Lanes
from activities.routing.turns import RouteTurns
from activities.runs import Runs
from channels.base import Setup
from channels.fleet import FleetApi
from channels.http_calls import trusted_certificates
from channels.links import SignedLinks
from channels.pool import Pool
from channels.registry import Channels
from config.settings import Settings
from kinds.registry import Kinds
from models.db import Database, Db
from models.fleet.connection import wait_for_turn
from models.operations import kept_secrets
from models.sealed import SealedDatabase
from rules.tokens import Tokens, derive_signing_secret
from rules.vault import Vault


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    runs: Runs
    # For webhooks and access checks.
    pool: Pool
    channels: Channels
    lanes: Lanes
    route_turns: RouteTurns
    kinds: Kinds
    tokens: Tokens
    links: SignedLinks
    # Signs access checks and other calls to the owner's system. Old ones follow, after spaces.
    signing_secret: str
    user_writers: asyncio.Semaphore
    # None where no Fleet server is set up.
    fleet: FleetApi | None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Db]:
        """Commits, then starts the workflows that were woken in it."""
        async with self.database.transaction() as db:
            yield db
        await self.runs.try_start(db.wakeups)

    @asynccontextmanager
    async def user_transaction(self) -> AsyncIterator[Db]:
        """For a change to a user, which an import can hold up for minutes.

        These share half of the pool, and the rest of them wait with no connection.
        """
        async with self.user_writers, self.transaction() as db:
            yield db


@asynccontextmanager
async def open_services(
    settings: Settings, temporal: Client, environment: Mapping[str, str] = os.environ
) -> AsyncIterator[Services]:
    """Channels read their own settings from `environment`."""
    tokens = Tokens(*settings.secrets)
    given = settings.signing_secret
    derived = " ".join(map(derive_signing_secret, settings.secrets))
    signing_secret = given.get_secret_value() if given else derived
    database = SealedDatabase(
        settings.database_url.get_secret_value(),
        settings.database_connections,
        Vault(*settings.secrets),
    )
    pool = Pool()
    # For plugins and Fleet. With a cap on connections, calls that hang would take all of them.
    http = httpx.AsyncClient(
        verify=trusted_certificates(), limits=httpx.Limits(max_keepalive_connections=20)
    )
    links = SignedLinks(settings.public_url, tokens)
    keep = partial(kept_secrets.keep, database)
    channels = Channels(Setup(environment, http, signing_secret, settings, links, keep))
    lanes = Lanes(channels, settings)
    fleet = None
    if settings.fleet_url and settings.fleet_token:
        token = settings.fleet_token.get_secret_value()
        fleet = FleetApi(http, settings.fleet_url, token, partial(wait_for_turn, database))
    async with AsyncExitStack() as stack:
        stack.push_async_callback(lanes.aclose)
        stack.push_async_callback(pool.close)
        await stack.enter_async_context(http)
        yield Services(
            settings=settings,
            database=await stack.enter_async_context(database),
            runs=Runs(temporal, database, settings),
            pool=pool,
            channels=channels,
            lanes=lanes,
            route_turns=RouteTurns(),
            kinds=Kinds(database, settings, pool, signing_secret),
            tokens=tokens,
            links=links,
            signing_secret=signing_secret,
            user_writers=asyncio.Semaphore(settings.database_connections // 2),
            fleet=fleet,
        )
