import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.redaction import redact

quick = settings(max_examples=60)
TOKEN = "Zq9xW4kPa7LmN2vB8c"
LEAKS = [
    "<{}@example.org>:",
    "o'{}+x@bücher.example",
    "ada@{}.org",
    "to={}%40example.org",
    "Authorization: Bearer {}",
    "Authorization: Basic {}",
    "api_key={}",
    '{{"password": "a {}"}}',
    "X-Api-Key: {}",
    "re_12_{}",
    "whsec_{}",
    "tk_a-{}",
    "smtp://user:{}@mail.example.org",
    "smtp://user:a/{}#@mail.example.org",
    "https://example.org/unsubscribe/{}",
    "https://example.org/u?t={}",
    "https://example.org/{}/ada@example.org",
]


@pytest.mark.parametrize("leak", LEAKS)
def test_addresses_and_secrets_are_removed(leak):
    redacted = redact(f"550 before {leak.format(TOKEN)} after")
    assert TOKEN not in redacted
    assert redacted.startswith("550 before ")
    assert redacted.endswith(" after")


@pytest.mark.parametrize(
    "text",
    [
        "relation core_notifications does not exist",
        "Resend answered 403 invalid_api_key: API key is invalid",
        "535 5.7.139 basic authentication is disabled",
        "see https://support.example.com/mail/?p=NoSuchUser",
    ],
)
def test_the_cause_stays_readable(text):
    assert redact(text) == text


def test_a_secret_that_contains_another_is_removed_whole():
    assert redact("bad hunter2.extra", ["hunter2", "", "hunter2.extra"]) == "bad [redacted]"


def test_an_address_across_the_cut_is_not_left_in_part():
    assert "lovelace" not in redact("x " * 245 + "lovelace" + "a" * 20 + "@example.org")


@quick
@given(st.text(), st.sampled_from(LEAKS), st.text())
def test_no_surrounding_text_uncovers_a_leak(before, leak, after):
    assert TOKEN not in redact(f"{before} {leak.format(TOKEN)} {after}")


@quick
@given(st.text(), st.text(st.characters(min_codepoint=1, codec="utf-8")), st.text())
def test_a_given_secret_is_removed_wherever_it_stands(before, tail, after):
    secret = TOKEN + tail
    assert TOKEN not in redact(before + secret + after, [secret])


@quick
@given(st.text(st.characters() | st.sampled_from("\0\udc80@")), st.integers(1, 200))
def test_the_result_always_fits_a_text_column(text, repeats):
    redacted = redact(text * repeats)
    assert len(redacted) <= 500
    assert b"\0" not in redacted.encode()
