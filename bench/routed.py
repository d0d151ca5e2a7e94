"""A routed event to 10,000 people: how many timers its waits cost."""

import time

from temporalio.api.enums.v1 import EventType
from temporalio.client import Client

from bench.mail import COMMENT, post_comment, smtp_sink
from bench.rig import Figure, Installation, Rig

PEOPLE = 10_000
LAPTOPS = 1000
WAITS = ("PT30S", "PT60S")
ROUTE = [
    {"channel": "toast"},
    {"channel": "email", "after": WAITS[0], "unless": "seen"},
    {"channel": "email", "after": WAITS[1], "unless": "acted"},
]


async def _timers(tocsin: Installation) -> tuple[int, int]:
    """In every workflow on the server, and how many workflows there are."""
    client, timers, workflows = await Client.connect(tocsin.temporal.address), 0, 0
    async for history in client.list_workflows("WorkflowType != 'Retention'").map_histories():
        workflows += 1
        timers += sum(e.event_type == EventType.EVENT_TYPE_TIMER_STARTED for e in history.events)
    return timers, workflows


async def measure(rig: Rig) -> list[Figure]:
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/types/comment", COMMENT | {"route": ROUTE})
            users = await tocsin.add_users(PEOPLE)
            await tocsin.sql(
                """
                INSERT INTO hosts
                    (identity, hardware_uuid, hostname, platform, node_key_digest, owner)
                SELECT n, n, 'mac-' || n, 'darwin', sha256(n::text::bytea), 'u' || n * %(step)s
                FROM generate_series(1, %(count)s) n
                """,
                count=LAPTOPS,
                step=PEOPLE // LAPTOPS,
            )
            began = time.perf_counter()
            await post_comment(tocsin, users)
            await sink.count(PEOPLE * len(WAITS))
            seconds = time.perf_counter() - began
            timers, workflows = await _timers(tocsin)
    detail = (
        f"a toast to {LAPTOPS:,} offline laptops, then emails after {' and '.join(WAITS)};"
        f" the last of {PEOPLE * len(WAITS):,} at {seconds:.0f} s; {workflows:,} workflows"
    )
    name = f"A route with {len(WAITS)} waits, to 10,000 people"
    return [Figure(name, timers, "timers", detail, at_most=len(WAITS))]
