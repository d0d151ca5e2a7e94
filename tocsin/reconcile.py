"""Rebuilds what Temporal should hold from PostgreSQL."""

from collections import Counter

import psycopg
from temporalio.service import RPCError

from activities.fleet.sync import schedule_sync
from activities.retention import schedule_retention
from activities.runs import Runs
from config.settings import Settings
from models.db import Database
from models.runs import owed
from models.runs.wakeups import wake
from rules.errors import Unavailable
from rules.redaction import redact
from tocsin.checks.database import check_schema, stored_version
from tocsin.checks.findings import require
from tocsin.checks.temporal import check_namespace, lazy_client
from worker import is_settled


async def reconcile(settings: Settings, temporal_address: str | None) -> Counter[str]:
    """Wakes every workflow that has work left, and counts them by type. Workers start them."""
    client = await lazy_client(settings, temporal_address)
    require([check_schema(stored_version(settings)), await check_namespace(client)])
    woken = Counter[str]()
    try:
        async with Database(settings.database_url.get_secret_value()) as database:
            runs = Runs(client, database, settings)
            # First, or the new runs would start without them.
            await is_settled(runs.register_search_attributes())
            async with database.transaction() as reading, database.connect() as writing:
                async for page in owed.pages(reading):
                    await wake(writing, page)
                    woken.update(run.workflow for run in page)
            await schedule_retention(runs)
            await schedule_sync(runs, settings)
    except (psycopg.Error, RPCError) as error:
        cause = redact(str(error), settings.secret_values())
        raise Unavailable(f"it did not finish, and can be run again: {cause}") from None
    return woken
