"""The recheck as a script leaves for its host, which may be weeks after the dispatch."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from uuid import UUID

from activities.services import Services
from activities.toasts.asking import ToastCase
from activities.toasts.change import Change, changing
from kinds.base import Drop
from models.laptops import executions
from rules.hosts import why_no_toasts
from rules.toasts import CANCELLED, failure_of


@asynccontextmanager
async def rechecked(
    services: Services, execution_id: UUID, now: datetime
) -> AsyncIterator[Change | None]:
    """Its toast, under the host's lock. None if the script has ended, or the recheck ends it."""
    while True:
        async with services.database.connect() as db:
            execution = await executions.find(db, execution_id)
        if execution is None or execution.finished_at:
            yield None
            return
        case = await ToastCase.load(services, execution.toast_uuid, now)
        toast, verdict = (None, None) if execution.fetched_at else await case.recheck(due=True)
        async with changing(services, execution.host_id, case.row.uuid, now) as change:
            current = change.execution
            has_changed = change.row.revision != case.row.revision
            if has_changed or current is None or current.id != execution_id:
                continue
            if reason := why_no_toasts(change.host):
                # Also a script that was fetched before, which no recheck would stop.
                await change.obey(Drop(reason))
                if change.execution:
                    await change.record(CANCELLED, failure_of(CANCELLED))
                continue
            if toast and current.fetched_at is None:
                await change.grant(toast)
                if not await change.obey(verdict):
                    continue
            yield change
            return
