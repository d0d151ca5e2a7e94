"""The loop of every workflow that owes deliveries: look, start what is due, wait."""

import asyncio
from datetime import datetime

from temporalio import workflow

from activities.delivery.sending import send
from activities.routing.lane import route
from activities.steps import Step
from rules.runs import ROUTE
from rules.steps import Done, Due, Findings, Result, Row, Sending
from workflows.base import Wakeable, history_is_long, quick_step, step


class Rounds(Wakeable):
    """Each lane's step runs by itself, so a provider that hangs holds up nothing else."""

    def __init__(self) -> None:
        super().__init__()
        self._steps: dict[str, asyncio.Task[Done]] = {}
        # Lanes in which nothing more can be done before these times.
        self._rests: dict[str, datetime] = {}
        self._timers: dict[datetime, asyncio.Task[None]] = {}

    async def see_through(self, row: Row, look: Step[Row, Findings], summary: str) -> Result:
        left: list[Due] = []
        while True:
            if self.woken:
                self._rests.clear()
            self.note_wakes()
            standing = await quick_step(look, row, summary)
            later = self._start_what_is_due(row, [*standing.due, *left])
            self._set_timers(later)
            if not (later or self._steps or self.woken):
                return Result(standing.summary)
            await workflow.wait_condition(self._has_news)
            left = self._collect_steps()
            # The rows hold all other state.
            if history_is_long() and not (self._steps or left or self._is_resting()):
                workflow.continue_as_new(row)

    def _start_what_is_due(self, row: Row, due: list[Due]) -> list[tuple[datetime, str]]:
        """Returns when the others are due, and what they are."""
        later = []
        for each in due:
            rest = self._rests.get(each.lane)
            if rest and rest > workflow.now():
                each.at = max(each.at or rest, rest)
            if each.at:
                later.append((each.at, each))
            elif each.lane not in self._steps:
                self._steps[each.lane] = asyncio.create_task(_take(row, each))
        return [(at, each.what) for at, each in later if each.lane not in self._steps]

    def _set_timers(self, later: list[tuple[datetime, str]]) -> None:
        """A timer runs on through other news, so that one wait is one timer."""
        times = {at for at, _ in later}
        for at, timer in list(self._timers.items()):
            if timer.done() or at not in times:
                self._timers.pop(at).cancel()
        until, what = min(later, default=(None, ""))
        if until and until not in self._timers:
            self._timers[until] = asyncio.create_task(_sleep(until, what))

    def _has_news(self) -> bool:
        tasks = (*self._steps.values(), *self._timers.values())
        return self.woken or any(task.done() for task in tasks)

    def _collect_steps(self) -> list[Due]:
        """Returns the work of other workflows that they have left, which may not have started."""
        left = []
        for lane in [lane for lane, task in self._steps.items() if task.done()]:
            done = self._steps.pop(lane).result()
            left += done.left
            if done.rest_until:
                self._rests[lane] = done.rest_until
        return left

    def _is_resting(self) -> bool:
        return any(until > workflow.now() for until in self._rests.values())


async def _take(row: Row, due: Due) -> Done:
    if due.lane == ROUTE:
        return await step(route, row, "Route pages of recipients")
    sending = Sending(row.id, due.lane, due.rank, due.share)
    return await step(send, sending, f"Recheck and send: {due.lane}", due.queue)


async def _sleep(until: datetime, what: str) -> None:
    if until > workflow.now():
        await workflow.sleep(until - workflow.now(), summary=f"Wait for {what}")
