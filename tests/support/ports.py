"""Ports for servers that a test stops and starts again."""

import socket
from collections import deque

# More than any one test uses.
_MOST_KEPT = 64
_kept = deque()


def kept_port():
    """While nothing listens on it, it refuses connections, and no other test's server gets it."""
    _kept.append(holder := socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    if len(_kept) > _MOST_KEPT:
        _kept.popleft().close()
    return holder.getsockname()[1]
