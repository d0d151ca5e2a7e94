import tomllib
from importlib.resources import files
from string import Formatter

import pytest
from babel import Locale

from channels.wording import LANGUAGES, phrases, say, wording_language

AREAS = {
    file.name.removesuffix(".toml"): file
    for file in files("channels.wording").iterdir()
    if file.name.endswith(".toml")
}


def forms(phrase):
    return phrase if isinstance(phrase, dict) else {"other": phrase}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("area", sorted(AREAS))
def test_every_language_says_everything_that_english_does(area):
    assert set(tomllib.loads(AREAS[area].read_text(encoding="utf-8"))) == set(LANGUAGES)
    english = phrases("en", area)
    for language in LANGUAGES:
        entries = phrases(language, area)
        assert entries.keys() == english.keys(), language
        categories = {*Locale(language).plural_form.tags, "other"}
        for key, phrase in entries.items():
            if isinstance(phrase, dict) or isinstance(english[key], dict):
                assert forms(phrase).keys() == categories, (language, key)
            expected = placeholders(forms(english[key])["other"])
            for text in forms(phrase).values():
                assert text.strip(), (language, key)
                assert placeholders(text) == expected, (language, key)


@pytest.mark.parametrize(
    ("language", "count", "text"),
    [
        (None, 1, "1 more notification is waiting."),
        ("fi", 1200, "1,200 more notifications are waiting."),
        ("de_AT", 1200, "1.200 weitere Benachrichtigungen warten auf Sie."),
        ("pl", 22, "Czekają jeszcze 22 powiadomienia."),
        ("pl", 12, "Czeka jeszcze 12 powiadomień."),
        ("ja-JP", 1, "ほかに1件の通知があります。"),
    ],
)
def test_counts_follow_the_readers_language(language, count, text):
    assert say(language, "email.more_waiting", count=count) == text


def test_braces_in_a_value_stay_as_they_are():
    assert say("en", "email.folded", count=4, title="{count}") == "{count} (and 4 more)"


def test_language_that_is_not_shipped_reads_english():
    assert [wording_language(tag) for tag in ("fr-CA", "fi", None)] == ["fr", "en", "en"]
