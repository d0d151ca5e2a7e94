"""Builds and runs the Temporal workers. `python worker.py` is the same as `tocsin worker`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version
from typing import Any

import psycopg
import structlog
from temporalio import activity
from temporalio.service import RPCError, RPCStatusCode
from temporalio.worker import UnsandboxedWorkflowRunner, Worker, WorkflowRunner

from activities.access_share import AccessShare
from activities.access_watch import AccessWatch
from activities.delivery.amending import amend_messages
from activities.delivery.held import resume
from activities.delivery.sending import send
from activities.fleet.rounds import tend_scripts
from activities.fleet.sync import schedule_sync, sync_fleet
from activities.looks import look_at_delivery, look_at_digest, look_at_event
from activities.retention import remove_expired, schedule_retention
from activities.routing.lane import route
from activities.services import Services
from activities.steps import Step, as_activity
from activities.toasts.steps import TOAST_STEPS
from activities.webhooks import post_webhooks
from rules.runs import Queue
from workflows.amendments import AmendmentsWorkflow
from workflows.delivery import DeliveryWorkflow
from workflows.digest import DigestWorkflow
from workflows.fleet import FleetSyncWorkflow, FleetWorkflow
from workflows.from_0_1 import RETIRED_STEPS
from workflows.notification import NotificationWorkflow
from workflows.provider import ProviderWorkflow
from workflows.retention import RetentionWorkflow
from workflows.toast import ToastWorkflow
from workflows.webhooks import WebhooksWorkflow

log = structlog.get_logger()

# Longer than one send, and shorter than the 45 s that the compose file gives a worker to stop.
SHUTDOWN_GRACE = timedelta(seconds=35)
# By default it is a hash of every loaded module, which takes seconds.
BUILD_ID = version("tocsin")
IDLE_LOOK_SECONDS = 5

Preparation = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class QueueWork:
    """What runs on one task queue."""

    workflows: Sequence[type]
    steps: Sequence[Step[Any, Any]]
    steps_at_once: int
    workflow_tasks_at_once: int = 100


SENDING = QueueWork([], [send], 64)
QUEUES: dict[str, QueueWork] = {
    Queue.INBOX: QueueWork([NotificationWorkflow], [look_at_event, route], 16),
    Queue.EMAIL: QueueWork([DeliveryWorkflow], [look_at_delivery, send], SENDING.steps_at_once),
    Queue.BULK: QueueWork(
        [ProviderWorkflow, AmendmentsWorkflow, RetentionWorkflow, FleetWorkflow, FleetSyncWorkflow],
        [resume, amend_messages, remove_expired, tend_scripts, sync_fleet],
        16,
    ),
    # At 08:00 these wait in their look while the digests go, and so few leave the processor free.
    Queue.DIGESTS: QueueWork([DigestWorkflow], [look_at_digest], 16, workflow_tasks_at_once=16),
    Queue.TOASTS: QueueWork([ToastWorkflow], TOAST_STEPS, 32),
    # Each receiver takes one place at most, and a slow one keeps it for seconds.
    Queue.WEBHOOKS: QueueWork([WebhooksWorkflow], [post_webhooks], 128),
}


def workflow_runner() -> WorkflowRunner:
    # The sandbox costs more than most runs do. The workflows are a few lines of waits and steps,
    # and the tests replay stored histories of each.
    return UnsandboxedWorkflowRunner()


def _retired_steps() -> list[Callable[..., Any]]:
    def stand_in(name: str) -> Callable[..., Any]:
        async def answer(_: Any, now: datetime) -> Any:
            return RETIRED_STEPS[name](now)

        return activity.defn(name=name)(answer)

    return [stand_in(name) for name in RETIRED_STEPS]


@asynccontextmanager
async def working(
    services: Services, *, retention: bool = True, **options: Any
) -> AsyncIterator[asyncio.Future[Any]]:
    """Runs a worker on each queue, and the reconciler. The future ends if one of them fails.

    With `retention` it sets up the Schedules. Leaving finishes the sends that are in flight.
    """
    runs = services.runs
    tasks: list[Preparation] = [runs.register_search_attributes]
    if retention:
        tasks.append(lambda: schedule_retention(runs))
        tasks.append(lambda: schedule_sync(runs, services.settings))
    pending = [task for task in tasks if not await is_settled(task())]
    watch = AccessWatch(services.database)
    # Each channel that is set up has a queue of its own name.
    queues = dict.fromkeys(services.lanes, SENDING) | QUEUES
    shares = {queue: AccessShare(work.steps_at_once, watch) for queue, work in queues.items()}
    workers: list[Worker] = []

    def poll(queue: str) -> Awaitable[None]:
        work = queues[queue]
        worker = Worker(
            runs.client,
            task_queue=runs.task_queue(queue),
            workflows=work.workflows,
            activities=[
                *(as_activity(step, services, shares[queue]) for step in work.steps),
                *_retired_steps(),
            ],
            workflow_runner=workflow_runner(),
            build_id=BUILD_ID,
            max_concurrent_activities=work.steps_at_once,
            max_concurrent_workflow_tasks=work.workflow_tasks_at_once,
            max_cached_workflows=500,
            max_heartbeat_throttle_interval=timedelta(seconds=3),
            graceful_shutdown_timeout=SHUTDOWN_GRACE,
            **options,
        )
        workers.append(worker)
        return worker.run()

    async def poll_once_used(channel: str) -> None:
        await asyncio.wait([uses[channel]])
        if not is_leaving:
            await poll(channel)

    is_leaving = False
    uses = {
        name: asyncio.create_task(_first_use(services, name)) for name in services.channels.idle
    }
    polls = [poll_once_used(queue) if queue in uses else poll(queue) for queue in queues]
    reconciler = asyncio.create_task(runs.reconcile_forever())
    preparing = asyncio.create_task(_keep_trying(pending))
    watching = asyncio.create_task(watch.write_forever())
    running = asyncio.gather(reconciler, watching, *polls)
    try:
        yield running
    finally:
        is_leaving = True
        for use in uses.values():
            use.cancel()
        await asyncio.gather(*(worker.shutdown() for worker in workers))
        await asyncio.gather(*(share.aclose() for share in shares.values()))
        reconciler.cancel()
        watching.cancel()
        preparing.cancel()
        await asyncio.gather(running, return_exceptions=True)


async def _first_use(services: Services, channel: str) -> None:
    """A channel that nobody asked for costs no poller until this worker, or another, uses it."""
    wanted = services.lanes[channel].wanted
    while channel in services.channels.idle:
        with suppress(TimeoutError):
            await asyncio.wait_for(wanted.wait(), IDLE_LOOK_SECONDS)
            return
        with suppress(psycopg.Error):
            async with services.database.connect() as db:
                await services.channels.notice_use(db)


async def is_settled(task: Awaitable[None]) -> bool:
    """False if it is worth trying again, as while a new namespace reaches Temporal's services."""
    try:
        await task
    except RPCError as error:
        log.warning("Temporal refused to be set up: see `tocsin doctor`", cause=error.message)
        return error.status in (RPCStatusCode.PERMISSION_DENIED, RPCStatusCode.UNIMPLEMENTED)
    return True


async def _keep_trying(pending: Sequence[Preparation]) -> None:
    seconds = 1
    while pending:
        await asyncio.sleep(seconds)
        pending = [task for task in pending if not await is_settled(task())]
        seconds = min(seconds * 2, 60)


if __name__ == "__main__":
    import os
    import sys

    os.execv(sys.executable, [sys.executable, "-P", "-m", "tocsin", "worker"])
