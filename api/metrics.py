"""The backlog as Prometheus gauges, read from PostgreSQL at most once in a while."""

import asyncio
import time
from collections.abc import Iterator
from datetime import UTC, datetime

import psycopg
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily

from api.auth import READ
from models.db import Database
from models.operations import backlog

router = APIRouter(tags=["Operations"])

FRESH_SECONDS = 5
# Well under Prometheus's 10 s, so that a database that is down shows as that and not as no answer.
PATIENCE = 5

_GAUGES = {
    "events_unrouted": "Events with a step that is due and has not reached all of its recipients.",
    "event_oldest_unrouted_seconds": "How long the oldest of those steps has been due.",
    "email_oldest_due_seconds": "How long the oldest unsent message, on any channel, has been due.",
    "emails_waiting": "Messages on any channel that are owed an attempt, now or later.",
    "digests_overdue": "Digests that are more than 15 minutes late.",
    "wakeups_unstarted": "Workflows that are committed and that Temporal does not have yet.",
    "toasts_pending": "Toasts that wait for their turn or for a retry.",
    "webhooks_pending": "Webhooks that are owed an attempt.",
}
_EXAMPLE = {"example": "# TYPE tocsin_emails_waiting gauge\ntocsin_emails_waiting 12.0\n"}


class Gauges:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._backlog: backlog.Backlog | None = None
        self._fresh_until = 0.0
        self._reading = asyncio.Lock()

    async def refresh(self) -> None:
        """Scrapers that come together share one reading."""
        async with self._reading:
            if time.monotonic() < self._fresh_until:
                return
            measuring = asyncio.create_task(backlog.measure(self._database, datetime.now(UTC)))
            try:
                # Cancelling a query takes seconds more if the server hangs, so that is not awaited.
                self._backlog = await asyncio.wait_for(asyncio.shield(measuring), PATIENCE)
            except (psycopg.Error, TimeoutError):
                measuring.cancel()
                self._backlog = None
            self._fresh_until = time.monotonic() + FRESH_SECONDS

    def collect(self) -> Iterator[GaugeMetricFamily]:
        found = self._backlog
        yield GaugeMetricFamily("tocsin_database_up", "Whether PostgreSQL answers.", bool(found))
        if found is None:
            return
        for name, meaning in _GAUGES.items():
            yield GaugeMetricFamily(f"tocsin_{name}", meaning, getattr(found, name))
        held = GaugeMetricFamily(
            "tocsin_provider_held", "Whether messages wait for this provider.", labels=["provider"]
        )
        for provider in found.providers:
            held.add_metric([provider.name], provider.held_since is not None)
        yield held
        failing = GaugeMetricFamily(
            "tocsin_access_check_failing", "1 for each type whose check fails.", labels=["type"]
        )
        for check in found.failing_checks:
            failing.add_metric([check.type], 1)
        yield failing
        fleet = found.fleet
        for name, meaning, value in (
            ("held", "Whether toasts wait because Fleet fails.", bool(fleet.held_since)),
            ("sync_failing", "Whether the last sync failed.", bool(fleet.sync_failing_since)),
            ("scripts", "Scripts that Fleet is still to take, run or cancel.", fleet.scripts),
            ("scripts_refused", "Those of them that Fleet has refused.", fleet.refused),
        ):
            yield GaugeMetricFamily(f"tocsin_fleet_{name}", meaning, value)


class GaugesForThread:
    """For the metrics port, whose server has threads of its own. Make it in the event loop."""

    def __init__(self, database: Database) -> None:
        self._gauges = Gauges(database)
        self._loop = asyncio.get_running_loop()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        asyncio.run_coroutine_threadsafe(self._gauges.refresh(), self._loop).result()
        return self._gauges.collect()


@router.get(
    "/metrics",
    dependencies=[READ],
    response_class=Response,
    responses={200: {"content": {"text/plain": _EXAMPLE}}},
)
async def get_metrics(request: Request) -> Response:
    """In Prometheus's text format. The port `TOCSIN_METRICS_PORT` serves it with no key."""
    gauges: Gauges = request.app.state.gauges
    await gauges.refresh()
    text = generate_latest(gauges) + generate_latest()
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
