"""A user's local time, as it bears on what is sent to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Protocol, Self
from zoneinfo import ZoneInfo

from rules.periods import digest_time
from rules.quiet import quiet_until
from rules.zones import zone_of


class ClockFacts(Protocol):
    language: str | None
    time_zone: str | None
    quiet_start: time | None
    quiet_end: time | None


@dataclass(frozen=True, slots=True)
class Clock:
    zone: ZoneInfo
    quiet_start: time | None
    quiet_end: time | None

    @classmethod
    def of(cls, user: ClockFacts, language_zones: Mapping[str, str]) -> Self:
        zone = zone_of(user.time_zone, user.language, language_zones)
        return cls(zone, user.quiet_start, user.quiet_end)

    def quiet_until(self, at: datetime) -> datetime | None:
        return quiet_until(self.zone, self.quiet_start, self.quiet_end, at)

    def digest_due(self, key_date: date) -> datetime:
        """08:00, or the end of quiet hours that cover it."""
        eight = digest_time(self.zone, key_date)
        return self.quiet_until(eight) or eight
