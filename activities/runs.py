"""Starts or wakes the workflows that committed rows call for.

A start costs Temporal more than a message costs us. So in a burst few start at once, and those
send for the rest, which start when the sending is done.
"""

import asyncio
import math
import time
from contextlib import suppress
from urllib.parse import quote

import psycopg
import structlog
from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import (
    AddSearchAttributesRequest,
    ListSearchAttributesRequest,
)
from temporalio.client import Client
from temporalio.common import (
    Priority,
    SearchAttributeKey,
    SearchAttributePair,
    TypedSearchAttributes,
)
from temporalio.service import RPCError, RPCStatusCode

from config.settings import Settings
from models.db import Database
from models.runs import wakeups
from models.runs.wakeups import Wakeup
from rules.runs import SEARCH_ATTRIBUTES, Queue, Rank, Run
from rules.steps import Row

log = structlog.get_logger()

WAKE_SIGNAL = "wake"
# A request waits no longer than this for Temporal. Its row is safe either way.
WRITER_TIMEOUT = 1.5
RECONCILER_TIMEOUT = 10
# While a lane's new events come faster than this, a process leaves their runs to the reconciler.
EVENTS_A_SECOND = 10
SLACK_SECONDS = 1.5
# For each queue. With more at once, Temporal would keep an urgent event's start waiting.
RECONCILER_BATCH = 16
RECONCILER_AT_ONCE = 2
# A worker that handles this many rows in a second is in a burst, and starts two runs a second.
BURST_ROWS = 100
# But it gives way no longer than this, however long the backlog lasts.
LONGEST_YIELD_SECONDS = 600
_IN_LANES = (Queue.INBOX, Queue.DIGESTS, Queue.EMAIL)


class Runs:
    def __init__(self, client: Client, database: Database, settings: Settings) -> None:
        self.client = client
        self._database = database
        self._settings = settings
        self._down_until = self._busy_since = self._busy_until = 0.0
        # The rows of about the last second: each counts for less as it ages.
        self._rows = self._counted_at = 0.0
        # By lane, the time until which its starts are spent.
        self._spent_until: dict[str, float] = {}

    def task_queue(self, queue: str) -> str:
        return f"{self._settings.task_queue_prefix}-{queue}"

    def url_of(self, workflow_id: str) -> str:
        ui, namespace = self._settings.temporal_ui_url, self.client.namespace
        return f"{ui}/namespaces/{namespace}/workflows/{quote(workflow_id, safe='')}"

    async def try_start(self, written: list[Wakeup]) -> None:
        """Never fails: what is not started now stays in the table, for the reconciler."""
        if written and time.monotonic() >= self._down_until:
            with suppress(psycopg.OperationalError):
                await self._start_all([w for w in written if self._may_start(w.run)], writer=True)

    def _may_start(self, run: Run) -> bool:
        if run.lane is None:
            return True
        now = time.monotonic()
        ahead = max(self._spent_until.get(run.lane, now) - now, 0) + 1 / EVENTS_A_SECOND
        self._spent_until[run.lane] = now + min(ahead, SLACK_SECONDS + 1 / EVENTS_A_SECOND)
        return ahead <= SLACK_SECONDS

    def note_work(self, rows: int) -> None:
        """Steps say how many events or deliveries they have just handled."""
        now = time.monotonic()
        self._rows = self._rows * math.exp(self._counted_at - now) + rows
        self._counted_at = now
        if self._rows >= BURST_ROWS:
            if now > self._busy_until:
                self._busy_since = now
            self._busy_until = now + 1

    @property
    def in_burst(self) -> bool:
        return time.monotonic() < self._busy_until

    async def reconcile_forever(self) -> None:
        """Starts whatever is committed and not yet started. Any number of these may run."""
        await asyncio.gather(self._reconcile(list(_IN_LANES)), self._reconcile(_others()))

    async def _reconcile(self, queues: list[Queue]) -> None:
        while True:
            now, started = time.monotonic(), 0
            is_busy = now < min(self._busy_until, self._busy_since + LONGEST_YIELD_SECONDS)
            yields = is_busy and queues[0] in _IN_LANES
            try:
                async with self._database.connect() as db:
                    due = await wakeups.take_due(db, queues, 1 if yields else RECONCILER_BATCH)
                started = await self._start_all(due, writer=False)
            except psycopg.Error as error:
                log.warning("the reconciler cannot use the database", cause=type(error).__name__)
            if yields or not started:
                await asyncio.sleep(0.5 if yields else 0.25)

    async def register_search_attributes(self) -> None:
        service, namespace = self.client.operator_service, self.client.namespace
        known = await service.list_search_attributes(
            ListSearchAttributesRequest(namespace=namespace)
        )
        missing = {
            name: IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD
            for name in SEARCH_ATTRIBUTES
            if name not in known.custom_attributes
        }
        if missing:
            await service.add_search_attributes(
                AddSearchAttributesRequest(namespace=namespace, search_attributes=missing)
            )

    async def _start_all(self, written: list[Wakeup], *, writer: bool) -> int:
        runs = {wakeup.run.workflow_id: wakeup.run for wakeup in written}
        waiting, started = iter(runs.values()), set[str]()

        async def start_in_turn() -> None:
            for run in waiting:
                if not await self._start(run, writer):
                    return
                started.add(run.workflow_id)

        # Those that can wait go one by one: faster, they would start sooner than they can close,
        # and every new event would meet their backlog inside Temporal.
        can_wait = all(run.rank == Rank.LAST for run in runs.values())
        at_once = len(runs) if writer else 1 if can_wait else RECONCILER_AT_ONCE
        await asyncio.gather(*(start_in_turn() for _ in range(at_once)))
        if done := [wakeup.id for wakeup in written if wakeup.run.workflow_id in started]:
            async with self._database.connect() as db:
                await wakeups.forget(db, done)
        return len(done)

    async def _start(self, run: Run, writer: bool) -> bool:
        # What a request starts must not queue behind the reconciler's thousands.
        priority = Priority(1 if run.rank == Rank.URGENT else 3 if writer else 5)
        try:
            async with asyncio.timeout(WRITER_TIMEOUT if writer else RECONCILER_TIMEOUT):
                try:
                    await self._signal_with_start(run, priority, run.attributes)
                except RPCError as error:
                    if error.status != RPCStatusCode.INVALID_ARGUMENT:
                        raise
                    # The namespace lacks our search attributes. A message matters more than they.
                    await self._signal_with_start(run, priority, {})
        except (RPCError, RuntimeError, TimeoutError) as error:  # RuntimeError: no connection yet.
            if time.monotonic() >= self._down_until:
                log.warning("Temporal did not start a workflow", cause=type(error).__name__)
            self._down_until = time.monotonic() + 2
            return False
        return True

    async def _signal_with_start(
        self, run: Run, priority: Priority, attributes: dict[str, str]
    ) -> None:
        # A closed run's id may run again: the rows say whether anything is left to do.
        await self.client.start_workflow(
            run.workflow,
            Row(run.argument),
            id=run.workflow_id,
            task_queue=self.task_queue(run.queue),
            start_signal=WAKE_SIGNAL,
            priority=priority,
            static_summary=run.summary,
            search_attributes=TypedSearchAttributes(
                [
                    SearchAttributePair(SearchAttributeKey.for_keyword(name), value)
                    for name, value in attributes.items()
                ]
            ),
        )


def _others() -> list[Queue]:
    return [queue for queue in Queue if queue not in _IN_LANES]
