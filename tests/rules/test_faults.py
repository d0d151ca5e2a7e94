import re
from datetime import date, time
from typing import get_args
from uuid import UUID

import pytest
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorType

from rules.brand import BrandFields
from rules.events import NewEvent
from rules.faults import faults_in
from rules.fields import Key
from rules.people import Profile
from rules.types import TypeSpec

RAW = re.compile(r"(?i)input|should|pattern|valid|error|found|required|[\[\]{}^]")


def type_(**fields):
    return TypeSpec, {"templates": {"en": {"title": "T"}}} | fields


def event(**fields):
    return NewEvent, {"type": "comment", "to": ["ada"]} | fields


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((Key, "my type"), ": it must start with a letter or a digit, and hold only"),
        ((Key, ""), ": it cannot be empty"),
        ((UUID, "abc"), ": it must be a whole id, such as"),
        ((date, "soon"), ": it must be a date such as"),
        ((time, "7"), ": it must be a time of day"),
        ((TypeSpec, {}), "templates: it is needed"),
        ((TypeSpec, []), ": it must be a JSON object"),
        (type_(templates={}), "templates: it cannot be empty"),
        (type_(templates={"en": {"title": ""}}), "templates.en.title: it cannot be empty"),
        (type_(templates={"en": {"title": 1}}), "templates.en.title: it must be text"),
        (type_(email="perhaps"), "email: it must be true or false"),
        (type_(format="html"), "format: it must be 'text' or 'markdown'"),
        (type_(default_mode="x"), "default_mode: it must be 'none', 'immediate', 'daily' or"),
        (type_(max_snoozes="few"), "max_snoozes: it must be a whole number"),
        (type_(max_snoozes=-1), "max_snoozes: it must be at least 0"),
        (type_(group_window="P1X"), "group_window: it must be an ISO 8601 duration such as"),
        (type_(acknowledge={"within": "PT0S"}), "acknowledge.within: it must be longer than"),
        (type_(route="email"), "route: it must be a list"),
        (type_(route=[{"channel": "email"}] * 11), "route: it can have at most 10 entries"),
        (type_(str=1), "str: there is no such field"),
        (type_(name=7), "name: it must be text or a JSON object"),
        (type_(name=""), "name: it cannot be empty"),
        (type_(name="N" * 256), "name: it can have at most 255 characters"),
        (type_(name={"de": 7}), "name.de: it must be text"),
        ((BrandFields, {"footer": {"de": "F" * 1001}}), "footer.de: it can have at most 1,000"),
        (event(send_at="2030-05-17T09:00"), "send_at: it must be a time with an offset"),
        (event(url="https://example.org:port/"), "url: it must be an absolute http"),
        (event(url="https://[example.org/"), "url: it must be an absolute http"),
        (event(to=["a" * 129]), "to.0: it can have at most 128 characters"),
        ((Profile, {"quiet_hours": {"start": "22:00"}}), "quiet_hours.end: it is needed"),
    ],
)
def test_a_bad_value_gets_one_sentence_about_its_field(given, expected):
    with pytest.raises(ValidationError) as refused:
        TypeAdapter(given[0]).validate_python(given[1])
    [fault] = faults_in(refused.value.errors())
    assert f"{fault.field}: {fault.cause}".startswith(expected)
    assert not RAW.search(fault.cause)


def test_no_error_that_pydantic_has_is_told_in_its_words():
    limits = ("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length")
    context = dict.fromkeys(limits, 5) | {"expected": "'a'", "pattern": "^a$", "error": "too odd"}
    for name in get_args(ErrorType):
        [fault] = faults_in([{"type": name, "loc": ("a",), "msg": "Input", "ctx": context}])
        assert fault.cause and not RAW.search(fault.cause), name
