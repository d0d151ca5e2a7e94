"""The life of an API or worker process: start, run until told to stop, finish what is in flight."""

import asyncio
import resource
import signal
import socket
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

import structlog
import uvloop
from pydantic import ValidationError
from temporalio.client import Client

from activities.services import Services, open_services
from config.settings import Settings
from config.temporal import connect_temporal
from rules.errors import Invalid, Unavailable

log = structlog.get_logger()

# macOS calls its hard limit infinite, yet may refuse more than this.
MACOS_OPEN_MAX = 10240

Part = Callable[[Services], AbstractAsyncContextManager[asyncio.Future[Any]]]


def load_settings() -> Settings:
    try:
        return Settings()  # type: ignore[call-arg]  # They come from the environment.
    except ValidationError as error:
        faults = (f"TOCSIN_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise Invalid("; ".join(faults)) from None


def allow_many_sockets() -> None:
    """Each open inbox is a socket, and the usual soft limit is 1,024 files, or 256 on macOS."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(soft, MACOS_OPEN_MAX) if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def run_api(host: str, port: int) -> None:
    from api.server import serving

    allow_many_sockets()
    settings = load_settings()
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Unavailable(f"cannot listen on {host}:{port}: {error.strerror}") from None
    # The API starts, and accepts events, while Temporal is down.
    temporal = connect_temporal(settings, lazy=True)
    uvloop.run(_run(settings, temporal, lambda services: serving(services, listener)))


def run_worker() -> None:
    from worker import working

    settings = load_settings()
    uvloop.run(_run(settings, _once_it_answers(settings), working))


async def _once_it_answers(settings: Settings) -> Client:
    while True:
        try:
            return await connect_temporal(settings)
        except RuntimeError as error:
            log.warning("waiting for Temporal", cause=str(error))
            await asyncio.sleep(2)


async def _run(settings: Settings, temporal: Awaitable[Client], part: Part) -> None:
    async with open_services(settings, await temporal) as services, part(services) as running:
        stop: asyncio.Future[Any] = asyncio.Future()
        for signal_ in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signal_, stop.cancel)
        await asyncio.wait([running, stop], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
