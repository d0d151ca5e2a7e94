"""How a command finds the API and calls it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from tocsin.cli.output import fail
from tocsin.local import find_stack

if TYPE_CHECKING:
    import httpx

PAGE_SIZE = 1000


def segment(name: str) -> str:
    """A name as one part of a path. Dots too are encoded, or `..` would lead to another route."""
    if not name:
        fail("an id cannot be empty")
    return quote(os.fsencode(name), safe="").replace(".", "%2E")


class Api:
    """Any answer but success ends the command with its cause."""

    def __init__(self, http: "httpx.Client") -> None:
        self._http = http

    def call(self, method: str, path: str, **request: Any) -> Any:
        with self.stream(method, path, **request) as response:
            if not response.read():
                return None
            try:
                return response.json()
            except ValueError:
                fail("the answer is not JSON: is TOCSIN_URL the address of Tocsin's API?")

    def has(self, path: str) -> bool:
        response = self._http.get(path)
        if not response.is_success and response.status_code != 404:
            fail(_cause(response))
        return response.is_success

    def lists_nothing(self, path: str) -> bool:
        """For a hint, so it is false rather than an error if the list cannot be read."""
        import httpx

        try:
            response = self._http.get(path, params={"limit": 1})
        except httpx.RequestError:
            return False
        return response.is_success and not response.json()["items"]

    def page(self, path: str, limit: int, **params: Any) -> dict[str, Any]:
        """Up to `limit` items, from as many of the API's pages as that takes."""
        first: dict[str, Any] = self.call(
            "GET", path, params=params | {"limit": min(limit, PAGE_SIZE)}
        )
        while first["next"] is not None and (room := limit - len(first["items"])):
            place = {"cursor": first["next"], "limit": min(room, PAGE_SIZE)}
            more = self.call("GET", path, params=params | place)
            first["items"] += more["items"]
            first["next"] = more["next"]
        return first

    @contextmanager
    def stream(
        self, method: str, path: str, params: dict[str, Any] | None = None, **request: Any
    ) -> Iterator["httpx.Response"]:
        given = {name: value for name, value in (params or {}).items() if value is not None}
        with self._http.stream(method, path, params=given, **request) as response:
            if not response.is_success:
                fail(_cause(response))
            yield response


@contextmanager
def connect() -> Iterator[Api]:
    import httpx

    url, key, is_local = _target()
    try:
        with httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=httpx.Timeout(60, connect=10),
            # A proxy that the environment names must not be handed the local key.
            trust_env=not is_local,
        ) as http:
            yield Api(http)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        fail("TOCSIN_URL must be a URL such as https://tocsin.example.org")
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        fail(f"cannot reach {httpx.URL(url).copy_with(userinfo=b'')}: {error}")
    except httpx.RequestError as error:
        fail(f"no full answer came, so the request may or may not have been carried out: {error}")
    except UnicodeEncodeError:
        fail("an argument or file holds text that is not valid Unicode")


def _target() -> tuple[str, str, bool]:
    """The URL, the key, and whether it is the local stack's URL."""
    url = os.environ.get("TOCSIN_URL", "").strip().rstrip("/")
    key = os.environ.get("TOCSIN_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        fail("TOCSIN_API_KEY holds characters that no key has: copy it again")
    local = find_stack()
    if local and url in ("", local["api_url"]):
        return local["api_url"], key or local["api_key"], True
    if not url:
        fail("no local stack is running: start `tocsin dev`, or set TOCSIN_URL and TOCSIN_API_KEY")
    if not key:
        fail("TOCSIN_URL is set, so set TOCSIN_API_KEY too: `tocsin keys create` makes one")
    return url, key, False


def _cause(response: "httpx.Response") -> str:
    response.read()
    if response.headers.get("content-type") == "application/problem+json":
        return str(response.json().get("detail", response.reason_phrase))
    answer = f"the server answered {response.status_code} {response.reason_phrase}"
    if response.has_redirect_location:
        answer += f", towards {response.headers['location']}"
    return f"{answer}: is TOCSIN_URL the address of Tocsin's API, and is it running?"
