"""An instant as a page shows it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from channels.wording.times import moment


@dataclass(frozen=True, slots=True)
class ShownTime:
    at: datetime
    text: str

    @classmethod
    def of(cls, at: datetime, zone: ZoneInfo, language: str) -> Self:
        return cls(at, moment(at.astimezone(zone), language))
