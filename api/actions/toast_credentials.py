"""The credential in the URL of a toast that goes through Fleet: its execution's id, signed.

Fleet shows a script's text to whoever may read results, so it opens one toast, and not for long.
"""

from datetime import datetime
from uuid import UUID

from activities.services import Services
from activities.toasts.handover import rechecked
from models.laptops import event_toasts, executions, toasts
from models.tables.toasts import ScriptExecution
from rules.errors import Unauthorized
from rules.fleet import CREDENTIAL_AFTERLIFE
from rules.rechecks import toast_forbidden
from rules.toasts import Status
from rules.tokens import Purpose

_DEAD = "this link opens no toast, or no longer does"


def signed_execution(app: Services, token: str) -> UUID | None:
    """None for a device token, or anything else that Tocsin did not sign for this."""
    try:
        return app.tokens.read(Purpose.TOAST, token)[0]
    except Unauthorized:
        return None


async def host_opened_by(app: Services, execution_id: UUID, uuid: str, now: datetime) -> int:
    async with app.database.connect() as db:
        execution = await executions.find(db, execution_id)
    if execution is None or str(execution.toast_uuid) != uuid or not _is_live(execution, now):
        raise Unauthorized(_DEAD)
    return execution.host_id


def _is_live(execution: ScriptExecution, now: datetime) -> bool:
    if execution.finished_at is None:
        return True
    may_be_open = execution.fetched_at is not None or execution.exit_code == 0
    return may_be_open and now < execution.finished_at + CREDENTIAL_AFTERLIFE


async def admit_window(app: Services, execution_id: UUID, uuid: UUID, now: datetime) -> None:
    """Fleet does not ask before it runs a script, so the load of the page stands for the fetch.

    The app shows nothing for a page that is refused.
    """
    async with rechecked(app, execution_id, now) as change:
        if change and change.execution and change.execution.fetched_at is None:
            await change.mark_fetched(change.execution)
    async with app.database.connect() as db:
        row = await toasts.get(db, uuid)
        person = await event_toasts.addressee(db, uuid)
    is_current = row.execution_id == execution_id
    is_wanted = row.status in (Status.DISPATCHED, Status.DISPLAYED)
    if not (is_current and is_wanted) or (person and toast_forbidden(person)):
        raise Unauthorized(_DEAD)
