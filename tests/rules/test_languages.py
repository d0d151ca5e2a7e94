import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import Invalid
from rules.languages import best_language, clean_language

SPELLINGS = {
    "pt-BR": ["pt_BR", "PT-br", " pt-br\n", "Brazilian Portuguese", "Português (Brasil)"],
    "en-US": ["en_US.UTF-8", "en-US-u-ca-gregory", "English (United States)", "English (US)"],
    "en-GB": ["en-UK"],
    "zh-Hant-TW": ["zh-hant-tw"],
    "zh-Hans": ["zh-CHS", "Chinese (Simplified)"],
    "he": ["iw", "עברית"],
    "nb": ["no", "nb", "Norwegian", "norsk"],
    "de": ["German", "Deutsch", "DEU", "ger"],
    "de-DE": ["de_DE@euro"],
    "fr": ["Français", "francais"],
    "ja": ["日本語"],
    "es-419": ["es_419"],
    "sr-Latn-RS": ["sr_RS@latin"],
    "ca-ES-valencia": ["ca-es-VALENCIA"],
}


@pytest.mark.parametrize("tag", SPELLINGS)
def test_usual_spellings_give_the_canonical_tag(tag):
    assert {clean_language(text) for text in SPELLINGS[tag]} == {tag}


@pytest.mark.parametrize(
    "text", ["", "xx", "und", "C", "en-", "en-QQ", "en-Abcd", "German (Mars)", "../en", "e" * 999]
)
def test_nonsense_is_refused(text):
    with pytest.raises(Invalid, match="unknown language"):
        clean_language(text)


@pytest.mark.parametrize(
    ("wanted", "offered", "default", "best"),
    [
        ("pt_br", "en pt pt-BR", "en", "pt-BR"),
        ("pt-BR", "en pt-PT pt", "en", "pt"),
        ("pt-BR", "en pt-PT", "en", "pt-PT"),
        ("pt", "pt-PT pt-BR", "en", "pt-BR"),
        ("pt-AO", "pt-BR pt-PT", "en", "pt-PT"),
        ("es-MX", "es es-419", "en", "es-419"),
        ("en-AU", "en-US en-GB", "en", "en-GB"),
        ("zh-TW", "zh-Hans zh-Hant", "en", "zh-Hant"),
        ("zh-TW", "zh zh-Hant", "en", "zh-Hant"),
        ("zh-TW", "en zh", "en", "zh"),
        ("zh-Hant", "zh-CN zh-HK zh-TW", "en", "zh-TW"),
        ("zh", "zh-Hant zh-Hans", "en", "zh-Hans"),
        ("nb-NO", "en no", "en", "no"),
        ("gl", "en es", "en", "es"),
        ("nn", "en da nb", "en", "nb"),
        ("gsw-CH", "en de", "en", "de"),
        ("yue", "en zh-Hans zh-Hant", "en", "zh-Hant"),
        ("sr-Latn", "en sr-Cyrl", "en", "sr-Cyrl"),
        ("zh-TW", "zh-Hans en", "en", "en"),
        ("pt", "es en", "en", "en"),
        ("fi", "en de", "de-AT", "de"),
        ("fi", "de en-GB", "sv", "en-GB"),
        (None, "pl de", "sv", "pl"),
        ("nonsense", "pl de", "de", "de"),
    ],
)
def test_reader_gets_the_nearest_language(wanted, offered, default, best):
    assert best_language(wanted, iter(offered.split()), default) == best


SUBTAGS = st.sampled_from(["en", "zh", "sh", "no", "Hant", "TW", "419", "SU", "1996", "x", "prs"])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(max_size=12) | st.lists(SUBTAGS, max_size=4).map("_".join))
def test_any_text_is_refused_or_gives_a_tag_that_finds_itself(text):
    try:
        tag = clean_language(text)
    except Invalid:
        assert best_language(text, ["fi", "is"], "is") == "is"
    else:
        assert clean_language(tag) == tag
        assert best_language(text, ["fi", tag], "fi") == tag
