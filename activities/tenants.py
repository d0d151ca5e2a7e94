"""Carries a tenant's deletion through, in as many short transactions as it takes."""

import asyncio
import math
import time
from datetime import UTC, datetime

from psycopg.errors import DeadlockDetected

from activities.services import Services
from models.tenants import removal


async def remove_tenant(
    services: Services, tenant: str, *, patience: float, ends: float = math.inf
) -> bool:
    """Whether it is gone by `ends`, on the monotonic clock.

    It waits `patience` seconds for a message that is being sent.
    """
    give_up_at = time.monotonic() + patience
    while time.monotonic() < ends:
        try:
            async with services.transaction() as db:
                if not await removal.go_on(db, tenant, datetime.now(UTC)):
                    return True
            give_up_at = time.monotonic() + patience
        except (removal.StillSending, DeadlockDetected):
            if time.monotonic() > give_up_at:
                raise
            await asyncio.sleep(0.1)
    return False
