"""How a command finds the API and calls it."""

import os
import sys
from collections.abc import Callable, Iterator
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
            return _json_of(response) if response.read() else None

    def find(self, path: str, **request: Any) -> Any:
        """None if there is no such thing."""
        response = self._http.get(path, **request)
        if response.status_code == 404 and _is_problem(response):
            return None
        return _json_of(response) if response.is_success else fail(_cause(response))

    def has(self, path: str) -> bool:
        return self.find(path) is not None

    def with_address(self, path: str, text: str) -> list[dict[str, Any]]:
        """The users or guests who have this address. It is empty if the text is no address."""
        if "@" not in text or self._http.get(path, params={"email": text}).status_code == 422:
            return []
        found: list[dict[str, Any]] = self.page(path, sys.maxsize, email=text)["items"]
        return found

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
        self,
        method: str,
        path: str,
        params: dict[str, Any] | None = None,
        place_of: Callable[[str], str] = str,
        **request: Any,
    ) -> Iterator["httpx.Response"]:
        """`place_of` turns a refused field into what the person wrote, such as a file's name."""
        given = {name: value for name, value in (params or {}).items() if value is not None}
        with self._http.stream(method, path, params=given, **request) as response:
            if not response.is_success:
                fail(_cause(response, place_of))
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


def _json_of(response: "httpx.Response") -> Any:
    try:
        return response.json()
    except ValueError:
        fail("the answer is not JSON: is TOCSIN_URL the address of Tocsin's API?")


def _is_problem(response: "httpx.Response") -> bool:
    return bool(response.headers.get("content-type") == "application/problem+json")


def _cause(response: "httpx.Response", place_of: Callable[[str], str] = str) -> str:
    response.read()
    if _is_problem(response):
        problem = response.json()
        causes = (f"{place_of(e['field'])}: {e['detail']}" for e in problem.get("errors", []))
        return "; ".join(causes) or str(problem.get("detail", response.reason_phrase))
    answer = f"the server answered {response.status_code} {response.reason_phrase}"
    if response.has_redirect_location:
        answer += f", towards {response.headers['location']}"
    return f"{answer}: is TOCSIN_URL the address of Tocsin's API, and is it running?"
