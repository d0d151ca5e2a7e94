"""One message whose attempt failed, or that an operator asked for."""

from uuid import UUID

from temporalio import workflow

from activities.looks import look_at_delivery
from rules.steps import Result, Row
from workflows.from_0_1 import OldRun
from workflows.rounds import Rounds


@workflow.defn(name="Delivery")
class DeliveryWorkflow(Rounds):
    @workflow.run
    async def run(self, delivery: Row | UUID) -> Result | None:
        if isinstance(delivery, UUID):
            await OldRun(self, delivery).repeat("send_few")
            return None
        return await self.see_through(delivery, look_at_delivery, "See if an attempt is due")
