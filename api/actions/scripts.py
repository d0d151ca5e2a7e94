"""An agent fetches a toast's script, and reports how it ended."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from activities.services import Services
from activities.toasts.change import changing
from activities.toasts.handover import rechecked
from channels.wrapper import page_url
from models.laptops import enrolment, executions
from models.tables.hosts import Host
from models.tables.toasts import ScriptExecution
from rules.errors import NotFound
from rules.toasts import URL_UNRESOLVED, WRONG_MACHINE, failure_of, kept_output


@dataclass(frozen=True, slots=True)
class Fetched:
    execution: ScriptExecution
    # None if the script has ended, and so is not to be run.
    url: str | None


async def fetch(services: Services, host: Host, execution_id: UUID, now: datetime) -> Fetched:
    """The host may have been away for weeks, so the toast is rechecked first."""
    await _own(services, host, execution_id)
    async with rechecked(services, execution_id, now) as change:
        if change and (execution := change.execution):
            if host.token and host.token_expires_at and host.token_expires_at > now:
                if execution.fetched_at is None:
                    await change.mark_fetched(execution)
                url = page_url(services.settings.public_url, host.token, change.row.uuid)
                return Fetched(execution, url)
            await change.record(URL_UNRESOLVED, failure_of(URL_UNRESOLVED))
    return Fetched(await _own(services, host, execution_id), None)


async def report(
    services: Services,
    host: Host,
    execution_id: UUID,
    exit_code: int,
    output: str,
    runtime: int,
    now: datetime,
) -> None:
    """Only the first result counts."""
    execution = await _own(services, host, execution_id)
    output = kept_output(output, (host.token, host.previous_token))
    async with changing(services, host.id, execution.toast_uuid, now) as change:
        if change.execution and change.execution.id == execution_id:
            await change.record(exit_code, failure_of(exit_code), output, runtime)
            if exit_code == WRONG_MACHINE:
                await enrolment.revoke_copied_key(change.db, host.id)


async def _own(services: Services, host: Host, execution_id: UUID) -> ScriptExecution:
    async with services.database.connect() as db:
        execution = await executions.find(db, execution_id)
    if execution is None or execution.host_id != host.id:
        raise NotFound("this host has no such execution")
    return execution
