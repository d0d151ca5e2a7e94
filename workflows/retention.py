"""One pass over every table that grows, a few seconds at a time."""

from temporalio import workflow

from activities.retention import Place, remove_expired
from rules.steps import Result
from workflows.base import history_is_long, step


@workflow.defn(name="Retention")
class RetentionWorkflow:
    @workflow.run
    async def run(self, place: Place) -> Result:
        while reached := await step(remove_expired, place, f"Sweep `{place.table}` and onwards"):
            if reached.done:
                counts = ", ".join(f"{rows} from {name}" for name, rows in reached.removed.items())
                return Result(f"removed {counts or 'nothing'}")
            place = reached
            if history_is_long():
                workflow.continue_as_new(place)
        # The last step of a run from 0.1.0 answered None, and counted nothing.
        return Result("swept every table")
