import asyncio
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from temporalio import activity, workflow
from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from tests.support.clock import now_of, skip, skip_to

TICK = timedelta(seconds=216)
TICKS_IN_A_RUN = 80


@workflow.defn
class Ticker:
    @workflow.run
    async def run(self, ticks: int) -> None:
        for _ in range(min(ticks, TICKS_IN_A_RUN)):
            await workflow.sleep(TICK)
            await workflow.execute_activity("tick", start_to_close_timeout=timedelta(seconds=30))
        if ticks > TICKS_IN_A_RUN:
            workflow.continue_as_new(ticks - TICKS_IN_A_RUN)

    @workflow.signal
    def wake(self) -> None: ...


class Ticking:
    def __init__(self, client):
        self.client = client
        self.id = uuid4().hex
        self.ticks = 0

    @activity.defn
    async def tick(self) -> None:
        self.ticks += 1

    async def start(self, ticks):
        return await self.client.start_workflow(
            Ticker.run, ticks, id=self.id, task_queue=self.id, start_signal="wake"
        )


@pytest.fixture
async def ticking(temporal):
    ticking = Ticking(await Client.connect(temporal.address))
    async with Worker(
        ticking.client,
        task_queue=ticking.id,
        workflows=[Ticker],
        activities=[ticking.tick],
        workflow_runner=UnsandboxedWorkflowRunner(),
    ):
        yield ticking


async def test_twelve_hours_pass_through_every_timer_and_continue_as_new(ticking):
    await ticking.start(1000)
    target = datetime.now(UTC) + timedelta(hours=12) + TICK * 0.9

    await skip_to(ticking.client, ticking.id, target)

    assert ticking.ticks == 200
    assert target <= await now_of(ticking.client, ticking.id) < target + TICK


async def test_skipping_waits_for_the_start_and_returns_when_the_workflow_ends(ticking):
    skipping = asyncio.create_task(skip(ticking.client, ticking.id, timedelta(days=7)))
    await asyncio.sleep(0.1)
    handle = await ticking.start(2)

    await skipping
    await skip(ticking.client, ticking.id, timedelta(days=1))

    assert ticking.ticks == 2
    assert (await handle.describe()).status == WorkflowExecutionStatus.COMPLETED
