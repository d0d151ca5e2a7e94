"""All that goes through a Fleet server. One run asks for every host, so Fleet's load is bounded."""

from temporalio import workflow

from activities.fleet.rounds import tend_scripts
from activities.fleet.sync import sync_fleet
from rules.steps import Result, Row
from workflows.base import Wakeable, step


@workflow.defn(name="Fleet")
class FleetWorkflow(Wakeable):
    @workflow.run
    async def run(self, fleet: Row) -> Result:
        while True:
            self.begin_round(fleet)
            wait = await step(tend_scripts, fleet, "Queue and cancel scripts, and read results")
            if wait.until:
                await self.sleep(wait.until, f"Wait for {wait.what}")
            elif not self.woken:
                return Result("no script waits for Fleet")


@workflow.defn(name="FleetSync")
class FleetSyncWorkflow:
    @workflow.run
    async def run(self, fleet: Row) -> Result:
        return await step(sync_fleet, fleet, "Read Fleet's hosts")
