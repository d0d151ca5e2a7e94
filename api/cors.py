"""Lets the allowed sites' pages call the routes that a user token opens, and no others.

The one exception is the callback of a channel whose own script runs on those sites.
"""

import re
from functools import partial

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from activities.services import Services

_USER_ROUTES = re.compile(
    rb"/v1/users/[^/]+/(inbox|preferences|topics)(/|$)|/v1/topics/[^/]+/users/[^/]+$"
)
# The only ones at which a user token deletes.
_SUBSCRIPTIONS = re.compile(rb"/v1/users/[^/]+/\w+-subscriptions(/|$)")
_LOOPBACK = r"https?://(([a-z0-9-]+\.)*localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?"


class AllowOrigins:
    """Goes around the whole app, so that a page can read a 500 too."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        settings = services.settings
        scripted = (name for name, one in services.channels.set_up.items() if one.does("script"))
        self._callbacks = {f"/v1/channels/{name}/callback".encode() for name in scripted}
        self._closed = app
        shared = partial(
            CORSMiddleware,
            app,
            allow_origins=settings.allowed_origins,
            allow_origin_regex=_LOOPBACK if settings.env == "development" else None,
            allow_headers=["Authorization"],
            allow_private_network=True,
            max_age=7200,
        )
        self._shared = shared(allow_methods=["GET", "POST", "PUT"])
        self._subscriptions = shared(allow_methods=["GET", "POST", "DELETE"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("raw_path") or b""
        if _SUBSCRIPTIONS.match(path):
            return await self._subscriptions(scope, receive, send)
        shared = _USER_ROUTES.match(path) or path in self._callbacks
        return await (self._shared if shared else self._closed)(scope, receive, send)
