"""All of a channel's sent messages that have to be changed or removed."""

from temporalio import workflow

from activities.delivery.amending import amend_messages
from rules.steps import Result, Row
from workflows.base import Wakeable, step, wait


@workflow.defn(name="Amendments")
class AmendmentsWorkflow(Wakeable):
    @workflow.run
    async def run(self, row: Row) -> Result:
        channel = workflow.info().workflow_id.removeprefix("amendments:")
        while True:
            self.begin_round(row)
            amended = await step(amend_messages, channel, "Change or remove messages")
            if amended.next_at and amended.rests:
                await wait(amended.next_at, lambda: False, "Wait for the provider")
            elif amended.next_at:
                await self.sleep(amended.next_at, "Wait for the next attempt")
            elif not self.woken:
                return Result(f"no {channel} message is left to change")
