"""Digest periods: from local 08:00 to the next, or from Monday 08:00 to the next."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from rules.errors import Invalid
from rules.modes import EmailMode

DIGEST_AT = time(8)
_LENGTHS = {EmailMode.DAILY: timedelta(days=1), EmailMode.WEEKLY: timedelta(weeks=1)}


@dataclass(frozen=True, slots=True)
class Period:
    """Includes its start but not its end, both in UTC. The key is the end's local date."""

    key_date: date
    starts_at: datetime
    ends_at: datetime


def digest_time(zone: ZoneInfo, key_date: date) -> datetime:
    """08:00 of that local date, in UTC."""
    return datetime.combine(key_date, DIGEST_AT, zone).astimezone(UTC)


def period_at(zone: ZoneInfo, mode: EmailMode, at: datetime) -> Period:
    """The period that an event at this instant belongs to."""
    if mode not in _LENGTHS:
        raise Invalid(f"mode {mode} has no digest period: use daily or weekly", "mode")
    if at.utcoffset() is None:
        raise Invalid("the time needs an offset from UTC, such as Z", "at")
    if not date.min.year < at.year < date.max.year:
        raise Invalid("the year must be from 2 to 9998", "at")
    step = _LENGTHS[mode]
    first = at.astimezone(zone).date()
    if mode == EmailMode.WEEKLY:
        first -= timedelta(days=first.weekday())
    while digest_time(zone, first) > at or not _existed(zone, first):
        first -= step
    last = first + step
    while digest_time(zone, last) <= at or not _existed(zone, last):
        if _existed(zone, last):
            first = last
        last += step
    return Period(last, digest_time(zone, first), digest_time(zone, last))


def _existed(zone: ZoneInfo, day: date) -> bool:
    """A place that crosses the date line skips a day, as Samoa did on 30 December 2011."""
    return digest_time(zone, day).astimezone(zone).date() == day
