import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from rules import fields

quick = settings(max_examples=40)
DATA, INSTANT, KEY, LABEL, NAME, USER_ID, WAIT, WEB_URL = (
    TypeAdapter(getattr(fields, name))
    for name in ("Data", "Instant", "Key", "Label", "Name", "UserId", "Wait", "WebUrl")
)
ODD_TEXT = st.lists(st.sampled_from("aZ9ł 😀.\n\t\x7f\0\ud800"), max_size=4).map("".join)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | ODD_TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(ODD_TEXT, inner, max_size=2),
    max_leaves=4,
)
OFFSETS = st.integers(-1439, 1439).map(lambda minutes: timezone(timedelta(minutes=minutes)))


def read(kind, value):
    """None if it is refused. Any other error would be a 500, and fails the test."""
    try:
        return kind.validate_python(value)
    except ValidationError:
        return None


@quick
@given(ODD_TEXT)
def test_text_is_kept_as_it_is_or_refused(text):
    def unless_it_has(characters):
        return None if set(text) & set(characters) else text

    assert read(LABEL, text) == unless_it_has("\0\ud800")
    assert read(NAME, text) == (unless_it_has("\n\t\x7f\0\ud800") or None)
    is_key = text and set(text) <= set("aZ9.") and text[0] != "."
    assert read(KEY, text) == (text if is_key else None)


@quick
@given(st.integers() | st.booleans() | st.floats())
def test_only_a_whole_number_stands_for_a_user_id(number):
    assert read(USER_ID, number) == (str(number) if type(number) is int else None)


@quick
@given(
    st.sampled_from(["https://", "HTTP://", "javascript://", "//", ""]),
    st.sampled_from(["example.org", "[::1]", "[::1", ""]),
    st.sampled_from(["", ":8080", ":0", ":65536", ":port"]),
    st.sampled_from(["", "/ł?a=b#c", "/\r\nBcc: x"]),
)
def test_a_url_needs_a_web_scheme_a_host_a_usable_port_and_one_line(scheme, host, port, rest):
    url = scheme + host + port + rest
    is_good = (
        scheme.lower().startswith("http")
        and host in ("example.org", "[::1]")
        and port in ("", ":8080")
        and "\n" not in rest
    )
    assert read(WEB_URL, url) == (url if is_good else None)


@quick
@given(st.integers(0, 100), st.integers(0, 3000), st.sampled_from([str.upper, str.lower]))
def test_a_wait_is_read_back_up_to_its_limit_and_never_from_a_bare_number(days, minutes, case):
    wait, typed = timedelta(days=days, minutes=minutes), case(f"P{days}DT{minutes}M")
    assert read(WAIT, typed) == (wait if wait <= fields.MAX_WAIT else None)
    assert read(WAIT, f"-{typed}") == (None if wait else wait)
    assert read(WAIT, minutes) is read(WAIT, str(minutes)) is None


@quick
@given(st.datetimes(timezones=OFFSETS))
def test_an_instant_needs_an_offset_and_is_kept_in_utc(moment):
    found = read(INSTANT, moment.isoformat())
    assert found == (moment if 1900 <= moment.year <= 9000 else None)
    assert found is None or found.tzinfo is UTC
    assert read(INSTANT, datetime.isoformat(moment.replace(tzinfo=None))) is None


@quick
@given(st.dictionaries(ODD_TEXT, VALUES, max_size=2))
def test_data_is_accepted_exactly_when_it_is_json_that_can_be_stored(data):
    try:
        storable = b"\\u0000" not in json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        storable = False
    assert read(DATA, data) == (data if storable else None)


@pytest.mark.parametrize("over", [0, 1])
def test_data_may_reach_its_limits_and_not_pass_them(over):
    large = {"a": "x" * (fields.MAX_DATA_BYTES - len('{"a":""}') + over)}
    deep = {}
    for _ in range(fields.MAX_DATA_DEPTH - 1 + over):
        deep = {"a": deep}
    assert [read(DATA, large), read(DATA, deep)] == ([None, None] if over else [large, deep])
