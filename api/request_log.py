"""Logs and times each request by its route's template: a path can hold a user's id or a token."""

import time
from functools import cache
from http import HTTPMethod

import structlog
from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = structlog.get_logger()

_SECONDS = Histogram(
    "tocsin_request_seconds",
    "Time from a request to the start of its answer.",
    ["method", "route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 2.5, 10),
)
_series = cache(_SECONDS.labels)

# Programs ask these all day, so a good answer is logged only at the debug level.
_POLLED = (
    "/healthz",
    "/readyz",
    "/metrics",
    "/ping",
    "/orbit/config",
    "/osquery/config",
    "/osquery/distributed/read",
    "/osquery/log",
)


class LogRequests:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began = time.perf_counter()

        async def noted(message: Message) -> None:
            if message["type"] == "http.response.start":
                _note(scope, message["status"], time.perf_counter() - began)
            await send(message)

        return await self.app(scope, receive, noted)


def _note(scope: Scope, status: int, seconds: float) -> None:
    # Nothing that a caller can make up becomes a label, or the series would grow without end.
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "other")
    _series(method, route, status).observe(seconds)
    if status >= 500:
        write = log.error
    else:
        write = log.debug if status < 400 and route.endswith(_POLLED) else log.info
    write("request", method=method, route=route, status=status, ms=round(seconds * 1000, 1))
