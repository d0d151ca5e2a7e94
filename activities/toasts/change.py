"""Every change that a toast can go through, made under its host's lock."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import structlog
from pydantic_core import to_jsonable_python

from activities.routing.hurrying import hurry_past_toast
from activities.services import Services
from activities.toasts.runners import ScriptRunner, runner_of
from kinds.base import Drop, Hold, Outcome, Toast
from models.db import Db
from models.events import answers, notifications, timeline
from models.hooks import webhooks
from models.laptops import event_toasts, executions, hosts, toasts
from models.laptops.toasts import Row
from models.runs.wakeups import wake
from models.tables.toasts import ScriptExecution
from rules.errors import Conflict
from rules.hosts import NO_TOASTS_REASONS
from rules.reasons import Reason
from rules.runs import toast_run
from rules.tenants import naming
from rules.toasts import (
    ALIVE,
    CANCELLED,
    NO_RESULT,
    RESULT_TIME_LIMIT,
    TIMED_OUT,
    UNDELIVERED,
    Failure,
    HostFacts,
    Status,
)
from rules.types import BuiltIn

log = structlog.get_logger()

# A kind that asks for a time in the past must not keep a step busy.
SOONEST = timedelta(seconds=1)


def is_cancelled(row: Row) -> bool:
    return row.status == Status.EXPIRED and row.last_reason == Reason.CANCELLED


@asynccontextmanager
async def changing(
    services: Services, host_id: int, uuid: UUID, now: datetime, *, by_workflow: bool = False
) -> AsyncIterator["Change"]:
    """Leaving saves the row, and wakes the workflows that have to know."""
    async with services.transaction() as db:
        host = await hosts.facts(db, host_id, lock=True)
        row = await toasts.get(db, uuid, lock=True)
        execution = await executions.unfinished(db, host_id, uuid)
        # The API and the workflow have a clock each, and a toast's time never runs backwards.
        change = Change(db, row, host, execution, max(now, row.updated_at))
        before = to_jsonable_python(row.model_dump())
        yield change
        if change.script_changed or to_jsonable_python(row.model_dump()) != before:
            row.updated_at, row.revision = change.now, row.revision + 1
            await toasts.save(db, row)
            await toasts.pass_turn(db, host_id)
            if change.host_is_unable:
                await hurry_past_toast(services, db, row, change.now)
            if not by_workflow:
                await wake(db, [toast_run(uuid, row.notification_id)])


@dataclass
class Change:
    db: Db
    row: Row
    host: HostFacts
    # This toast's unfinished script. After a re-dispatch or a press it can outlast its attempt.
    execution: ScriptExecution | None
    now: datetime
    script_changed: bool = False
    # The toast has just been dropped, because its host can show none.
    host_is_unable: bool = False

    @property
    def runner(self) -> ScriptRunner:
        return runner_of(self.host)

    @property
    def can_be_stopped(self) -> bool:
        """Whether it is undelivered, and the host has not fetched this attempt."""
        fetched = self.execution is not None and self.execution.fetched_at is not None
        on_its_way = fetched and self.row.status == Status.DISPATCHED
        return self.row.status in UNDELIVERED and not on_its_way

    async def dispatch(self) -> None:
        row = self.row
        self.execution = await executions.enqueue(self.db, row.host_id, row.uuid)
        await self.runner.queued(self.db, self.execution.id)
        if row.held or row.next_attempt_at is None:
            row.last_reason = None
        row.execution_id, row.attempt_count = self.execution.id, row.attempt_count + 1
        self._become(Status.DISPATCHED)
        if row.attempt_count == 1:
            await self._note("dispatched")

    async def defer(self) -> None:
        """It costs nothing while it waits: whatever frees the host wakes it."""
        if self.row.next_attempt_at is not None:
            repeated = Reason.DEFERRED in self.row.noted
            await self._wait(None, Reason.DEFERRED)
            self._owe_outcome(Outcome(False, None, Reason.DEFERRED, "", None), repeated)

    async def obey(self, verdict: Hold | Drop | None) -> bool:
        """Applies a recheck's answer and `expires_at`. True if the toast may still go out."""
        row = self.row
        if row.status not in UNDELIVERED:
            return False
        if isinstance(verdict, Drop):
            await self._expire(verdict.reason)
        elif row.expires_at and row.expires_at <= self.now:
            await self._expire(Reason.EXPIRED)
            self._owe_outcome(Outcome(False, None, Reason.EXPIRED, "", None), repeated=False)
        elif verdict:
            await self._cancel_unfetched()
            await self._wait(max(verdict.until, self.now + SOONEST), verdict.reason)
            row.held = True
        else:
            return True
        return False

    async def mark_fetched(self, execution: ScriptExecution) -> None:
        await executions.mark_fetched(self.db, execution.id)
        await self.runner.fetched(self.db, execution.id, self.now)
        self.script_changed = True

    async def keep_time_limit(self) -> None:
        """The time limit runs from the fetch: to be offline before that is no failure."""
        execution = self.execution
        if execution is None or execution.fetched_at is None or not self.runner.hears_results:
            return
        if execution.times_out_at is None:
            execution.times_out_at = self.now + RESULT_TIME_LIMIT
            await executions.set_time_limit(self.db, execution.id, execution.times_out_at)
        if execution.times_out_at <= self.now:
            await self.record(TIMED_OUT, NO_RESULT)

    async def record(
        self, exit_code: int, failure: Failure | None, output: str = "", runtime: int = 0
    ) -> None:
        """Ends the script with its result, and frees the host."""
        row, execution_id = self.row, await self._finish_script(exit_code, output, runtime)
        # A press can overtake the result. Any other attempt but the current one is history.
        overtaken = row.status == Status.ACTED and failure is None
        if execution_id != row.execution_id or not (row.status == Status.DISPATCHED or overtaken):
            return
        reason = failure.reason if failure else None
        repeated = failure is not None and exit_code == row.last_exit_code
        row.last_exit_code, row.last_reason = exit_code, reason
        self._owe_outcome(Outcome(not failure, exit_code, reason, output, execution_id), repeated)
        if failure is None:
            await self._displayed()
        elif failure.retry_in:
            wait = max(failure.retry_in, self.runner.least_retry_wait)
            await self._wait(self.now + wait, failure.reason)
        else:
            self._become(Status.FAILED)
            log.error("a toast failed", toast=str(row.uuid), host=row.host_id, reason=reason)
            await self._note("failed", reason)
            await self._emit("toast.failed", {"exit_code": exit_code, "reason": reason})

    async def press(self, action: str, *, final: bool) -> None:
        row = self.row
        if final:
            await self._finish()
            row.action = action
            if row.notification_id and row.user_id:
                event = await notifications.event(self.db, row.notification_id)
                answer = (event, row.user_id, action, BuiltIn.TOAST, self.now)
                if not await answers.act(self.db, *answer):
                    raise Conflict(answers.OVERRULED, "action")
            await self._emit("toast.acted", {"action": action})
        self.owe("on_action", action=action)

    async def cancel(self) -> None:
        """Its kind hears no more of it, so nothing that the kind had planned is done."""
        row = self.row
        if row.status == Status.ACTED:
            raise Conflict("it was answered, or its kind has finished it: it is too late to cancel")
        row.wake_at, row.calls = None, []
        if row.status != Status.FAILED and not is_cancelled(row):
            await self._cancel_unfetched()
            self._become(Status.EXPIRED)
            row.last_reason = Reason.CANCELLED
            await self._note("cancelled", Reason.CANCELLED)
            host = self.host.hostname or self.host.hardware_uuid
            await self._log([f"Cancelled the {row.kind} toast on {host}."], None)

    def reopen(self) -> None:
        """A toast that had ended begins afresh: no answer, and no deadline from its first life."""
        row = self.row
        if any(call["hook"] == "on_action" for call in row.calls):
            raise Conflict("the user's answer is still being handled: try again")
        row.action = row.acted_at = row.wake_at = None
        row.state, row.calls = {}, []
        if is_cancelled(row):
            row.last_reason = None
        if row.expires_at and row.expires_at <= self.now:
            row.expires_at = None

    async def redispatch(self, payload: dict[str, Any]) -> None:
        await self._cancel_unfetched()
        self.row.payload, self.row.displayed_at = payload, None
        self._become(Status.PENDING, self.now)

    async def grant(
        self, toast: Toast, execution_id: UUID | None = None, repeated: bool = False
    ) -> None:
        """Does what a hook asked for."""
        row, wishes = self.row, toast.wishes
        row.state = toast.state
        if wishes.wake_at:
            row.wake_at = max(wishes.wake_at, self.now + SOONEST)
        if wishes.finish:
            await self._finish()
        if wishes.show_again is not None and row.status in (*ALIVE, Status.EXPIRED):
            row.expires_at = None
            if row.status in UNDELIVERED:
                row.payload = wishes.show_again
            else:
                await self.redispatch(wishes.show_again)
        if not repeated:
            # One that waits for its turn has no script, and an earlier attempt's would mislead.
            is_deferred = row.status == Status.PENDING and row.next_attempt_at is None
            latest = None if is_deferred else row.execution_id
            await self._log(wishes.notes, execution_id or latest)
        for event_type, data, url in wishes.webhooks:
            await self._emit(event_type, data, url)

    def owe(self, hook: str, **details: Any) -> None:
        """Stores a call for the workflow to make. One that is waiting already is not added."""
        call = to_jsonable_python({"hook": hook, "at": self.now, "tries": 0, **details})
        if not any(_is_same(call, waiting) for waiting in self.row.calls):
            self.row.calls = [*self.row.calls, call]

    def _owe_outcome(self, outcome: Outcome, repeated: bool) -> None:
        self.owe("on_outcome", outcome=outcome, repeated=repeated)

    def _become(self, status: Status, next_attempt_at: datetime | None = None) -> None:
        self.row.status, self.row.next_attempt_at, self.row.held = status, next_attempt_at, False

    async def _displayed(self) -> None:
        row = self.row
        row.displayed_at = self.now
        if row.status != Status.ACTED:
            self._become(Status.DISPLAYED)
        if row.notification_id and row.user_id:
            await event_toasts.mark_seen(self.db, row.notification_id, row.user_id, self.now)
        await self._note("displayed")
        await self._emit("toast.displayed", {"execution_id": row.execution_id})

    async def _wait(self, until: datetime | None, reason: str) -> None:
        self._become(Status.PENDING, until)
        self.row.last_reason = reason
        if reason not in self.row.noted:
            self.row.noted = [*self.row.noted, reason]
            await self._note("waiting", reason)

    async def _expire(self, reason: str) -> None:
        await self._cancel_unfetched()
        self._become(Status.EXPIRED)
        self.row.last_reason = reason
        self.host_is_unable = reason in NO_TOASTS_REASONS
        await self._note("skipped", reason)

    async def _finish(self) -> None:
        await self._cancel_unfetched()
        self._become(Status.ACTED)
        self.row.acted_at = self.row.acted_at or self.now

    async def _cancel_unfetched(self) -> None:
        """A script that was fetched may be running, so it holds the host until its result."""
        if self.execution and self.execution.fetched_at is None:
            await self._finish_script(CANCELLED, "", 0)

    async def _finish_script(self, exit_code: int, output: str, runtime: int) -> UUID:
        assert self.execution
        execution_id, self.execution, self.script_changed = self.execution.id, None, True
        await executions.finish(self.db, execution_id, exit_code, output, runtime)
        await self.runner.ended(self.db, execution_id)
        return execution_id

    async def _log(self, notes: list[str], execution_id: UUID | None) -> None:
        entry = {
            "host_id": self.row.host_id,
            "created_at": self.now,
            "kind": self.row.kind,
            "notification_uuid": self.row.uuid,
            "execution_id": execution_id,
        }
        await hosts.add_activities(self.db, (entry | {"text": text} for text in notes))

    async def _note(self, event: str, reason: str | None = None) -> None:
        if event_id := self.row.notification_id:
            user, host = self.row.user_id, self.host.hostname
            entry = timeline.Entry(event_id, user, self.now, BuiltIn.TOAST, event, reason, host)
            await timeline.add(self.db, [entry])

    async def _emit(self, event_type: str, details: dict[str, Any], url: str | None = None) -> None:
        data = {
            "uuid": self.row.uuid,
            "kind": self.row.kind,
            "host_id": self.host.id,
            "hardware_uuid": self.host.hardware_uuid,
            "user": self.row.user_id or self.host.owner,
            "notification_id": self.row.notification_id,
        } | details
        data |= naming(await notifications.tenant_of(self.db, self.row.notification_id))
        await webhooks.emit(self.db, event_type, data, self.now)
        if url:
            await webhooks.send_to(self.db, url, event_type, data, self.now)


def _is_same(call: dict[str, Any], other: dict[str, Any]) -> bool:
    """Keeps a kind that is failing from being owed a call for each minute of a locked screen."""
    if call["hook"] != other["hook"]:
        return False
    if call["hook"] == "on_outcome":
        reason = call["outcome"]["reason"]
        return bool(reason and reason == other["outcome"]["reason"])
    return call.get("action") == other.get("action")
