"""An application and its users: the seeded mix of events, bans and changes of mind."""

import asyncio
import time
from datetime import UTC, datetime
from functools import partial
from itertools import count
from random import Random
from typing import Any

from chaos.client import Client
from chaos.record import DOMAIN, Ban, Event, Record
from tests.support.access import AccessCheck

CROWD = [f"crowd{n}" for n in range(200)]
READERS = [f"reader{n}" for n in range(12)]
# It is before 08:00 where they are, until they fly east.
TRAVELLERS = [f"traveller{n}" for n in range(12)]
OWNERS = [f"owner{n}" for n in range(4)]
# Their digest is sent only at the end, when it has more than it can list.
HOARDER = "hoarder"
USERS = [*CROWD, *READERS, *TRAVELLERS, *OWNERS, HOARDER]

ROUTE_WAIT = 3
NEWER_WAYS = ("slack", "push", "sms")
# The types that go by email and by one other channel, by that channel's name.
TYPE_BY = {"relay": "comment", **{name: f"by_{name}" for name in NEWER_WAYS}}
TYPES: dict[str, dict[str, Any]] = {
    "comment": {"route": [{"channel": "email"}, {"channel": "relay"}]},
    # With no access check, these share a lane, in which one event's step works for the others.
    "ping": {"access_url": None, "route": [{"channel": "email"}, {"channel": "relay"}]},
    **{f"by_{name}": {"route": [{"channel": "email"}, {"channel": name}]} for name in NEWER_WAYS},
    "code": {"access_url": None, "urgent": True},
    # Its mark is each recipient's own data, and it has a file.
    "receipt": {"access_url": None, "transactional": True, "format": "markdown"},
    "news": {"default_mode": "daily"},
    "alert": {
        "route": [
            {"channel": "toast"},
            {"channel": "email", "after": f"PT{ROUTE_WAIT}S", "unless": "seen"},
        ]
    },
}
ACTIONS_A_SECOND = 1.5
FLIGHT_HOURS = 7
BURST = 200


def _zone(offset: int) -> str:
    return f"Etc/GMT{-offset:+d}"


