"""A client as the docs ask for: it repeats a request that was cut, on either API process."""

import asyncio
import time
from collections.abc import Collection
from itertools import cycle
from typing import Any

import httpx

from chaos.record import Record

PATIENCE_SECONDS = 180
AT_ONCE = 16


class Client:
    def __init__(self, http: httpx.AsyncClient, urls: list[str], key: str, record: Record) -> None:
        self._http, self._urls, self._record = http, cycle(urls), record
        self._places = asyncio.Semaphore(AT_ONCE)
        self._authorization = {"Authorization": f"Bearer {key}"}

    async def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        key: str | None = None,
        also: Collection[int] = (),
    ) -> Any:
        """The answer's JSON. A status in `also` is no fault, and gives None."""
        headers = self._authorization | ({"Idempotency-Key": key} if key else {})
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < give_up_at:
            try:
                async with self._places:
                    url = next(self._urls) + path
                    answer = await self._http.request(method, url, json=body, headers=headers)
            except httpx.ConnectError:
                pass
            except httpx.TransportError:
                self._record.counts["requests cut and repeated"] += 1
            else:
                if answer.is_success or answer.status_code in also:
                    return answer.json() if answer.is_success and answer.content else None
                if answer.status_code == httpx.codes.SERVICE_UNAVAILABLE:
                    self._record.counts["requests answered 503 and repeated"] += 1
                elif answer.is_server_error:
                    self._record.troubles.append(f"{method} {path}: {answer.status_code}")
                else:
                    raise RuntimeError(f"{method} {path}: {answer.status_code} {answer.text}")
            await asyncio.sleep(0.2)
        raise TimeoutError(f"{method} {path} had no answer in {PATIENCE_SECONDS} s")

    async def items(self, path: str) -> list[Any]:
        """Every page of a list."""
        first = f"{path}{'&' if '?' in path else '?'}limit=200"
        page = await self.call("GET", first)
        items = list(page["items"])
        while page["next"]:
            page = await self.call("GET", f"{first}&cursor={page['next']}")
            items += page["items"]
        return items
