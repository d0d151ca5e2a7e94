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


@pytest.mark.parametrize(
    ("windows", "zone"),
    [
        ("w. europe standard time", "Europe/Berlin"),
        ("India Standard Time", "Asia/Kolkata"),
        ("Pacific Standard Time (Mexico)", "America/Tijuana"),
        ("UTC-08", "Etc/GMT+8"),
        ("UTC", "UTC"),
    ],
)
def test_a_windows_name_gives_the_current_iana_name(windows, zone):
    assert clean_zone(windows) == zone_of(None, "en", {"en": windows}).key == zone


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
        (None, "en-IE", "Europe/London"),
        (None, "fi", "Europe/Helsinki"),
        (None, "de", "Europe/Berlin"),
        (None, "ru", "UTC"),
        (None, None, "UTC"),
    ],
)
def test_zone_is_the_users_then_their_languages_then_utc(own, language, used):
    zones = {"en": "Europe/London", "pl": "Europe/Warsaw", "de": "Nowhere"}
    assert zone_of(own, language, zones).key == used


LANGUAGES_BY_ZONE = {
    # The region has one zone.
    "Europe/Warsaw": "pl pl_PL Polish en-PL",
    "Asia/Tokyo": "ja",
    "Europe/Paris": "fr",
    "Europe/London": "en-GB cy",
    "Europe/Vienna": "de-AT",
    "Europe/Oslo": "no nb",
    "Asia/Taipei": "zh-TW zh-Hant",
    "Asia/Kolkata": "hi en-IN",
    # It has several, and CLDR names one as primary.
    "Europe/Berlin": "de",
    "Asia/Shanghai": "zh zh-Hans",
    "Europe/Madrid": "es ca",
    "Europe/Lisbon": "pt-PT",
    "Pacific/Auckland": "en-NZ",
    "Europe/Kyiv": "uk ru-UA",
    "America/Santiago": "es-CL",
    "America/Guayaquil": "es-EC",
    "Pacific/Majuro": "en-MH",
    "Asia/Kuala_Lumpur": "ms",
    "Asia/Tashkent": "uz",
    # None leads, or there is no such region.
    "UTC": "en en-US en-AU pt pt-BR ru fr-CA es-MX id es-419 eo Elvish",
}


@pytest.mark.parametrize(("zone", "languages"), LANGUAGES_BY_ZONE.items())
def test_with_nothing_set_a_language_gives_its_regions_main_zone(zone, languages):
    found = {language: zone_of(None, language, {}).key for language in languages.split()}
    assert found == dict.fromkeys(languages.split(), zone)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text() | st.sampled_from(zone_names()).map(str.upper))
def test_any_stored_text_gives_a_zone(text):
    try:
        expected = clean_zone(text)
    except Invalid:
        expected = "UTC"
    assert zone_of(text, None, {}).key == expected
