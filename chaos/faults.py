"""The faults, each aimed at a moment when the provider has email in flight."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from itertools import cycle
from random import Random
from typing import TypeVar

import httpx

from chaos.cluster import Cluster
from chaos.receivers import TIMEOUT_SECONDS, Provider
from chaos.record import Event, Kill, Record
from chaos.traffic import BURST, CROWD, TYPE_BY, Traffic
from chaos.ways import Way
from tests.support.access import AccessCheck
from tests.support.outage import paused
from tocsin.local.server import Server

AIM_SECONDS = 15
# Long enough for parts that were killed to be back.
HOLD_SECONDS = 90

Part = TypeVar("Part", bound=Server)
Fault = Callable[[Random, Event], Awaitable[None]]


class Faults:
    def __init__(
        self,
        cluster: Cluster,
        provider: Provider,
        ways: Sequence[Way],
        access: AccessCheck,
        traffic: Traffic,
        record: Record,
    ) -> None:
        self._cluster, self._provider, self._access = cluster, provider, access
        self._ways, self._traffic, self._record = ways, traffic, record
        # A part is not killed again until it is back.
        self._up = {part: asyncio.Lock() for part in cluster.parts}
        self._healing = asyncio.TaskGroup()

    async def run(self, count: int, seed: str, say: Callable[[str], None]) -> None:
        """Returns when all has healed. A part comes back meanwhile, so faults overlap."""
        random = Random(seed)
        # Kills and other faults take turns, so that a short run has both.
        kills = [self.kill_workers_in_a_burst, self.kill_postgres, self.kill_temporal]
        kills += [self.kill_api, self.kill_worker, self.kill_both_workers, self.pause_postgres]
        kills += [self.kill_api, self.kill_worker, self.kill_worker, self.kill_a_store_in_a_burst]
        others = [self.throttle, self.refuse_everyone, self.drop_line, self.greylist, self.hang]
        others += [self.refuse, self.accept_in_silence, self.stop_listening]
        others += [self.stall_access_check, self.others_refuse, self.others_drop_lines]
        deck: list[Fault] = []
        while len(deck) < count:
            deck += [fault for two in zip(kills, others, strict=True) for fault in two]
            random.shuffle(kills)
            random.shuffle(others)
        # An odd number of them, so that each comes to meet kills and other faults alike.
        types = cycle([*reversed(TYPE_BY.values()), "comment"])
        async with self._healing:
            for n, fault in enumerate(deck[:count], 1):
                own = Random(random.random())
                event = await self._traffic.post(
                    next(types), own.sample(CROWD, own.randint(100, 200))
                )
                hit = await self._aim(own)
                name = fault.__name__.replace("_", " ")
                say(f"{n}/{count} {name}{'' if hit else ', with no send in flight'}")
                self._record.counts.update(["faults", f"faults: {name}"])
                self._record.counts["faults with a send in flight"] += hit
                await fault(own, event)
        self._provider.heal()
        for way in self._ways:
            way.heal()

    async def _aim(self, random: Random) -> bool:
        await asyncio.sleep(random.uniform(0.3, 1.2))
        give_up_at = time.monotonic() + AIM_SECONDS
        while not self._provider.in_flight and time.monotonic() < give_up_at:
            await asyncio.sleep(0.005)
        return self._provider.in_flight > 0

    async def kill_worker(self, random: Random, _: Event) -> None:
        await self._kill(self._one_of(self._cluster.workers, random), random)

    async def kill_both_workers(self, random: Random, _: Event) -> None:
        await asyncio.gather(*(self._kill(worker, random) for worker in self._cluster.workers))

    async def kill_workers_in_a_burst(self, random: Random, event: Event) -> None:
        await self._start_burst(random)
        await self.kill_both_workers(random, event)

    async def kill_a_store_in_a_burst(self, random: Random, _: Event) -> None:
        await self._start_burst(random)
        await self._kill(random.choice([self._cluster.temporal, self._cluster.postgres]), random)

    async def _start_burst(self, random: Random) -> None:
        """Returns when about half of it is posted."""
        half = len(self._record.events) + BURST // 2
        self._healing.create_task(self._traffic.burst(Random(random.random())))
        while len(self._record.events) < half:
            await asyncio.sleep(0.02)

    async def kill_api(self, random: Random, _: Event) -> None:
        # With requests of its own to cut.
        for user in random.sample(CROWD, 6):
            self._healing.create_task(self._traffic.post("comment", [user]))
        await asyncio.sleep(random.uniform(0.01, 0.05))
        await self._kill(self._one_of(self._cluster.apis, random), random)

    async def kill_temporal(self, random: Random, _: Event) -> None:
        await self._kill(self._cluster.temporal, random)

    async def kill_postgres(self, random: Random, event: Event) -> None:
        if random.random() < 0.5:
            await self._traffic.ban(event, random)
        await self._kill(self._cluster.postgres, random)

    async def pause_postgres(self, random: Random, _: Event) -> None:
        """Its sockets stay open. Past a lease's length, a send may be left unrecorded."""
        postgres = self._cluster.postgres
        async with self._up[postgres]:
            self._record.kills.append(pause := Kill(time.time()))
            with paused(postgres):
                await asyncio.gather(self._expect_unready(), asyncio.sleep(random.uniform(8, 25)))
            pause.healed = time.time()

    async def _expect_unready(self) -> None:
        api = self._one_of(self._cluster.apis, Random(0))
        async with self._up[api], httpx.AsyncClient(timeout=10, trust_env=False) as http:
            try:
                answer = str((await http.get(f"{api.url}/readyz")).status_code)
            except httpx.TimeoutException:
                answer = "nothing in 10 s"
        if answer != "503":
            self._record.troubles.append(f"with PostgreSQL paused, /readyz answered {answer}")

    async def throttle(self, random: Random, _: Event) -> None:
        self._provider.throttle(random.randint(10, 30))
        await asyncio.sleep(random.uniform(3, 6))
        self._provider.relent()

    async def greylist(self, random: Random, _: Event) -> None:
        self._provider.greylist()
        await asyncio.sleep(random.uniform(0.5, 2))
        self._provider.relent()

    async def refuse_everyone(self, random: Random, _: Event) -> None:
        """In words that Tocsin does not know, for good, and until it has held the provider."""
        self._provider.refuse_all()
        await self._traffic.post("comment", random.sample(CROWD, 30))
        give_up_at = time.monotonic() + HOLD_SECONDS
        while not await self._traffic.provider_is_held():
            if time.monotonic() > give_up_at:
                self._record.troubles.append("a provider that refused everyone was not held")
                break
            await asyncio.sleep(0.3)
        self._provider.relent()

    async def hang(self, random: Random, event: Event) -> None:
        self._provider.hang()
        await self._traffic.ban(event, random)
        await asyncio.sleep(random.uniform(TIMEOUT_SECONDS - 1, TIMEOUT_SECONDS + 1))
        self._provider.release()

    async def refuse(self, random: Random, _: Event) -> None:
        self._provider.refuse_some(random.randint(1, 12))

    async def drop_line(self, random: Random, _: Event) -> None:
        self._provider.accept_then_drop(random.randint(2, 8))

    async def accept_in_silence(self, random: Random, _: Event) -> None:
        self._provider.accept_in_silence(random.randint(1, 4))

    async def stop_listening(self, random: Random, _: Event) -> None:
        await self._provider.stop()
        await asyncio.sleep(random.uniform(0.2, 2))
        await self._provider.start()

    async def others_refuse(self, random: Random, _: Event) -> None:
        for way in self._ways:
            way.refusal = random.choice(way.refusal_statuses)
            await self._traffic.post(TYPE_BY[way.name], random.sample(CROWD, 30))
        await asyncio.sleep(random.uniform(1, 4))
        for way in self._ways:
            way.refusal = None

    async def others_drop_lines(self, random: Random, _: Event) -> None:
        for way in self._ways:
            way.drops += random.randint(2, 8)

    async def stall_access_check(self, random: Random, event: Event) -> None:
        self._access.open.clear()
        await asyncio.sleep(1)
        await self._traffic.ban(event, random)
        await asyncio.sleep(4)
        self._access.open.set()

    def _one_of(self, parts: Sequence[Part], random: Random) -> Part:
        return min(random.sample(parts, len(parts)), key=lambda part: self._up[part].locked())

    async def _kill(self, part: Server, random: Random) -> None:
        await self._up[part].acquire()
        if not part.process.running:
            self._record.troubles.append(f"{part.process.name} exited by itself")
        kill = Kill(time.time())
        if part in (self._cluster.postgres, *self._cluster.workers):
            self._record.kills.append(kill)
        await asyncio.to_thread(part.kill)
        self._healing.create_task(self._restart(part, kill, random.uniform(0, 4)))

    async def _restart(self, part: Server, kill: Kill, after: float) -> None:
        await asyncio.sleep(after)
        await asyncio.to_thread(part.start)
        kill.healed = time.time()
        self._up[part].release()
