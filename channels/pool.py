"""Connections for HTTP requests that are made once, and are bounded in time and in size.

On aiohttp, since httpx costs more for each request than all the rest of a delivery does. It is slow
to import, so that waits for the first request.
"""

import asyncio
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from channels.http_calls import MAX_REPLY_BYTES, Response, Unreachable, trusted_certificates
from rules.loopback import is_loopback

if TYPE_CHECKING:
    import aiohttp

CONNECT_SECONDS = 10
# Node and uvicorn hang up after five. A request that crossed that would count as maybe received.
_IDLE_SECONDS = 4
# A site's security policy can be longer than the 8 KiB that aiohttp takes by default.
_LONGEST_HEADER = 64 * 1024


def proxy_for(url: URL) -> str | None:
    """From the environment. aiohttp's own way would also send what is in ~/.netrc."""
    host, proxies = url.host or "", getproxies()
    if is_loopback(host) or proxy_bypass(f"{host}:{url.port}"):
        return None
    proxy = proxies.get("http" if url.scheme == "http" else "https") or proxies.get("all")
    return proxy and (proxy if "://" in proxy else f"http://{proxy}")


def never_connected(error: BaseException) -> bool:
    from aiohttp import ClientConnectorError, ClientHttpProxyError, ConnectionTimeoutError

    return isinstance(error, ClientConnectorError | ClientHttpProxyError | ConnectionTimeoutError)


class Pool:
    def __init__(self, *middlewares: "aiohttp.ClientMiddlewareType") -> None:
        self._middlewares = middlewares
        self._opened: aiohttp.ClientSession | None = None
        # Each call reads the whole environment.
        self._proxy_for = lru_cache(proxy_for)

    @property
    def session(self) -> "aiohttp.ClientSession":
        import aiohttp

        # Callers bound their requests, and nothing else should wait behind those that hang.
        self._opened = self._opened or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=trusted_certificates()
            ),
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            max_field_size=_LONGEST_HEADER,
            middlewares=self._middlewares,
        )
        return self._opened

    async def ask(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes, seconds: float
    ) -> Response:
        """`url` is encoded already. A redirect is returned, not followed. Raises Unreachable."""
        from aiohttp import ClientError

        reply = bytearray()
        try:
            target = URL(url, encoded=True)
            async with (
                asyncio.timeout(seconds),
                self.session.request(
                    method,
                    target,
                    headers={**headers, "accept-encoding": "identity"},
                    data=body or None,
                    allow_redirects=False,
                    auto_decompress=False,
                    proxy=self._proxy_for(target.origin()),
                ) as response,
            ):
                async for chunk in response.content.iter_any():
                    reply += chunk
                    if len(reply) > MAX_REPLY_BYTES:
                        raise Unreachable("the reply was larger than 1 MiB")
        # The second is for a URL that yarl or the resolver cannot read, such as one on a..b.
        except (ClientError, ValueError) as error:
            cause = f"the request failed ({type(error).__name__})"
            raise Unreachable(cause, maybe_received=not never_connected(error)) from None
        except TimeoutError:
            raise Unreachable(f"no reply within {seconds:g} s") from None
        return Response(response.status, response.headers, bytes(reply))

    async def close(self) -> None:
        if self._opened:
            await self._opened.close()
