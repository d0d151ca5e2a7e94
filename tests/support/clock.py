"""Moves one workflow's clock forward on the real Temporal server.

Each workflow has its own clock, which skips only while the workflow has nothing to do but wait.
"""

import asyncio
from datetime import timedelta

from temporalio.service import RPCError, RPCStatusCode
from temporalio.testing import FastForwardInterruptedError, TimeSkipper, TimeSkippingConfig

START_SECONDS = 20
SKIP_SECONDS = 90
ENDED = object()

# A child would otherwise go on skipping by itself, through all its timers.
ONLY_THIS_WORKFLOW = TimeSkippingConfig(disable_propagation=True)


async def now_of(client, workflow_id):
    return await TimeSkipper(client).get_current_time(await _started(client, workflow_id))


async def skip(client, workflow_id, by):
    """Return once the workflow's clock has moved `by`, or the workflow has ended.

    Work that falls due at the very end may still be running.
    """
    handle = await _started(client, workflow_id)
    if by <= timedelta(0):
        return None
    try:
        async with asyncio.timeout(SKIP_SECONDS):
            await TimeSkipper(client, config=ONLY_THIS_WORKFLOW).fast_forward(handle, by)
    except FastForwardInterruptedError:
        return ENDED
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:  # It had ended already.
            raise
    except TimeoutError:
        raise TimeoutError(f"{workflow_id} stayed busy, so its clock could not skip") from None


async def skip_to(client, workflow_id, when):
    """The server now and then takes a run that continues as new for one that has ended."""
    handle = await _started(client, workflow_id)
    chain = (await handle.describe()).raw_info.first_run_id
    while await skip(client, workflow_id, when - await now_of(client, workflow_id)) is ENDED:
        run = await handle.describe()
        if run.close_time or run.raw_info.first_run_id != chain:
            return


async def _started(client, workflow_id):
    handle = client.get_workflow_handle(workflow_id)
    deadline = asyncio.get_running_loop().time() + START_SECONDS
    while True:
        try:
            await handle.describe()
            return handle
        except RPCError as error:
            late = asyncio.get_running_loop().time() > deadline
            if late or error.status != RPCStatusCode.NOT_FOUND:
                raise
        await asyncio.sleep(0.02)
