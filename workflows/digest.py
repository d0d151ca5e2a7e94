"""One user's digest for one period."""

from uuid import UUID

from temporalio import workflow

from activities.looks import look_at_digest
from rules.steps import Result, Row
from workflows.from_0_1 import OldRun
from workflows.rounds import Rounds


@workflow.defn(name="Digest")
class DigestWorkflow(Rounds):
    @workflow.run
    async def run(self, digest: Row | UUID) -> Result | None:
        if isinstance(digest, UUID):
            await OldRun(self, digest).digest()
            return None
        return await self.see_through(digest, look_at_digest, "Claim the digest if it is due")
