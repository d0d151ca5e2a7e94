"""Waits until nothing is left to do. The database says when; it has no say in the checks."""

import asyncio
import time

from temporalio.client import Client as Temporal

from chaos.cluster import Cluster
from chaos.record import Record
from chaos.traffic import Traffic
from rules.runs import delivery_run, toast_run
from tests.support import clock

# Without progress, that is. It is longer than any timer that is not skipped.
STUCK_SECONDS = 90

_MESSAGES = """
    SELECT 'wake-up', workflow_id FROM wakeups
    UNION ALL SELECT 'route', id::text FROM notifications WHERE step IS NOT NULL
    UNION ALL SELECT 'delivery', concat_ws(' ', key, status, reason, runner)
              FROM deliveries WHERE runner IS NOT NULL
    UNION ALL SELECT 'amendment', delivery_id::text FROM amendments
    UNION ALL SELECT 'digest', key FROM digests WHERE claimed_at IS NULL
"""
_TOASTS = """
    SELECT 'toast', concat_ws(' ', uuid, status, last_reason)
    FROM end_user_notifications WHERE status IN ('pending', 'dispatched')
"""


class Quiet:
    def __init__(
        self, cluster: Cluster, temporal: Temporal, traffic: Traffic, record: Record
    ) -> None:
        self._cluster, self._temporal = cluster, temporal
        self._traffic, self._record = traffic, record
        self._hurried: set[object] = set()

    async def of_messages(self) -> None:
        await self._until_none(_MESSAGES)

    async def of_toasts(self) -> None:
        await self._until_none(_TOASTS)

    async def _until_none(self, query: str) -> None:
        before: set[tuple[str, str]] = set()
        changed = time.monotonic()
        while left := set(await self._cluster.sql(query)):
            if left != before:
                before, changed = left, time.monotonic()
            elif time.monotonic() - changed > STUCK_SECONDS:
                self._record.troubles += [f"stuck: {' '.join(row)}" for row in sorted(left)]
                return
            # Not before, so that the hoarder's digest has all its events.
            if not any(kind == "route" for kind, _ in left):
                await self._send_digests()
            await self._skip_backoffs()
            await asyncio.sleep(0.5)

    async def _send_digests(self) -> None:
        """Each once, and none that is due: Tocsin must not need the help."""
        query = "SELECT user_id, key FROM digests WHERE claimed_at IS NULL AND due_at > now()"
        for user, key in await self._cluster.sql(query):
            await self._traffic.send_digest(user, key)

    async def _skip_backoffs(self) -> None:
        """Moves clocks, and wakes nothing: a workflow that has lost its timer stays stuck."""
        emails = await self._cluster.sql(
            "SELECT id, key, user_id, notification_id, next_attempt_at FROM deliveries"
            " WHERE runner = 'delivery' AND next_attempt_at > now() + interval '10 s'"
        )
        toasts = await self._cluster.sql(
            "SELECT uuid, notification_id, next_attempt_at FROM end_user_notifications"
            " WHERE status = 'pending' AND next_attempt_at > now() + interval '2 s'"
        )
        timers = {(delivery_run(*row[:-1]).workflow_id, row[-1]) for row in emails}
        timers |= {(toast_run(*row[:-1]).workflow_id, row[-1]) for row in toasts}
        # Behind a burst, a workflow may not have started yet. It is hurried once it has.
        waking = {row[0] for row in await self._cluster.sql("SELECT workflow_id FROM wakeups")}
        timers = {timer for timer in timers if timer[0] not in waking}
        await asyncio.gather(*(clock.skip_to(self._temporal, *t) for t in timers - self._hurried))
        self._hurried |= timers
