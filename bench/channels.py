"""Slack, push and SMS to a provider that takes 20 ms: beside a bare client, and beside a hung one.

`channels:slack` runs one of them.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from bench.mail import COMMENT
from bench.rig import Figure, Installation, Rig
from tests.support.push_service import Browser
from tests.support.twilio_fake import SENDER, SID, TOKEN
from tocsin.local.ports import LOOPBACK, answers_http, free_port

NAMES = ("slack", "push", "sms")
PEOPLE = 10_000
CONNECTIONS = 8
DELAY = 0.02
READY = b"x" * 1000


class Sink:
    def __init__(self, url: str, http: aiohttp.ClientSession) -> None:
        self.url, self.http = url, http

    async def count(self, at_least: int = 0) -> int:
        async with self.http.get(f"{self.url}/count/{at_least}") as reply:
            return int(await reply.read())

    async def bare_rate(self) -> float:
        numbers = iter(range(PEOPLE))

        async def connection() -> None:
            for _ in numbers:
                async with self.http.post(f"{self.url}/bare", data=READY) as reply:
                    await reply.read()

        began = time.perf_counter()
        await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
        return PEOPLE / (time.perf_counter() - began)


@asynccontextmanager
async def _sink(rig: Rig) -> AsyncIterator[Sink]:
    port, program = free_port(), str(Path(__file__).with_name("http_sink.py"))
    with rig.process("http-sink", program, str(port), str(DELAY)) as process:
        process.wait_until(lambda: answers_http(port, "/count/0"))
        async with aiohttp.ClientSession() as http:
            yield Sink(f"http://{LOOPBACK}:{port}", http)


@asynccontextmanager
async def _installation(
    rig: Rig, sink: Sink, hung: str | None
) -> AsyncIterator[tuple[Installation, list[str]]]:
    url = {name: f"{sink.url}/{'hung' if name == hung else name}" for name in NAMES}
    async with rig.installation(
        email_connections=CONNECTIONS,
        slack_url=f"slack://xoxb-1-2-bench?api_url={url['slack']}",
        sms_url=f"twilio://{SID}:{TOKEN}?from={SENDER}&api_url={url['sms']}",
        sms_daily_cap=10**8,
        push_hosts=sink.url,
    ) as tocsin:
        users = await tocsin.add_users(PEOPLE)
        await tocsin.sql(
            """
            INSERT INTO addresses (user_id, channel, address)
            SELECT id, 'slack', 'U000' || upper(id) FROM users
            UNION ALL SELECT id, 'sms', '+485001' || lpad(substr(id, 2), 5, '0') FROM users
            """
        )
        await _subscribe(tocsin, users, url["push"])
        for name in NAMES:
            spec = {"templates": COMMENT["templates"], "route": [{"channel": name}]}
            await tocsin.call("PUT", f"/v1/types/{name}", spec)
        yield tocsin, users


async def _subscribe(tocsin: Installation, users: list[str], url: str) -> None:
    """One through the API, and for each of the others a copy of its row."""
    subscription = Browser("browser", f"{url}/1", "").subscription
    await tocsin.call("POST", f"/v1/users/{users[0]}/push-subscriptions", subscription)
    await tocsin.sql(
        """
        INSERT INTO channel_subscriptions
        SELECT (jsonb_populate_record(s, jsonb_build_object(
            'id', gen_random_uuid(), 'user_id', u.id, 'digest', convert_to(u.id, 'UTF8')
        ))).* FROM channel_subscriptions s JOIN users u ON u.id <> s.user_id
        """
    )
    await tocsin.sql("ANALYZE")


async def _post(tocsin: Installation, name: str, users: list[str]) -> None:
    event = {"type": name, "to": users, "data": {"who": "Bo"}, "url": "https://example.org/1"}
    await tocsin.call("POST", "/v1/notifications", event)


async def _rate(tocsin: Installation, sink: Sink, name: str, users: list[str]) -> float:
    """From the request to the last message accepted, in a worker that has sent a few already."""
    for some in (users[:100], users):
        expected, began = await sink.count() + len(some), time.perf_counter()
        await _post(tocsin, name, some)
        await sink.count(expected)
        seconds = time.perf_counter() - began
        owed = "SELECT FROM deliveries WHERE runner_id IS NOT NULL AND channel = %(name)s"
        await tocsin.until(f"SELECT NOT EXISTS ({owed})", name=name)
    return len(users) / seconds


async def measure(rig: Rig, *names: str) -> list[Figure]:
    figures, healthy = [], {}
    async with _sink(rig) as sink:
        async with _installation(rig, sink, None) as (tocsin, users):
            bare = await sink.bare_rate()
            for name in names or NAMES:
                ours = healthy[name] = await _rate(tocsin, sink, name, users)
                what = f"{PEOPLE:,} messages by {name} at 20 ms, beside a bare client"
                detail = f"{ours:.0f} a second against {bare:.0f}, on {CONNECTIONS} connections"
                figures.append(Figure(what, 100 * ours / bare, "% of its rate", detail, 85))
        for name in healthy:
            hung = NAMES[NAMES.index(name) - 1]
            async with _installation(rig, sink, hung) as (tocsin, users):
                await _post(tocsin, hung, users)
                await tocsin.until("SELECT bool_and(step IS NULL) FROM notifications")
                beside = await _rate(tocsin, sink, name, users)
            what = f"The same by {name}, while as many wait for {hung}, which hangs"
            detail = f"{beside:.0f} a second against {healthy[name]:.0f}"
            figures.append(
                Figure(what, healthy[name] / beside, "times the time", detail, None, 1.1)
            )
    return figures
