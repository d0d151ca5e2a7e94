"""Carries on the runs that 0.1.0 began, which have a bare id for their argument.

Temporal replays a run's history, so each function here issues the commands that 0.1.0 did. Where
the history ends, the run continues as new under today's code, which needs only the rows.
"""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from temporalio import workflow

from rules.steps import Row
from workflows.base import STUCK_AFTER, Wakeable, history_is_long, wait

# For a step that was scheduled before the upgrade: an answer that leads straight to another step.
RETIRED_STEPS: dict[str, Callable[[datetime], Any]] = {
    "fan_out": lambda now: {"next_at": now, "has_email": False},
    "send_few": lambda now: {"next_at": now, "backlog": False},
    "send_batch": lambda _: False,
    "send_held": lambda now: {"next_at": now, "backlog": False},
    "plan_digest": lambda now: now,
    "send_digest": lambda _: False,
    "advance_toast": lambda now: {"what": "the upgrade", "until": now, "last": False},
    "send_webhooks": lambda now: {"next_at": now},
}


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None


class OldRun:
    def __init__(self, run: Wakeable, row_id: UUID) -> None:
        self._run, self._id = run, row_id
        self._steps = 0
        self._has_email = self._routing = False

    async def _step(self, name: str) -> Any:
        self._steps += 1
        # A name for each step, since Temporal keeps its first answer for a name.
        if workflow.patched(f"carried-on-at-step-{self._steps}"):
            workflow.continue_as_new(Row(self._id))
        return await workflow.execute_activity(name, start_to_close_timeout=STUCK_AFTER)

    async def notification(self) -> None:
        while True:
            self._run.begin_round(Row(self._id))
            self._routing = True
            await asyncio.gather(self._route(), self._email())
            if not self._run.woken and not history_is_long():
                return

    async def _route(self) -> None:
        while not history_is_long():
            wakes = self._run.wakes
            progress = await self._step("fan_out")
            self._has_email |= progress["has_email"]
            if progress["next_at"] is None:
                break
            await self._wait(progress["next_at"], wakes)
        self._routing = False

    async def _email(self) -> None:
        await workflow.wait_condition(lambda: self._has_email or not self._routing)
        while self._has_email and not history_is_long():
            self._has_email, wakes = False, self._run.wakes
            left = await self._step("send_few")
            if more := left["backlog"]:
                while more and not history_is_long():
                    more = any(await asyncio.gather(*(self._step("send_batch") for _ in range(4))))
            elif left["next_at"]:
                await self._wait(left["next_at"], wakes, email=True)
            else:
                await workflow.wait_condition(lambda: self._has_email or not self._routing)
                continue
            self._has_email = True

    async def _wait(self, until: str, wakes: int, email: bool = False) -> None:
        def sooner() -> bool:
            return self._run.wakes != wakes or history_is_long() or (email and self._has_email)

        await wait(_time(until), sooner, "")

    async def digest(self) -> None:
        done = False
        while not done or self._run.woken:
            self._run.begin_round(Row(self._id))
            due_at = await self._step("plan_digest")
            if not (done := due_at is None):
                await self._run.sleep(_time(due_at), "")
                if not self._run.woken:
                    done = await self._step("send_digest")

    async def toast(self) -> None:
        while True:
            self._run.begin_round(Row(self._id))
            waiting = await self._step("advance_toast")
            if waiting["what"]:
                await self._run.sleep(_time(waiting["until"]), "")
            if (waiting["last"] or not waiting["what"]) and not self._run.woken:
                return

    async def repeat(self, step: str) -> None:
        """A Delivery, the Provider, or a receiver's Webhooks."""
        while True:
            self._run.begin_round(Row(self._id))
            next_second = workflow.now() + timedelta(seconds=1)
            left = await self._step(step)
            if step == "send_held" and left["backlog"]:
                await wait(next_second, lambda: False, "")
            elif left["next_at"]:
                await self._run.sleep(_time(left["next_at"]), "")
            elif not self._run.woken:
                return
