"""One toast: enqueued for its laptop, displayed there, and perhaps pressed."""

from uuid import UUID

from temporalio import workflow

from activities.toasts.standing import ToastStanding
from activities.toasts.steps import NOTES, check_toast, consult_kind, enqueue_toast
from rules.steps import Result, Row
from rules.toast_story import News
from workflows.base import Wakeable, quick_step, step
from workflows.from_0_1 import OldRun


@workflow.defn(name="Toast")
class ToastWorkflow(Wakeable):
    def __init__(self) -> None:
        super().__init__()
        self._told: set[News] = set()

    @workflow.run
    async def run(self, row: Row | UUID) -> Result | None:
        if isinstance(row, UUID):
            await OldRun(self, row).toast()
            return None
        while True:
            self.begin_round(row)
            toast = await quick_step(check_toast, row, "Check")
            await self._tell_news(toast)

            # The enqueue consults the kind too, so a toast that is due is spared this step.
            if (toast.kind_is_owed or toast.needs_recheck) and not toast.is_due:
                purpose = "Tell its kind" if toast.kind_is_owed else "Recheck that it is wanted"
                toast = await step(consult_kind, row, purpose)
                await self._tell_news(toast)

            if toast.is_due:
                purpose = f"Recheck, and enqueue attempt {toast.attempts + 1}"
                toast = await step(enqueue_toast, row, purpose)
                await self._tell_news(toast)

            if waiting := toast.waiting:
                # A wait with no timer leaves nothing in the history.
                workflow.set_current_details(f"Waiting for {waiting.what}")
                await self.sleep(waiting.until, f"Wait for {waiting.what}")
                workflow.set_current_details("")
            if (waiting is None or waiting.last) and not self.woken:
                return Result(toast.summary)

    async def _tell_news(self, toast: ToastStanding) -> None:
        """A step for each display, press, failed attempt, hold, deferral and expiry."""
        for news in toast.news:
            if news not in self._told:
                self._told.add(news)
                await quick_step(NOTES[news.happened], news, news.summary)
