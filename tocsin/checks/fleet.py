"""Whether the Fleet server answers, and whether toasts get through it."""

import asyncio
from collections.abc import Iterator

import httpx

from channels.fleet import FleetApi, FleetFault
from channels.http_calls import trusted_certificates
from config.settings import Settings
from models.fleet.connection import Standing
from tocsin.checks.findings import Finding

_MEND = "Mend Fleet, TOCSIN_FLEET_URL or TOCSIN_FLEET_TOKEN. What waits then goes by itself."


async def check_fleet(settings: Settings) -> list[Finding]:
    """Reads one host. Whether the token may run scripts shows only when one is queued."""
    if not (settings.fleet_url and settings.fleet_token):
        return []
    async with httpx.AsyncClient(verify=trusted_certificates()) as http:
        token = settings.fleet_token.get_secret_value()
        fleet = FleetApi(http, settings.fleet_url, token, pace=lambda: asyncio.sleep(0))
        try:
            await fleet.hosts(0, per_page=1)
        except FleetFault as fault:
            return [Finding("Fleet", "failed", str(fault), _MEND)]
    return [Finding("Fleet", "ok", "it answers, and takes the token")]


def check_fleet_work(fleet: Standing) -> Iterator[Finding]:
    if fleet.sync_failing_since:
        since = f"{fleet.sync_failing_since:%Y-%m-%d %H:%M} UTC"
        yield Finding("Fleet's hosts", "failed", f"unread since {since}: {fleet.sync_error}", _MEND)
    if fleet.held_since:
        since = f"{fleet.held_since:%Y-%m-%d %H:%M} UTC"
        yield Finding("Held toasts", "failed", f"held since {since}: {fleet.error}", _MEND)
    if fleet.refused:
        yield Finding(
            "Refused toasts",
            "failed",
            f"{fleet.refused:,} wait: {fleet.refusal}",
            "Give the token's user the maintainer role, and allow scripts in Fleet's settings.",
        )
