"""A time as a message writes it."""

from datetime import datetime, timedelta
from math import inf
from typing import Literal

from babel.dates import format_date, format_time, format_timedelta

from channels.wording import say, wording_language


def moment(at: datetime, language: str, *, style: str = "full") -> str:
    """It names its zone by the offset, as the inbox element does in words.js."""
    language, offset = wording_language(language), f"{at:%z}"
    zone = "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"
    day = format_date(at.date(), style, language)
    clock = format_time(at.time(), "short", locale=language)
    return say(language, "email.moment", day=day, time=clock, zone=zone)


def length(span: timedelta, language: str, *, from_now: bool = False) -> str:
    """Whole minutes, unrounded: "90 minutes", or with `from_now` "in 90 minutes"."""
    unit: Literal["day", "hour", "minute"] = "minute"
    if not span % timedelta(hours=1):
        unit = "hour" if span % timedelta(days=1) else "day"
    return format_timedelta(
        span, unit, threshold=inf, add_direction=from_now, locale=wording_language(language)
    )
