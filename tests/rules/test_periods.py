import json
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import Invalid
from rules.modes import EmailMode
from rules.periods import Period, digest_time, period_at
from rules.zones import zone_names, zone_of

CASES = json.loads(Path(__file__).with_name("digest_periods.json").read_text())
ZONES = [zone_of(name, None, {}) for name in zone_names()]
instant = datetime.fromisoformat


@pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c['zone']}-{c['mode']}-{c['event_at']}")
def test_known_periods(case):
    zone = zone_of(case["zone"], None, {})
    assert period_at(zone, EmailMode(case["mode"]), instant(case["event_at"])) == Period(
        date.fromisoformat(case["key_date"]), instant(case["starts_at"]), instant(case["ends_at"])
    )


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 2**31), st.sampled_from([EmailMode.DAILY, EmailMode.WEEKLY]))
def test_periods_are_contiguous_in_every_zone(seconds, mode):
    at = datetime.fromtimestamp(seconds, UTC)
    for zone in ZONES:
        period = period_at(zone, mode, at)
        assert period.starts_at <= at < period.ends_at == digest_time(zone, period.key_date)
        assert period_at(zone, mode, period.ends_at - timedelta.resolution) == period
        following = period_at(zone, mode, period.ends_at)
        assert following.starts_at == period.ends_at
        assert following.key_date > period.key_date
        assert period.ends_at.astimezone(zone).time() == time(8)
        assert mode is EmailMode.DAILY or period.key_date.weekday() == 0


@pytest.mark.parametrize(
    ("mode", "at", "field"),
    [
        (EmailMode.IMMEDIATE, "2026-01-01T00:00Z", "mode"),
        (EmailMode.DAILY, "2026-01-01T00:00", "at"),
        (EmailMode.WEEKLY, "9999-12-31T00:00Z", "at"),
        (EmailMode.WEEKLY, "0001-01-01T00:00Z", "at"),
    ],
)
def test_question_without_an_answer_is_refused(mode, at, field):
    with pytest.raises(Invalid) as refusal:
        period_at(ZONES[0], mode, instant(at))
    assert refusal.value.field == field
