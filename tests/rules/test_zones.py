import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import Invalid
from rules.zones import clean_zone, zone_names, zone_of


def test_every_offered_zone_is_read_in_any_case():
    names = zone_names()
    assert {"UTC", "Europe/Kyiv", "Europe/Oslo"} <= set(names)
    assert [clean_zone(f" {name.swapcase()} ") for name in names] == names


def test_old_names_and_spaces_are_understood():
    assert clean_zone("asia/calcutta") == "Asia/Calcutta"
    assert clean_zone("America/New York") == "America/New_York"


@pytest.mark.parametrize("text", ["", "Mars/Base", "Europe", "../UTC", "zone.tab", "Factory"])
def test_unknown_zone_is_refused(text):
    with pytest.raises(Invalid, match="unknown time zone"):
        clean_zone(text)


@pytest.mark.parametrize(
    ("own", "language", "used"),
    [
        ("asia/tokyo", "pl", "Asia/Tokyo"),
        (None, "pl_PL", "Europe/Warsaw"),
        ("Mars/Base", "pl", "Europe/Warsaw"),
        (None, "fi", "UTC"),
        (None, "de", "UTC"),
        (None, None, "UTC"),
    ],
)
def test_zone_is_the_users_then_their_languages_then_utc(own, language, used):
    zones = {"en": "Europe/London", "pl": "Europe/Warsaw", "de": "Nowhere"}
    assert zone_of(own, language, zones).key == used


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text() | st.sampled_from(zone_names()).map(str.upper))
def test_any_stored_text_gives_a_zone(text):
    try:
        expected = clean_zone(text)
    except Invalid:
        expected = "UTC"
    assert zone_of(text, None, {}).key == expected
