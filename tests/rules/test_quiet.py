from datetime import UTC, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.quiet import quiet_until
from rules.zones import zone_of

WARSAW = zone_of("Europe/Warsaw", None, {})
instant = datetime.fromisoformat


@pytest.mark.parametrize(
    ("hours", "at", "until"),
    [
        ("22:00-07:00", "2026-01-10T22:00+01", "2026-01-11T07:00+01"),
        ("22:00-07:00", "2026-01-11T06:59+01", "2026-01-11T07:00+01"),
        ("22:00-07:00", "2026-01-11T07:00+01", None),
        ("12:00-13:00", "2026-01-11T12:30+01", "2026-01-11T13:00+01"),
        ("12:00-13:00", "2026-01-11T11:59+01", None),
        ("12:00-12:00", "2026-01-11T12:00+01", None),
        ("22:00-07:00", "2026-03-28T23:00+01", "2026-03-29T07:00+02"),
        ("22:00-02:30", "2026-03-28T23:00+01", "2026-03-29T03:00+02"),
        ("03:00-02:30", "2026-03-28T23:00+01", "2026-03-30T02:30+02"),
        ("22:00-02:30", "2026-10-25T02:15+02", "2026-10-25T02:30+02"),
        ("22:00-02:30", "2026-10-25T02:15+01", "2026-10-25T02:30+01"),
    ],
)
def test_quiet_hours_end_by_the_wall_clock(hours, at, until):
    start, end = map(time.fromisoformat, hours.split("-"))
    assert quiet_until(WARSAW, start, end, instant(at)) == (until and instant(until))


def test_half_a_window_is_no_window():
    at = instant("2026-01-10T23:00+01")
    assert quiet_until(WARSAW, time(22), None, at) is None
    assert quiet_until(WARSAW, None, time(7), at) is None


CLOCK_CHANGES = [
    ("Europe/Warsaw", "2026-03-29T01:00Z"),
    ("Europe/Warsaw", "2026-10-25T01:00Z"),
    ("America/Santiago", "2026-04-05T03:00Z"),
    ("America/Santiago", "2026-09-06T04:00Z"),
    ("Australia/Lord_Howe", "2026-10-03T15:30Z"),
    ("Pacific/Apia", "2011-12-30T10:00Z"),
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(CLOCK_CHANGES), st.times(), st.times(), st.integers(-1500, 200))
def test_it_is_never_still_quiet_at_the_end(change, start, end, minutes):
    zone = zone_of(change[0], None, {})
    at = instant(change[1]) + timedelta(minutes=minutes)
    if until := quiet_until(zone, start, end, at):
        assert until.tzinfo is UTC
        assert at < until < at + timedelta(hours=49)
        assert quiet_until(zone, start, end, until) is None
        assert quiet_until(zone, start, end, until - timedelta.resolution) == until
