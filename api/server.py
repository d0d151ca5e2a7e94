"""Serves the API with uvicorn."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from activities.services import Services
from api.app import build_app
from api.cors import AllowOrigins
from api.request_log import LogRequests

SHUTDOWN_SECONDS = 10


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are for whoever owns the process."""
        yield


@asynccontextmanager
async def serving(
    services: Services, listener: socket.socket
) -> AsyncIterator[asyncio.Future[None]]:
    """Leaving finishes the requests that are in flight."""
    app = build_app(services, services.channels.kinds)
    config = uvicorn.Config(
        LogRequests(AllowOrigins(app, services)),
        log_config=None,
        # Paths hold user ids and device tokens.
        access_log=False,
        server_header=False,
        forwarded_allow_ips=services.settings.trusted_proxies,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        # Longer than a load balancer keeps an idle connection, or it would send on a closed one.
        timeout_keep_alive=75,
        ws="none",
    )
    server = _Server(config)
    # It ends last, since the last request may acknowledge a press that is still to be recorded.
    async with app.state.hearing.running():
        running = asyncio.create_task(server.serve([listener]))
        try:
            # Streams end first, or the server would wait for them.
            async with app.state.live.running():
                yield running
        finally:
            server.should_exit = True
            await running
