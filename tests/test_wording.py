import tomllib
from importlib.resources import files
from string import Formatter

import pytest
from babel import Locale

from channels.wording import LANGUAGES, phrases, say, wording_language
from channels.wording.bidi import text_apart, text_direction
from channels.wording.events import folded
from rules.content import Words
from rules.rich.prose import Prose, Syntax
from rules.rich.values import Address, Value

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
        counted = [Locale(language).plural_form(number) for number in range(200)]
        for key, phrase in entries.items():
            if isinstance(phrase, dict) or isinstance(english[key], dict):
                assert forms(phrase).keys() == categories, (language, key)
            expected = placeholders(forms(english[key])["other"])
            for category, text in forms(phrase).items():
                assert text.strip(), (language, key)
                # A form that serves one number may say it in a word.
                spelt = {"count"} if counted.count(category) == 1 else set()
                assert placeholders(text) | (spelt & expected) == expected, (language, key)


@pytest.mark.parametrize(
    ("language", "count", "text"),
    [
        (None, 1, "1 more notification is waiting."),
        ("fi", 1200, "1,200 more notifications are waiting."),
        ("de_AT", 1200, "1.200 weitere Benachrichtigungen warten auf Sie."),
        ("pl", 22, "Czekają jeszcze 22 powiadomienia."),
        ("pl", 12, "Czeka jeszcze 12 powiadomień."),
        ("ja-JP", 1, "ほかに1件の通知があります。"),
        ("ar-EG", 2, "هناك إشعاران آخران بانتظارك."),
        ("ar", 103, "هناك 103 إشعارات أخرى بانتظارك."),
        ("ar", 11, "هناك 11 إشعارًا آخر بانتظارك."),
        ("iw", 2, "שתי התראות נוספות ממתינות לך."),
    ],
)
def test_counts_follow_the_readers_language(language, count, text):
    assert say(language, "email.more_waiting", count=count) == text


def test_braces_in_a_value_stay_as_they_are():
    assert say("en", "email.folded", count=4, title="{count}") == "{count} (and 4 more)"


def test_language_that_is_not_shipped_reads_english():
    assert [wording_language(tag) for tag in ("fr-CA", "fa", None)] == ["fr", "en", "en"]


@pytest.mark.parametrize(
    ("pieces", "rtl", "text"),
    [
        ([Value("Bo"), " replied"], False, "Bo replied"),
        ([Value("שרה"), " replied"], False, "«שרה» replied"),
        (["**", Value("C++"), "** הגיב"], True, "«C++» הגיב"),
        (["> ", Value("Yes!\nNo!")], True, "> «Yes!»\n> «No!»"),
        (["ב־", Value("acme"), "/", Value("api")], True, "ב־acme/api"),
        (["https://example.org/", Value("7")], True, "https://example.org/7"),
        (
            ["[", Address("https://a.org"), "](", Address("https://a.org"), ")"],
            True,
            "«https://a.org»",
        ),
    ],
)
def test_a_value_stands_apart_unless_it_is_part_of_a_word(pieces, rtl, text):
    marks = str.maketrans("«»", "\u2068\u2069")
    assert text_apart(Prose(pieces, Syntax.MARKDOWN, rtl=rtl)) == text.translate(marks)


@pytest.mark.parametrize(
    ("text", "language", "direction"),
    [
        ("Zoom יתעדכן", "he", "rtl"),
        ("Zoom updates", "he", "ltr"),
        ("Ask שרה", "en", "ltr"),
        ("תגובות", "en", "rtl"),
    ],
)
def test_a_label_in_the_readers_own_script_runs_their_way(text, language, direction):
    assert text_direction(text, language) == direction


def test_an_english_note_keeps_its_distance_from_a_persian_title():
    words = Words(Prose(["سلام"], rtl=True), Prose([]), unmentioned=2)
    assert folded(words, "fa").heading.line() == 'سلام <span dir="auto">(and 2 more)</span>'
