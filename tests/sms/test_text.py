"""What a message says, and what it costs."""

import re
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.base import Setup
from channels.letters import Letter, Notice, Person
from channels.links import SignedLinks
from channels.sending import DoesNotFit
from channels.sms.channel import SmsChannel
from channels.sms.segments import GSM, is_gsm, segments
from channels.wording import LANGUAGES
from channels.wording.events import Button
from config.settings import Settings
from rules.tokens import Tokens

URL = "https://example.org/updates/7"
PUBLIC = "https://notify.example.org"
ANSWER = re.compile(rf"{PUBLIC}/a\?[0-9A-Za-z]{{33}}$")
SETTINGS = Settings.model_construct(public_url=PUBLIC, language_zones={})
CHANNEL = SmsChannel(Setup({}, None, "", SETTINGS, SignedLinks(PUBLIC, Tokens("s" * 32))))


def written(title="Restart", body="", language="en", most=None, transactional=False, **notice):
    given = {"url": None, "buttons": [], "answer_url": None, "deadline": None, "reminder": False}
    options = {"sms": {"max_segments": most}} if most else {}
    notices = [Notice(uuid4(), "t", title, body, options=options, **given | notice)]
    user = Person("ada", "Ada", None, language, "Europe/Warsaw", {}, {})
    letter = Letter(
        *(uuid4(), "", "immediate", user, language, [] if title is None else notices),
        *(0, frozenset(), True, uuid4()),
        transactional=transactional,
    )
    return CHANNEL.write(letter)


def test_segments_are_counted_as_they_are_billed():
    for text, count in [
        ("a" * 160, 1),
        ("a" * 161, 2),
        ("é" * 306, 2),
        ("a" * 307, 3),
        ("€" * 80, 1),
        ("€" * 80 + "a", 2),
        ("a" * 151 + "€" + "a" * 153, 2),
        ("a" * 152 + "€" + "a" * 152, 3),
        ("ą" * 70, 1),
        ("a" * 70 + "`", 2),
        ("€" * 69 + "ą", 1),
        ("ą" * 134, 2),
        ("ą" * 135, 3),
        ("🙂" * 35, 1),
        ("🙂" * 35 + "a", 2),
        ("a" * 65 + "🙂" + "a" * 67, 2),
        ("a" * 66 + "🙂" + "a" * 66, 3),
    ]:
        assert segments(text) == count, text
    assert len(GSM) == 127 + 10


def test_punctuation_alone_never_forces_the_dear_encoding():
    for body, sent in [
        ("“It\u2019s \u2068Bo\u2069\u200f” \u2013 5\u202fPM…", '"It\'s Bo" - 5 PM...'),
        ("cafe\u0301", "café"),
        ("“https://example.org/a”", '"https://example.org/a"'),
        # These are dear anyway, and stay as they were typed.
        ("“Zażółć”…", None),
        ("https://example.org/1\u20132", None),
    ]:
        assert written(body=body).text == f"Restart\n{sent or body}"
    assert written(url="https://example.org/żółw").text.endswith("/%C5%BC%C3%B3%C5%82w")


def test_tocsins_own_words_never_force_the_dear_encoding():
    for language in LANGUAGES:
        for month in range(1, 13):
            asks = {"answer_url": "yes", "deadline": datetime(2030, month, 9, 16, tzinfo=UTC)}
            for title in ("Restart", ""):
                assert is_gsm(written(title, language=language, reminder=True, **asks).text)
    assert written(language="pl", reminder=True, **asks).text.startswith(
        "Przypomnienie: Restart\nOdpowiedz do 9 gru 2030, 17:00 (UTC+01:00) na stronie https:"
    )
    assert written("עדכון", language="he", reminder=True).text == "תזכורת: עדכון"
    assert written(None, language="pl").text.startswith("Wiadomosc testowa od Tocsin\n")
    assert written(None, language="ja").text.startswith("Tocsinからのテスト")


def test_a_long_message_is_cut_in_its_body_and_keeps_its_links():
    guide = Button("guide", "Guide", "secondary", "https://example.org/guide")
    asks = {"url": URL, "buttons": [guide], "answer_url": "yes"}
    # The emoji is beyond the cut, so it costs nothing.
    content = written(body="many words " * 90 + f"🙂 {URL}", **asks)

    title, body, *links, answer = content.text.split("\n")
    assert (title, links) == ("Restart", [URL, f"Guide: {guide.url}"])
    assert re.fullmatch("(many |words )+...", body)
    assert ANSWER.search(answer)
    assert (content.units, content.payload["encoding"]) == (3, "GSM-7")
    assert len(content.text) > 3 * 153 - 10
    assert written(body="many words " * 90, most=10, **asks).text.count("many") == 90
    assert written(body=f"See {URL}.", url=URL).text.count(URL) == 1


def test_a_link_that_leaves_no_room_is_left_out_whole_but_never_the_answers():
    text = written(url=URL + "7" * 500, answer_url="yes").text
    assert ANSWER.sub("", text) == "Restart\nAnswer at "
    with pytest.raises(DoesNotFit, match="takes 2 segments, and its type allows 1"):
        written("Zażółć gęślą jaźń", answer_url="yes", most=1)


def test_a_transactional_message_is_whole_or_refused():
    body = "word " * 100 + "Your code is 493817"
    assert written(body=body, transactional=True, most=4).text.endswith("493817")
    with pytest.raises(DoesNotFit, match="never cut") as refusal:
        written(body=body, transactional=True)
    assert "493817" not in str(refusal.value)


PIECES = ["word ", "ą", "€", "…", "\n", "o\u0308", "🇵🇱", "👩🏽‍🚀", "語" * 9, f" {URL} "]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6), st.integers(2, 10))
def test_whatever_is_cut_fits_and_ends_between_symbols_and_links(pieces, most):
    content = written(body="".join(pieces * 400), most=most, answer_url="yes")

    assert segments(content.text) == content.units <= most
    assert ANSWER.search(content.text)
    rest = content.text.removeprefix("Restart").rpartition("\n")[0]
    for whole in (URL, *(piece.strip() for piece in PIECES), "語", "ö", "..."):
        rest = rest.replace(whole, "")
    assert not rest.strip(" \nword")
