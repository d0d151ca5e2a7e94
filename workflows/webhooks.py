"""All the webhooks for one receiver, so that a slow one holds up only its own."""

from uuid import UUID

from temporalio import workflow

from activities.webhooks import send_webhooks
from workflows.base import Wakeable, step


@workflow.defn(name="Webhooks")
class WebhooksWorkflow(Wakeable):
    @workflow.run
    async def run(self, runner_id: UUID) -> None:
        while True:
            self.begin_round(runner_id)
            owed = await step(send_webhooks, runner_id, "Send the webhooks that are due")
            if owed.next_at:
                await self.sleep(owed.next_at, "Wait for the next attempt")
            elif not self.woken:
                return
