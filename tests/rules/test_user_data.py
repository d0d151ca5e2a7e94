from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

import pytest

from rules.content import words_for
from rules.errors import Invalid
from rules.events import Event
from rules.trials import try_templates
from rules.types import TypeSpec
from tests.support.words import DEFAULTS

FULL = {"plan": "pro", "seats": 9, "team": {"name": "Ops"}, "tags": ["a", "b"]}


def event_with(title):
    spec = TypeSpec(templates={"en": {"title": title}})
    data = {"prices": {"pro": 5}}
    return Event(uuid4(), "t", spec, data, None, None, None, datetime.now(UTC), None)


def title_for(event, data):
    reader = SimpleNamespace(
        user_id="ada", name=None, email=None, language=None, time_zone=None, data=data
    )
    try:
        return words_for(event, reader, DEFAULTS, "inbox").title
    except Invalid:
        return Invalid


@pytest.mark.parametrize(
    ("source", "with_fields", "without"),
    [
        ("{{ user.data.plan }}/{{ user.data['team'].name | upper }}", "pro/OPS", "/"),
        ("{{ user.data.plan | default('free') }}", "pro", "free"),
        (
            "{{ user.data.plan is defined }} {{ user.data.plan is none }}",
            "True False",
            "False True",
        ),
        ("{{ user.data.plan == 'pro' }} {{ user.data.plan != none }}", "True True", "False False"),
        ("{{ user.data.seats > 5 }} {{ 20 > user.data.seats }}", "True True", "False False"),
        ("{{ user.data.seats | int + 1 }}", "10", "1"),
        ("{% for tag in user.data.tags %}{{ tag }}{% endfor %}", "ab", ""),
        ("{{ user.data.tags | join }} {{ 'a' in user.data.tags }}", "ab True", "False"),
        ("{{ user.data.seats * 2 }}", "18", Invalid),
        ("{{ user.data.plan.upper() }}", "PRO", Invalid),
        ("{{ user.data.get('plan').upper() }}", "PRO", Invalid),
        ("{% set plan = user.data.plan %}{{ prices[plan] }}", "5", Invalid),
    ],
)
def test_a_field_may_be_missing_and_never_refuses_an_event(source, with_fields, without):
    event = event_with(source)
    try_templates(event, DEFAULTS)
    assert title_for(event, FULL) == with_fields
    assert title_for(event, {}) == title_for(event, dict.fromkeys(FULL)) == without


@pytest.mark.parametrize(
    "source",
    [
        "{{ user.data.plan }} {{ who }}",
        "{% if user.data.seats > 5 %}x{% endif %}{{ prices.free }}",
        "{{ user.data.plan }} {{ user.nmae }}",
        "{{ user.name }} {{ data['order-id'] }}",
        "{{ user.data.plan }} {{ 'x' * 9999999 }}",
    ],
)
def test_the_event_is_still_refused_for_its_own_faults(source):
    with pytest.raises(Invalid):
        try_templates(event_with(source), DEFAULTS)
