"""A time as a message writes it."""

from datetime import datetime

from babel.dates import format_date, format_time

from channels.wording import say, wording_language


def moment(at: datetime, language: str, zone: str = "") -> str:
    """`zone` names the zone that `at` is in, in place of its offset."""
    language, offset = wording_language(language), f"{at:%z}"
    zone = zone or ("UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}")
    day = format_date(at.date(), "full", language)
    clock = format_time(at.time(), "short", locale=language)
    return say(language, "email.moment", day=day, time=clock, zone=zone)
