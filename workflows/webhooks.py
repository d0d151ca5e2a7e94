"""All the webhooks for one receiver, so that a slow one holds up only its own."""

from uuid import UUID

from temporalio import workflow

from activities.webhooks import post_webhooks
from rules.steps import Result, Row
from rules.webhooks import WebhookTally
from workflows.base import Wakeable, step
from workflows.from_0_1 import OldRun


@workflow.defn(name="Webhooks")
class WebhooksWorkflow(Wakeable):
    @workflow.run
    async def run(self, receiver: Row | UUID) -> Result | None:
        if isinstance(receiver, UUID):
            await OldRun(self, receiver).repeat("send_webhooks")
            return None
        tally = WebhookTally()
        while True:
            self.begin_round(receiver)
            posted = await step(post_webhooks, receiver, "Post the webhooks that are due")
            tally += posted.tally
            if posted.next_at:
                await self.sleep(posted.next_at, posted.tally.why_wait())
            elif not self.woken:
                return Result(tally.summary())
