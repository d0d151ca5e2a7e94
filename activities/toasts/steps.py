"""The Toast workflow's steps. Only two call the kind, whose hooks may take seconds."""

from datetime import datetime
from typing import Any

from activities.services import Services
from activities.steps import Step
from activities.toasts.advance import advance_toast
from activities.toasts.change import changing
from activities.toasts.standing import ToastStanding, deleted, standing_of
from models.laptops import toasts
from rules.errors import NotFound
from rules.steps import Row
from rules.toast_story import Happened, News


async def check_toast(services: Services, toast: Row, now: datetime) -> ToastStanding:
    """Reads what the laptop has done, and holds its script to the time limit."""
    try:
        async with services.database.connect() as db:
            host_id = (await toasts.get(db, toast.id)).host_id
        async with changing(services, host_id, toast.id, now, by_workflow=True) as change:
            await change.keep_time_limit()
            return standing_of(change)
    except NotFound:
        return deleted()


async def consult_kind(services: Services, toast: Row, now: datetime) -> ToastStanding:
    """Tells the kind what happened, and asks it whether a toast that waits is still wanted."""
    return await advance_toast(services, toast.id, now)


async def enqueue_toast(services: Services, toast: Row, now: datetime) -> ToastStanding:
    """Gives the laptop a script, unless the kind's recheck or another toast stops it."""
    return await advance_toast(services, toast.id, now, enqueue=True)


def _note(happened: Happened) -> Step[News, None]:
    async def note(services: Services, news: News, now: datetime) -> None:
        """The row has it already. This gives it a line of its own in the run's history."""

    note.__name__ = happened.value
    return note


NOTES = {happened: _note(happened) for happened in Happened}
TOAST_STEPS: list[Step[Any, Any]] = [check_toast, consult_kind, enqueue_toast, *NOTES.values()]
