"""How an execution reaches its host: from Tocsin's own queue, or through Fleet's API."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from models.db import Db
from models.fleet import scripts
from rules.fleet import LOOK_AFTER_PAGE, REST
from rules.toasts import HostFacts


class ScriptRunner:
    """Tocsin's own queue, which is the executions' table: agents poll it, so nobody is told.

    Each method is called in the transaction that makes the change.
    """

    least_retry_wait = timedelta(0)
    # Whether a result comes unasked, so that time without one says something of the script.
    hears_results = True

    async def queued(self, db: Db, execution_id: UUID) -> None:
        pass

    async def fetched(self, db: Db, execution_id: UUID, now: datetime) -> None:
        pass

    async def ended(self, db: Db, execution_id: UUID) -> None:
        pass


@dataclass
class ThroughFleet(ScriptRunner):
    """Leaves each request to the Fleet workflow."""

    fleet_host_id: int

    least_retry_wait = REST
    hears_results = False

    async def queued(self, db: Db, execution_id: UUID) -> None:
        await scripts.add(db, execution_id, self.fleet_host_id)

    async def fetched(self, db: Db, execution_id: UUID, now: datetime) -> None:
        await scripts.bring_forward(db, execution_id, now + LOOK_AFTER_PAGE)

    async def ended(self, db: Db, execution_id: UUID) -> None:
        await scripts.bring_forward(db, execution_id, None)


def runner_of(host: HostFacts) -> ScriptRunner:
    return ScriptRunner() if host.fleet_id is None else ThroughFleet(host.fleet_id)