class Traffic:
    def __init__(self, client: Client, access: AccessCheck, record: Record, seed: str) -> None:
        self._client, self._access, self._record, self._seed = client, access, record, seed
        self._marks = (f"mark{n}" for n in count())
        self._opted_out: dict[str, float] = {}
        self._at_home = list(TRAVELLERS)
        hour = datetime.now(UTC).hour
        self._west = next(o for o in range(-12, 15 - FLIGHT_HOURS) if 2 <= (hour + o) % 24 <= 6)

    async def set_up(self) -> None:
        for key, spec in TYPES.items():
            common = {"templates": {"en": {"title": "About {{ mark }}"}}, "email": True}
            body = common | {"access_url": self._access.url} | spec
            await self._client.call("PUT", f"/v1/types/{key}", body)
        profiles = {
            user: {"email": user + DOMAIN, "time_zone": _zone(self._west)} for user in USERS
        }
        put = partial(self._client.call, "PUT")
        await asyncio.gather(*(put(f"/v1/users/{u}", profile) for u, profile in profiles.items()))
        await asyncio.gather(*(self.post("news", [HOARDER]) for _ in range(27)))

    async def run(self, stop: asyncio.Event) -> None:
        """Each action has a generator of its own, so its choices do not depend on timing."""
        actions = [
            *[self._comment, self._news, self._alert] * 2,
            self._receipt,
            self._ban_scheduled,
            self._ban_what_has_gone,
            self._ban_in_digest,
            self._ban_on_route,
            self._change_mode,
            self._send_now,
            self._fly_east,
            self._opt_out,
        ]
        random = Random(self._seed)
        async with asyncio.TaskGroup() as running:
            # Two at once, so that even a short run has toasts that want the same host.
            for _ in range(2):
                running.create_task(self.post("alert", OWNERS))
            while not stop.is_set():
                random.shuffle(actions)
                for action in actions:
                    running.create_task(action(Random(random.random())))
                    await asyncio.sleep(1 / ACTIONS_A_SECOND)
        for event, (mark, user) in self._record.pairs():
            if event.type == "comment" and user in self._opted_out:
                ban = Ban(self._opted_out[user], email_only=True)
                self._record.bans.setdefault((mark, user), ban)

    async def post(self, type_: str, users: list[str], delay: float = 0) -> Event:
        mark, starts = next(self._marks), time.time() + delay
        body: dict[str, Any] = {"type": type_, "to": users, "data": {"mark": mark}}
        if type_ == "receipt":
            body |= {"to": [{"id": user, "data": body["data"]} for user in users], "data": {}}
            body["attachments"] = [{"filename": "receipt.txt", "content": "UGFpZC4K"}]
        if delay:
            body["send_at"] = datetime.fromtimestamp(starts, UTC).isoformat()
        accepted = await self._client.call("POST", "/v1/notifications", body, key=mark)
        routed = type_ == "alert"
        event = Event(mark, accepted["id"], type_, users, starts + routed * ROUTE_WAIT, routed)
        route = TYPES[type_].get("route", [])
        event.also_by = next((s["channel"] for s in route if s["channel"] in TYPE_BY), None)
        event.in_inbox = type_ != "receipt"
        self._record.events.append(event)
        return event

    async def burst(self, random: Random) -> None:
        """One-person events, so many that most of their workflows start late. A few are urgent."""

        async def one(type_: str, user: str, withdrawn: bool) -> None:
            event = await self.post(type_, [user])
            if withdrawn:
                await self._withdraw(event)

        async with asyncio.TaskGroup() as posting:
            for n in range(BURST):
                type_ = "ping" if n % 25 else "code"
                posting.create_task(one(type_, random.choice(CROWD), random.random() < 0.05))
        self._record.counts["events in bursts"] += BURST

    async def ban(self, event: Event, random: Random) -> None:
        """Withdraws the event, or has the access check deny it to half of its recipients."""
        if random.random() < 0.6:
            return await self._withdraw(event)
        self._access.denied |= {(event.id, user) for user in event.users[::2]}
        return self._note_ban(event, event.users[::2], "access denials")

    async def _withdraw(self, event: Event) -> None:
        await self._client.call("DELETE", f"/v1/notifications/{event.id}")
        self._note_ban(event, event.users, "withdrawals")

    def _note_ban(self, event: Event, users: list[str], how: str) -> None:
        self._record.counts[how] += 1
        for user in users:
            self._record.bans.setdefault((event.mark, user), Ban(time.time()))

    async def send_digest(self, user: str, key: str) -> None:
        await self._client.call("POST", f"/v1/users/{user}/digests/{key}/send", also=[409])
        self._record.counts["digests sent early"] += 1

    async def provider_is_held(self) -> bool:
        providers = (await self._client.call("GET", "/v1/providers"))["items"]
        return any(each["held_since"] for each in providers if each["channel"] == "email")

    async def _comment(self, random: Random) -> None:
        await self.post("comment", random.sample(CROWD, 2) + random.sample(READERS, 2))

    async def _receipt(self, random: Random) -> None:
        event = await self.post("receipt", random.sample(CROWD, 3))
        if random.random() < 0.2:
            await self._withdraw(event)

    async def _news(self, random: Random) -> Event:
        return await self.post("news", random.sample(READERS + TRAVELLERS, 6))

    async def _alert(self, random: Random) -> Event:
        return await self.post("alert", random.sample(OWNERS, 2))

    async def _ban_scheduled(self, random: Random) -> None:
        await self.ban(await self.post("comment", random.sample(CROWD, 4), delay=3), random)

    async def _ban_what_has_gone(self, random: Random) -> None:
        event = await self.post(TYPE_BY[random.choice(NEWER_WAYS)], random.sample(CROWD, 4))
        await asyncio.sleep(random.uniform(0, 2))
        await self.ban(event, random)

    async def _ban_in_digest(self, random: Random) -> None:
        event = await self._news(random)
        await asyncio.sleep(random.uniform(1, 5))
        await self.ban(event, random)

    async def _ban_on_route(self, random: Random) -> None:
        event = await self._alert(random)
        await asyncio.sleep(random.uniform(0, ROUTE_WAIT))
        await self.ban(event, random)

    async def _change_mode(self, random: Random) -> None:
        mode = random.choice(["immediate", "daily", "weekly"])
        await self._prefer(random.choice(READERS), random.choice(["comment", "news"]), mode)

    async def _opt_out(self, random: Random) -> None:
        await self._prefer(user := random.choice(CROWD[:20]), "comment", "none")
        self._opted_out.setdefault(user, time.time())

    async def _prefer(self, user: str, type_: str, mode: str) -> None:
        path = f"/v1/users/{user}/preferences/{type_}"
        await self._client.call("PUT", path, {"email_mode": mode})
        self._record.counts["changes of mode"] += 1

    async def _send_now(self, random: Random) -> None:
        for user in random.sample(READERS, 3):
            for digest in (await self._client.call("GET", f"/v1/users/{user}/digests"))["items"]:
                await self.send_digest(user, digest["key"])

    async def _fly_east(self, _: Random) -> None:
        if self._at_home:
            await self.post("news", [user := self._at_home.pop()])
            await asyncio.sleep(2)
            there = {"time_zone": _zone(self._west + FLIGHT_HOURS)}
            await self._client.call("PUT", f"/v1/users/{user}", there)
            self._record.counts["changes of zone"] += 1
