"""One event: its route, step by step, and the first attempt at each of its messages."""

from uuid import UUID

from temporalio import workflow

from activities.looks import look_at_event
from rules.steps import Result, Row
from workflows.from_0_1 import OldRun
from workflows.rounds import Rounds


@workflow.defn(name="Notification")
class NotificationWorkflow(Rounds):
    @workflow.run
    async def run(self, event: Row | UUID) -> Result | None:
        if isinstance(event, UUID):
            await OldRun(self, event).notification()
            return None
        return await self.see_through(
            event, look_at_event, "Route what is due, and see what is left"
        )
