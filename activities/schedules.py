"""Has Temporal start a workflow at intervals."""

from contextlib import suppress
from datetime import timedelta

from temporalio.client import (
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    ScheduleSpec,
)

from activities.runs import Runs
from rules.runs import Queue


async def ensure_schedule(
    runs: Runs,
    id_: str,
    workflow: str,
    argument: object,
    *,
    every: timedelta,
    summary: str,
    at_once: bool = False,
) -> None:
    """Leaves one that exists as it is, so that an operator's pause holds."""
    action = ScheduleActionStartWorkflow(
        workflow, argument, id=id_, task_queue=runs.task_queue(Queue.BULK), static_summary=summary
    )
    # By default a run is skipped while the one before it is still going.
    schedule = Schedule(action, ScheduleSpec(intervals=[ScheduleIntervalSpec(every)]))
    with suppress(ScheduleAlreadyRunningError):
        await runs.client.create_schedule(id_, schedule, trigger_immediately=at_once)
