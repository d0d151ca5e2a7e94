"""HTTP calls to the server: each has a timeout, and none follows a redirect."""

import json
import urllib.request
from http.client import HTTPException
from typing import Any

from tocsin_agent.errors import ServerError
from tocsin_agent.urls import is_loopback

TIMEOUT = 10.0
MAX_REPLY = 1024 * 1024


def call(method: str, url: str, name: str, body: bytes | None = None) -> bytes:
    """The body of a 2xx reply. Errors speak of `name`, because the URL may hold a token."""
    # Unlike urlopen, an opener with these handlers alone cannot be redirected.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    if not is_loopback(url):
        opener.add_handler(urllib.request.ProxyHandler())
    headers = {"User-Agent": "tocsin-agent", "Content-Type": "application/json"}
    request = urllib.request.Request(url, body, headers, method=method)
    try:
        with opener.open(request, timeout=TIMEOUT) as reply:
            status: int = reply.status
            content: bytes = reply.read(MAX_REPLY)
    except (OSError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise ServerError(f"No answer to {name}: {cause}.") from None
    if status >= 300:
        hint = " The agent follows no redirect: give it the final URL." if status < 400 else ""
        raise ServerError(f"The server answered {name} with HTTP {status}.{hint}", status)
    return content


def post(server: str, route: str, **fields: object) -> dict[str, Any]:
    """Call one of the agent routes."""
    content = call("POST", f"{server}/api/fleet/orbit/{route}", route, json.dumps(fields).encode())
    try:
        reply = json.loads(content)
    except ValueError:
        reply = None
    if not isinstance(reply, dict):
        raise ServerError(f"The answer to {route} is not a JSON object. Is this Tocsin's URL?")
    return reply


def accepts_token(server: str, token: str) -> bool:
    try:
        call("HEAD", f"{server}/api/latest/fleet/device/{token}/ping", "the token check")
    except ServerError as error:
        if error.status is None:
            raise
        return False
    return True
