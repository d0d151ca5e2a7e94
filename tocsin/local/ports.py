"""Ports on loopback."""

import http.client
import secrets
import socket

from tocsin.local.errors import StackError

LOOPBACK = "127.0.0.1"
DEFAULT_API_PORT = 8000

# Below the range that the system hands to outgoing connections, so that none of them takes a
# server's port while that server restarts.
_QUIET_PORTS = range(10_000, 32_768)


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


def free_port() -> int:
    while not is_free(port := secrets.choice(_QUIET_PORTS)):
        pass
    return port


def require_free(port: int, purpose: str) -> None:
    if not is_free(port):
        raise StackError(
            f"Port {port} is not free for {purpose}. Stop the program that uses it, "
            "or choose another port: 0 picks a free one."
        )


def answers_http(port: int, path: str) -> bool:
    return fetch(port, path) is not None


def fetch(port: int, path: str) -> bytes | None:
    """The body of a 200 answer."""
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=2)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.read() if response.status == http.client.OK else None
    except (OSError, http.client.HTTPException):
        return None
    finally:
        connection.close()
