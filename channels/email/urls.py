"""What the adapters' URLs have in common. No error here quotes the URL: it holds a secret."""

from urllib.parse import SplitResult, parse_qsl, urlsplit

import httpx

from channels.sending import DEFAULT_TIMEOUT
from rules.errors import Invalid
from rules.loopback import is_loopback, keeps_secrets

_MAX_TIMEOUT = 600
ESCAPE_HINT = "Percent-encode any of / ? # [ ] % in a user name or password."


def bad_url(cause: str) -> Invalid:
    return Invalid(f"The email URL is not valid. {cause}")


def split_url(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        raise bad_url(f"Its host cannot be read. {ESCAPE_HINT}") from None


def read_port(url: SplitResult) -> int | None:
    try:
        return url.port
    except ValueError:
        raise bad_url(f"Its port is not a number up to 65535. {ESCAPE_HINT}") from None


def read_options(url: SplitResult, *known: str) -> dict[str, str]:
    if url.path.strip("/") or url.fragment:
        raise bad_url(f"It takes no path and no fragment. {ESCAPE_HINT}")
    options = dict(parse_qsl(url.query, keep_blank_values=True))
    if options.keys() - known:
        raise bad_url(f"It has an unknown option; {url.scheme}:// takes {', '.join(known)}.")
    return options


def read_timeout(options: dict[str, str]) -> float:
    try:
        seconds = float(options.get("timeout", DEFAULT_TIMEOUT))
    except ValueError:
        seconds = 0
    if not 0 < seconds <= _MAX_TIMEOUT:
        raise bad_url(f"Its timeout must be a number of seconds above 0, up to {_MAX_TIMEOUT}.")
    return seconds


def read_endpoint(text: str, name: str) -> str:
    """An HTTP URL that will be sent a secret."""
    read_port(split_url(text))
    if not keeps_secrets(text):
        raise bad_url(f"{name} must start with https://, except on loopback.")
    return text


def http_client(endpoint: str, connect_timeout: float) -> httpx.AsyncClient:
    """The caller limits the time of a whole request. Loopback never goes through a proxy."""
    return httpx.AsyncClient(
        timeout=httpx.Timeout(None, connect=connect_timeout),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        trust_env=not is_loopback(urlsplit(endpoint).hostname or ""),
    )
