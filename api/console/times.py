"""The viewer's time zone. Every page shows its times in it, and every form takes them in it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from fastapi import Request

from rules.zones import zone_of

# The console's script sets it to the browser's zone.
ZONE_COOKIE = "tocsin_zone"


def viewer_zone(request: Request) -> ZoneInfo:
    """UTC where no script runs. A template has it as `zone`."""
    return zone_of(request.cookies.get(ZONE_COOKIE), None, {})


def moment(at: datetime, zone: ZoneInfo) -> str:
    """Such as "5 Oct 2026, 11:12:40 CEST". A template says `at | moment`."""
    local = at.astimezone(zone)
    name = f"{local:%Z}"
    return f"{local.day} {local:%b %Y, %H:%M:%S} {name if name.isalpha() else 'UTC' + name}"
