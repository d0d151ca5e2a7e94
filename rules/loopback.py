"""Which hosts are this machine, so that talking to them needs no TLS."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def keeps_secrets(text: str) -> bool:
    """Whether this is a URL that may be sent one: https, or http on loopback."""
    try:
        url = urlsplit(text)
        schemes = ("https", "http") if is_loopback(url.hostname or "") else ("https",)
        return bool(url.hostname) and url.port != 0 and url.scheme in schemes
    except ValueError:
        return False
