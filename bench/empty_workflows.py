"""Workflows of one timer and one empty activity, all due at once. Prints when they were due.

usage: empty_workflows.py TEMPORAL_ADDRESS COUNT SECONDS_UNTIL_DUE
"""

import asyncio
import sys
import time
from datetime import timedelta

import uvloop
from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

RUNNING = "WorkflowType = 'Empty' AND ExecutionStatus = 'Running'"


@workflow.defn
class Empty:
    @workflow.run
    async def run(self, due: float) -> None:
        await workflow.sleep(max(due - workflow.time(), 0))
        await workflow.execute_activity("nothing", start_to_close_timeout=timedelta(minutes=10))


async def main(address: str, count: int, lead: float) -> None:
    client, due = await Client.connect(address), time.time() + lead
    ran: asyncio.Queue[None] = asyncio.Queue()
    numbers = iter(range(count))

    @activity.defn
    async def nothing() -> None:
        ran.put_nowait(None)

    async def start_some() -> None:
        for n in numbers:
            await client.start_workflow(Empty.run, due, id=f"empty-{n}", task_queue="empty")

    # With no sandbox, which would only slow the peer down.
    runner = UnsandboxedWorkflowRunner()
    async with Worker(
        client, task_queue="empty", workflows=[Empty], activities=[nothing], workflow_runner=runner
    ):
        await asyncio.gather(*(start_some() for _ in range(16)))
        if time.time() > due:
            sys.exit("the workflows were due before all had started")
        for _ in range(count):
            await ran.get()
        while (await client.count_workflows(RUNNING)).count:
            await asyncio.sleep(1)
    print(due)


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
