import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.addresses import clean_address, with_ascii_domain
from rules.errors import Invalid


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" Ada@Example.ORG\u00a0\r\n", "Ada@example.org"),
        ("o'brien+news@example.com", "o'brien+news@example.com"),
        ("ada@Bücher.example", "ada@bücher.example"),
        ("ada@xn--bcher-kva.example", "ada@bücher.example"),
        ("zoe\u0308@example.org", "zoë@example.org"),
        ("ada@acme.test", "ada@acme.test"),
        ("ada@LocalHost", "ada@localhost"),
        ("ada@app.localhost", "ada@app.localhost"),
        ("ada@corp.local", "ada@corp.local"),
    ],
)
def test_an_address_is_stored_in_one_form(typed, stored):
    assert clean_address(typed) == stored


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "empty"),
        ("ada", "@-sign"),
        ("ada@gmail", "period"),
        ("ada@example..org", "two periods"),
        ("Ada <ada@example.org>", "display name"),
        ("ada@example.org\r\nBcc: bo@example.org", "characters"),
        ("a\0@example.org", "characters"),
        ("=?utf-8?q?bo?=@example.org", "encoded word"),
        ("a" * 65 + "@example.org", "too long"),
        ("a" * 10_000, "longer than 254"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_address_is_refused_with_the_cause(typed, cause):
    with pytest.raises(Invalid, match=cause):
        clean_address(typed)


def test_an_international_domain_is_sent_as_the_same_domain():
    assert with_ascii_domain("zoë@faß.de") == "zoë@xn--fa-hia.de"


@given(st.text(max_size=6), st.text(max_size=4), st.sampled_from([".org", ".local", "localhost"]))
def test_any_text_is_refused_or_stored_in_a_stable_form_that_can_be_sent(local, domain, ending):
    try:
        stored = clean_address(f"a{local}@{domain}{ending}")
    except Invalid:
        return
    assert clean_address(stored) == stored
    assert with_ascii_domain(stored).rpartition("@")[2].isascii()
