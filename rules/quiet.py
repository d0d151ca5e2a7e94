"""Quiet hours, by the clock on the user's wall."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo


def quiet_until(
    zone: ZoneInfo, start: time | None, end: time | None, at: datetime
) -> datetime | None:
    """When the quiet hours that `at` is inside end, in UTC; None if it is not inside any.

    They include `start` but not `end`, and may cross midnight. Equal times mean no quiet hours.
    """
    if start is None or end is None:
        return None

    def is_quiet(instant: datetime) -> bool:
        clock = instant.astimezone(zone).time()
        return start <= clock < end if start <= end else not end <= clock < start

    if not is_quiet(at):
        return None
    return next(
        ending for ending in _endings(zone, end, at) if ending > at and not is_quiet(ending)
    )


def _endings(zone: ZoneInfo, end: time, at: datetime) -> Iterator[datetime]:
    """Each instant, from the day of `at` on, at which the clock reaches `end` or jumps over it."""
    day = at.astimezone(zone).date()
    while True:
        wall = datetime.combine(day, end, zone)
        first, second = (wall.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
        if first <= second:
            yield from (first, second)
        else:
            yield _clock_change(zone, second, first)
        day += timedelta(days=1)


def _clock_change(zone: ZoneInfo, before: datetime, after: datetime) -> datetime:
    offset = after.astimezone(zone).utcoffset()
    seconds = range(int(before.timestamp()), int(after.timestamp()) + 1)
    index = bisect_left(
        seconds, True, key=lambda s: datetime.fromtimestamp(s, zone).utcoffset() == offset
    )
    return datetime.fromtimestamp(seconds[index], UTC)
