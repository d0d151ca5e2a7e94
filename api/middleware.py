"""What is done to a request before it is routed."""

from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rules.errors import TooLarge

MIB = 1024 * 1024
MAX_REQUEST = 16 * MIB
OWN_LIMITS = {("POST", "/v1/users/import"): 200 * MIB, ("POST", "/v1/webhooks/resend"): MIB}


class LimitBody:
    """Refuses a body on its first read if it declares too much, else once it has sent too much."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        limit = OWN_LIMITS.get((scope["method"], scope["path"]), MAX_REQUEST)
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def counted() -> Message:
            nonlocal received
            if declared <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise TooLarge(f"it is larger than {limit // MIB} MiB", "body")

        return await self.app(scope, counted, send)


class KeepEncodedSlashes:
    """Lets an id hold a slash: `%2F` stays inside its path segment until `from_path` reads it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if b"%" in (raw := scope.get("raw_path") or b""):
            parts = (unquote(part) for part in raw.decode("latin-1").split("/"))
            scope["path"] = "/".join(p.replace("%", "%25").replace("/", "%2F") for p in parts)
        await self.app(scope, receive, send)


def from_path(segment: str) -> str:
    return unquote(segment)
