"""One pass over every table that grows, a few seconds at a time."""

from temporalio import workflow

from activities.retention import Place, remove_expired
from workflows.base import history_is_long, step


@workflow.defn(name="Retention")
class RetentionWorkflow:
    @workflow.run
    async def run(self, place: Place) -> None:
        while following := await step(remove_expired, place, f"Sweep {place.table} and onwards"):
            place = following
            if history_is_long():
                workflow.continue_as_new(place)
