"""What 2,000 hosts cost a Fleet server: a sync, and a toast to each, with some screens locked.

The stand-in's Macs give their exit codes without running the script, 15 s after it is queued.
"""

import asyncio
import time
from bisect import bisect_left

from bench.rig import Figure, Rig
from rules.fleet import OWNERS_TOPIC, REQUESTS_A_SECOND
from tests.support.fleet_server import FleetServer

HOSTS = 2000
LOCKED_ONE_IN = 5
# Half of the time between two polls of an orbit.
SECONDS_TO_RUN = 15
WINDOW = 10


async def measure(rig: Rig, count: str = str(HOSTS)) -> list[Figure]:
    hosts = int(count)
    async with FleetServer(rig.folder) as fleet, rig.installation(**fleet.settings) as tocsin:
        await tocsin.until("SELECT synced_at FROM fleet_connection")
        for n in range(hosts):
            fleet.add(f"mac-{n}", idp=f"u{n}@example.org", locked=n % LOCKED_ONE_IN == 0)
        fleet.times.clear()
        began = time.monotonic()
        await tocsin.call("POST", "/v1/fleet/sync")
        detail = f"{hosts:,} new hosts and their users in {time.monotonic() - began:.1f} s"
        synced = Figure("A sync", len(fleet.times), "requests", detail)

        spec = {"templates": {"en": {"title": "Restart"}}, "route": [{"channel": "toast"}]}
        await tocsin.call("PUT", "/v1/types/restart", spec)
        fleet.times.clear()
        began = time.monotonic()
        orbits = asyncio.create_task(_run_scripts(fleet))
        await tocsin.call("POST", "/v1/notifications", {"type": "restart", "topic": OWNERS_TOPIC})
        ended = "SELECT count(exit_code) >= %(hosts)s FROM script_executions"
        await tocsin.until(ended, every=1, hosts=hosts)
        orbits.cancel()
        seconds, times = time.monotonic() - began, fleet.times
    busiest = max(bisect_left(times, at + WINDOW) - n for n, at in enumerate(times)) / WINDOW
    queued = max(script.queued_at for script in fleet.scripts.values()) - began
    detail = (
        f"in the busiest {WINDOW} s. {len(times):,} requests for {len(fleet.scripts):,} scripts:"
        f" all queued after {queued:.0f} s, and all results read after {seconds:.0f} s"
    )
    # A request that is late can fall into the next window.
    most = REQUESTS_A_SECOND + 1
    return [synced, Figure("A toast to each", busiest, "requests a second", detail, at_most=most)]


async def _run_scripts(fleet: FleetServer) -> None:
    while True:
        await asyncio.sleep(1)
        for script in fleet.scripts.values():
            if script.waits and time.monotonic() > script.queued_at + SECONDS_TO_RUN:
                script.exit_code = 41 if script.host.locked else 0
