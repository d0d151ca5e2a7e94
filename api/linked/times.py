"""An instant as a page shows it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time


@dataclass(frozen=True, slots=True)
class ShownTime:
    at: datetime
    text: str

    @classmethod
    def of(cls, at: datetime, zone: ZoneInfo, language: str) -> Self:
        local = at.astimezone(zone)
        day = format_date(local.date(), "full", language)
        clock = format_time(local.time(), "short", locale=language)
        return cls(at, f"{day}, {clock} ({zone.key.replace('_', ' ')})")
