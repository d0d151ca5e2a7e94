"""Which addresses the agent talks to and opens."""

import ipaddress
import re
from urllib.parse import SplitResult, unquote, urlsplit

from tocsin_agent.errors import AgentError

DEFAULT_PORTS = {"http": 80, "https": 443}
# Python and a web view can read a space, a control character or a backslash differently.
UNAMBIGUOUS = re.compile(r"[!-\[\]-~]+")


def server_url(typed: str) -> str:
    """The server's URL in one spelling, without a final slash."""
    parts = _split(typed.strip())
    if parts is None or parts.query or parts.fragment:
        raise AgentError(
            "The server URL must look like https://tocsin.example.com, "
            "in ASCII and with no password or query."
        )
    if parts.scheme == "http" and not is_loopback(parts.geturl()):
        raise AgentError("The server URL must use https, unless the server is on this computer.")
    address = parts.netloc.lower().removesuffix(f":{DEFAULT_PORTS[parts.scheme]}")
    return f"{parts.scheme}://{address}{parts.path.rstrip('/')}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def belongs_to(server: str, url: str) -> bool:
    """Has `url` the server's scheme, host, port and path prefix?"""
    ours, theirs = urlsplit(server), _split(url)
    return (
        theirs is not None
        and _origin(theirs) == _origin(ours)
        and theirs.path.startswith(f"{ours.path}/")
        and ".." not in re.split(r"[/\\]", unquote(theirs.path))
    )


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in DEFAULT_PORTS and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return parts if usable and "@" not in parts.netloc and UNAMBIGUOUS.fullmatch(url) else None


def _origin(parts: SplitResult) -> tuple[str, str | None, int]:
    return parts.scheme, parts.hostname, parts.port or DEFAULT_PORTS[parts.scheme]
