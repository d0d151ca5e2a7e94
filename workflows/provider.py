"""All that waits for a channel's provider: probe until it answers, then resume by degrees."""

from datetime import timedelta
from uuid import UUID

from temporalio import workflow

from activities.delivery.held import Resuming, resume
from rules.steps import Result, Row
from workflows.base import Wakeable, step, wait
from workflows.from_0_1 import OldRun

FIRST_RATE = 5
# The step holds the rate to the installation's setting, which is far lower.
UNLIMITED = 1_000_000


@workflow.defn(name="Provider")
class ProviderWorkflow(Wakeable):
    @workflow.run
    async def run(self, provider: Row | UUID) -> Result | None:
        if isinstance(provider, UUID):
            await OldRun(self, provider).repeat("send_held")
            return None
        resuming = Resuming(workflow.info().workflow_id.removeprefix("provider:"), FIRST_RATE)
        while True:
            self.begin_round(provider)
            next_second = workflow.now() + timedelta(seconds=1)
            held = await step(resume, resuming, "Probe the provider, or send what was held")
            resuming.most = min(resuming.most * 2, UNLIMITED) if held.backlog else FIRST_RATE
            if held.backlog:
                await wait(next_second, lambda: False, "Keep to a safe rate")
            elif held.next_at:
                await self.sleep(held.next_at, "Wait to try the provider again")
            elif not self.woken:
                return Result(f"nothing waits for the {resuming.channel} provider")
