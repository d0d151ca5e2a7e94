"""The push services that Tocsin posts to. An endpoint comes from a user, so no other is taken."""

import re
from dataclasses import dataclass

from rules.errors import Invalid
from rules.loopback import is_loopback

SETTING = "TOCSIN_PUSH_HOSTS"
MAX_ENDPOINT = 2048

# With the browsers that use each.
_KNOWN = {
    "fcm.googleapis.com": "Chrome",
    "jmt17.google.com": "Chrome",
    "updates.push.services.mozilla.com": "Firefox",
    "*.push.apple.com": "Safari",
    "*.notify.windows.com": "Edge",
}
_HOST = r"(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(?P<port>[1-9][0-9]{0,4}))?"
_ENTRY = re.compile(rf"(?:(?P<scheme>https?)://)?(?P<under>\*\.)?{_HOST}/?")
# So narrow that no two parsers can read different hosts from it.
_ENDPOINT = re.compile(rf"(?P<scheme>https?)://{_HOST}/[\w.~%!$&'()*+,;=:@/?-]*", re.ASCII)
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class Service:
    # As a browser writes it, with no port where that is the usual one.
    origin: str
    host: str
    browser: str


@dataclass(frozen=True, slots=True)
class _Allowed:
    scheme: str
    # With a dot in front, it stands for every name under it.
    host: str
    port: int
    browser: str

    def admits(self, scheme: str, host: str, port: int) -> bool:
        named = host.endswith(self.host) if self.host[0] == "." else host == self.host
        return named and (scheme, port) == (self.scheme, self.port)


class Hosts:
    def __init__(self, setting: str) -> None:
        added = dict.fromkeys(setting.lower().replace(",", " ").split(), "Browser")
        self._allowed = [_allowed(*entry) for entry in [*_KNOWN.items(), *added.items()]]

    def service_of(self, endpoint: str) -> Service:
        """Raises Invalid, which quotes no more of the endpoint than its host."""
        if len(endpoint) > MAX_ENDPOINT or not (found := _ENDPOINT.fullmatch(endpoint)):
            raise Invalid("`endpoint` must be the https URL that the browser gave")
        scheme, host = found["scheme"], found["host"]
        port = int(found["port"] or _USUAL_PORTS[scheme])
        origin = f"{scheme}://{host}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")
        for allowed in self._allowed:
            if allowed.admits(scheme, host, port):
                return Service(origin, host, allowed.browser)
        raise Invalid(f"{origin} is no push service that Tocsin knows: {SETTING} can add one")


def _allowed(entry: str, browser: str) -> _Allowed:
    found = _ENTRY.fullmatch(entry)
    if not found or int(found["port"] or 0) >= 2**16:
        raise Invalid("each must be a host, as push.example.org or *.push.example.org:8443")
    scheme, host = found["scheme"] or "https", found["host"]
    if found["under"] and not re.search(r"\.[a-z][^.]*$", host):
        raise Invalid("a * must be followed by a domain, as in *.example.org")
    if scheme == "http" and not is_loopback(host):
        raise Invalid("only a host on loopback may have http")
    port = int(found["port"] or _USUAL_PORTS[scheme])
    return _Allowed(scheme, f".{host}" if found["under"] else host, port, browser)
