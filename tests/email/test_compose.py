import quopri
from datetime import date, datetime
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.email.compose import Entry, Links, Look, digest_email, single_email, trial_email
from channels.wording import LANGUAGES, say
from rules.brand import Brand, Layout
from rules.content import Words
from rules.modes import EmailMode
from rules.zones import zone_of
from tests.support.emails import an_email, to_bytes
from tests.support.words import Page

LINKS = Links("https://n.example/settings?t=1&u=2", "https://n.example/unsubscribe?t=1")
ACME = Look(Brand("Acme & Co"))
AUTOMATIC = {"Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "OOF, AutoReply"}
MONDAY = date(2026, 10, 5)


def entry_of(title, body, url, confirm_url=None):
    return Entry(Words.plain(title, body), url, confirm_url)


ENTRY = entry_of("Bo replied", "Looks good.", "https://app.example/1?a=1&b=2")


def single(entry=ENTRY, links=LINKS, language="en", **options):
    return single_email(entry, links, language, ACME, **options)


def digest(entries, more=0, mode=EmailMode.DAILY, language="en"):
    return digest_email(entries, more, mode, MONDAY, LINKS, language, ACME)


def test_email_links_to_the_item_the_preferences_and_unsubscribing():
    email = single()
    assert Page(email.html).links == [ENTRY.url, LINKS.preferences, LINKS.unsubscribe]
    assert email.text == (
        f"Bo replied\n\nLooks good.\n\nView: {ENTRY.url}\n\n-- \nAcme & Co\n"
        f"Manage notification preferences: {LINKS.preferences}\nUnsubscribe: {LINKS.unsubscribe}\n"
    )
    assert email.headers == AUTOMATIC | {
        "List-Unsubscribe": f"<{LINKS.unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    assert len(email.html.encode()) < 3600


def test_mandatory_email_offers_no_unsubscribing():
    email = single(links=Links(LINKS.preferences, None))
    assert email.headers == AUTOMATIC
    assert "Unsubscribe" not in email.html + email.text


def test_text_is_literal_and_escaped_once_in_html():
    words = "Bo's <b>R&amp;D</b> {brand}"
    email = single(entry_of(words, f"{words}\r\nnext", None))
    assert email.subject == words
    assert email.text.startswith(f"{words}\n\n{words}\nnext")
    assert f"{words}\nnext" in Page(email.html).text
    assert "<br>\nnext" in email.html


def test_subject_is_one_short_line_and_never_empty():
    assert single(entry_of("a\r\nBcc: b\u2028c\0", "", None)).subject == "a Bcc: b c"
    assert single(entry_of(" \n", "", None)).subject == "New notification"
    long = single(entry_of("word " * 100, "", None))
    assert len(long.subject) <= 250
    assert long.text.count("word") == 100


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:text/html,a", "/relative"])
def test_only_a_web_address_becomes_a_link(url):
    for email in single(entry_of("a", "b", url)), digest([entry_of("a", "b", url)]):
        assert Page(email.html).links == [LINKS.preferences, LINKS.unsubscribe]


def test_reminder_asks_for_confirmation_by_the_readers_clock():
    deadline = datetime(2026, 10, 9, 17, tzinfo=zone_of("Europe/Berlin", None, {}))
    entry = entry_of("Neustart", "", ENTRY.url, "https://n.example/confirm")
    email = single(entry, language="de-AT", reminder=True, deadline=deadline)
    assert email.subject == "Erinnerung: Neustart"
    assert Page(email.html).links[:2] == [entry.confirm_url, entry.url]
    for part in email.text, email.html:
        assert "bis Freitag, 9. Oktober 2026, 17:00 (UTC+02:00)." in part


def test_digest_lists_its_entries_and_counts_the_rest():
    entries = [entry_of(f"Item {n}", "長" * 9000, f"https://app.example/{n}") for n in range(25)]
    email = digest(entries, more=1200, mode=EmailMode.WEEKLY)
    assert email.subject == "Your weekly digest: 1,225 notifications"
    assert Page(email.html).links[:25] == [entry.url for entry in entries]
    for part in email.text, email.html:
        assert "1,200 more notifications are waiting." in part
        assert part.count("長…") == 25
    assert len(email.html.encode()) < 50_000


def test_what_is_counted_and_not_shown_is_a_link_in_both_parts():
    links = Links(LINKS.preferences, None, "https://n.example/more?t=1&after=2")
    group = single(links=links, more=5)
    rest = digest_email([ENTRY], 5, EmailMode.DAILY, MONDAY, links, "en", ACME)
    for email in group, rest:
        assert Page(email.html).links == [ENTRY.url, links.more, links.preferences]
        assert f"\n\n5 more notifications are waiting.\nView: {links.more}\n\n-- " in email.text


def test_notice_can_be_confirmed_from_a_digest():
    email = digest([entry_of("Restart", "", None, "https://n.example/confirm")])
    assert email.subject == "Your daily digest: 1 notification"
    assert Page(email.html).links[0] == "https://n.example/confirm"
    assert "Confirm: https://n.example/confirm" in email.text
    assert "waiting" not in email.text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_email_speaks_the_readers_language(language):
    trial = trial_email(LINKS, language, ACME)
    assert "Acme" in trial.subject
    assert ('dir="rtl">\n<head>' in digest([ENTRY], language=language).html) == (
        language in ("ar", "he")
    )
    for email in trial, single(language=language), digest([ENTRY], 2, language=language):
        assert f'<html lang="{language}" dir=' in email.html
        assert say(language, "email.preferences") in Page(email.html).text


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.sampled_from("<>\"'&/a= \r\n\x85\x1c\x1f{}") | st.characters(codec="utf-8")))
def test_no_text_adds_markup_or_a_header(text):
    def emails(words):
        url = f"https://app.example/{words}"
        entry = entry_of(f"a{words}", f"b{words}", url, url)
        return single(entry, Links(url, url)), digest([entry])

    for email, plain in zip(emails(text), emails(""), strict=True):
        assert Page(email.html).shape == Page(plain.html).shape
        assert email.subject.splitlines() == [email.subject]
        assert all(value.isascii() and value.isprintable() for value in email.headers.values())


@pytest.mark.parametrize(
    ("letter", "path"),
    [
        ("a", "1"),
        ("ż", "1"),
        ("長", "1"),
        ("🔔", "1"),
        ('"', "1"),
        ("ع", "長" * 2000),
        ("a", "&" * 2000),
    ],
    ids=["Latin", "Polish", "Japanese", "emoji", "quotes", "long links", "links to escape"],
)
@pytest.mark.parametrize("padding", [0, 75_000])
def test_a_full_digest_stays_under_gmails_clipping_size_as_sent(letter, path, padding):
    source = "{{ content }}{{ footer }}" + "<p>Small print.</p>\n" * (padding // 21)
    look = Look(ACME.brand, Layout(uuid4(), source, False) if padding else None)
    links = Links(LINKS.preferences, LINKS.unsubscribe, None, "https://n.example/more?t=1")
    confirm = "https://n.example/confirm?token=" + "t" * 110
    entries = [entry_of(letter * 999, letter * 999, f"https://app.example/{path}", confirm)] * 25

    email = digest_email(entries, 0, EmailMode.DAILY, MONDAY, links, "en", look)

    assert len(to_bytes(an_email(html=email.html, text=email.text))) < 102_000
    assert len(quopri.encodestring(email.html.encode())) < 102_000
    assert len(Page(email.html).links) == 25 * 2 + 2
