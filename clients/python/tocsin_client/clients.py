"""The two clients. They differ only in how they wait."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, Self

import httpx

from tocsin_client.calls import Awaiting, Blocking, Call, Result
from tocsin_client.errors import Misuse
from tocsin_client.exchange import Exchange
from tocsin_client.operations import Operations

_CHUNK = 256 * 1024


class Tocsin(Operations, Blocking):
    """`url` and `api_key` default to TOCSIN_URL and TOCSIN_API_KEY. Threads may share one."""

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float | httpx.Timeout = 30,
        retries: int = 4,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._http = httpx.Client(**_target(url, api_key), timeout=timeout, transport=transport)
        self._retries = retries

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, call: Call[Result]) -> Result:
        return self._exchange(call).result()

    def _walk(self, call: Call[Result]) -> Iterator[Result]:
        while True:
            items, cursor = self._exchange(call).page()
            yield from items
            if cursor is None:
                return
            call = call.at(cursor)

    def _exchange(self, call: Call[Result]) -> Exchange[Result]:
        exchange = Exchange(call, self._retries)
        while (wait := exchange.wait_after(self._send(exchange, call.upload))) is not None:
            time.sleep(wait)
        return exchange

    def _send(
        self, exchange: Exchange[Any], upload: bytes | Path | None
    ) -> httpx.Response | httpx.RequestError:
        content = _chunks(upload) if isinstance(upload, Path) else upload
        try:
            return self._http.request(**exchange.request(content))
        except httpx.RequestError as error:
            return error


class AsyncTocsin(Operations, Awaiting):
    """`Tocsin` for asyncio: await each method, and walk each list with `async for`."""

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float | httpx.Timeout = 30,
        retries: int = 4,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        target = _target(url, api_key)
        self._http = httpx.AsyncClient(**target, timeout=timeout, transport=transport)
        self._retries = retries

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, call: Call[Result]) -> Result:
        return (await self._exchange(call)).result()

    async def _walk(self, call: Call[Result]) -> AsyncIterator[Result]:
        while True:
            items, cursor = (await self._exchange(call)).page()
            for item in items:
                yield item
            if cursor is None:
                return
            call = call.at(cursor)

    async def _exchange(self, call: Call[Result]) -> Exchange[Result]:
        exchange = Exchange(call, self._retries)
        while (wait := exchange.wait_after(await self._send(exchange, call.upload))) is not None:
            await asyncio.sleep(wait)
        return exchange

    async def _send(
        self, exchange: Exchange[Any], upload: bytes | Path | None
    ) -> httpx.Response | httpx.RequestError:
        content = _async_chunks(upload) if isinstance(upload, Path) else upload
        try:
            return await self._http.request(**exchange.request(content))
        except httpx.RequestError as error:
            return error


def _target(url: str | None, api_key: str | None) -> dict[str, Any]:
    url = (os.environ.get("TOCSIN_URL", "") if url is None else url).strip()
    api_key = (os.environ.get("TOCSIN_API_KEY", "") if api_key is None else api_key).strip()
    if not url.lower().startswith(("http://", "https://")):
        raise Misuse("pass a URL such as https://tocsin.example.org, or set TOCSIN_URL")
    if not api_key:
        raise Misuse("pass an API key, or set TOCSIN_API_KEY: `tocsin keys create` makes one")
    # httpx would refuse it later, with the key in its message.
    if not (api_key.isascii() and api_key.isprintable()):
        raise Misuse("the API key holds characters that no key has: copy it again")
    try:
        return {"base_url": httpx.URL(url), "headers": {"Authorization": f"Bearer {api_key}"}}
    except httpx.InvalidURL as error:
        raise Misuse(f"the URL is not valid: {error}") from None


def _chunks(file: Path) -> Iterator[bytes]:
    with file.open("rb") as opened:
        while chunk := opened.read(_CHUNK):
            yield chunk


async def _async_chunks(file: Path) -> AsyncIterator[bytes]:
    chunks = _chunks(file)
    while chunk := await asyncio.to_thread(next, chunks, b""):
        yield chunk
