import re
from datetime import timedelta, timezone
from email.header import decode_header, make_header

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from channels.sending import SendError
from tests.support.emails import an_email, flags, to_bytes
from tests.support.mailbox import Message

TRAPS = ["\r\n", "\r", "\n", "\n.\n", " \n", "\0", "\x85", "\u2028", "=?utf-8?q?a=0Ab?=", "=", "🔔"]
TRAPS += ["\n--=_tocsin--\n", "x" * 74, "é" * 30, " ", "\t", '"', "\\", "y" * 1000]
texts = st.lists(st.text(max_size=8) | st.sampled_from(TRAPS), max_size=8).map("".join)


def parsed(**changes):
    return Message(None, None, to_bytes(an_email(**changes)))


def as_one_line(text):
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).strip()


@settings(max_examples=120)
@given(subject=texts, text=texts, html=texts)
@example(subject="Hi\r\nBcc: eve@example.org", text="x" * 75 + " \n.", html="ends in a space ")
def test_the_standard_parser_reads_back_what_was_meant(subject, text, html):
    message = parsed(subject=subject, text=text, html=html)

    assert message.subject == as_one_line(subject)
    assert message.text == re.sub("\r\n?", "\n", text)
    assert message.html == re.sub("\r\n?", "\n", html)
    assert len(message.headers.keys()) == 7
    assert [(part.get_content_type(), part.defects) for part in message.headers.walk()] == [
        ("multipart/alternative", []),
        ("text/plain", []),
        ("text/html", []),
    ]
    assert re.fullmatch(rb"([\t -~]{0,998}\r\n)+", message.raw)
    assert all(len(line) <= 76 for line in message.raw.splitlines() if b"=?utf-8?b?" in line)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Plain words.\n" * 200, "7bit"),
        ("x" * 901, "quoted-printable"),
        ("Only one café among many other words.", "quoted-printable"),
        ("通知があります。" * 20, "base64"),
    ],
    ids=["ASCII", "a long line", "Latin", "Japanese"],
)
def test_a_body_goes_in_the_encoding_that_keeps_it_smallest(text, encoding):
    message = parsed(text=text)
    assert message.headers.get_body(["plain"])["Content-Transfer-Encoding"] == encoding
    assert message.text == text


@pytest.mark.parametrize(
    ("sender", "name"),
    [
        ("news@example.org", ""),
        ("Acme, Inc. <news@example.org>", "Acme, Inc."),
        ('"Acme \\"News\\" <3" <news@example.org>', 'Acme "News" <3'),
        ("Zoë's Café <news@example.org>", "Zoë's Café"),
        ("=?utf-8?q?x?= <news@example.org>", "=?utf-8?q?x?="),
    ],
)
def test_the_sender_keeps_its_name(sender, name):
    [address] = parsed(sender=sender).headers["From"].addresses
    assert (address.display_name, address.addr_spec) == (name, "news@example.org")


def test_a_long_international_name_is_split_between_characters():
    name = "Служба уведомлений компании Тоцсин"
    header = dict(parsed(sender=f"{name} <news@example.org>").headers.raw_items())["From"]
    assert str(make_header(decode_header(header))) == f"{name} <news@example.org>"


def test_equal_emails_give_equal_bytes():
    first = an_email(headers={"X-A": "1", "X-B": "2"})
    east = first.date.astimezone(timezone(timedelta(hours=9)))
    assert to_bytes(an_email(headers={"X-B": "2", "X-A": "1"}, date=east)) == to_bytes(first)


def test_id_and_date_come_from_the_email_and_domains_are_ascii():
    headers = parsed(sender="news@faß.de", to="ada@bücher.example").headers
    assert headers["Message-ID"] == f"<{an_email().id}@xn--fa-hia.de>"
    assert headers["Date"].datetime == an_email().date
    assert headers["To"] == "ada@xn--bcher-kva.example"


@pytest.mark.parametrize(("path", "sent"), [("t" * 400, "t" * 400), ("é?a=%20", "%C3%A9?a=%20")])
def test_list_unsubscribe_is_neither_folded_nor_made_an_encoded_word(path, sent):
    raw = parsed(
        headers={
            "List-Unsubscribe": f"<https://example.org/{path}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
    ).raw
    assert f"\r\nList-Unsubscribe: <https://example.org/{sent}>\r\n".encode() in raw
    assert b"\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n" in raw


def test_a_header_value_cannot_start_another_header():
    headers = parsed(headers={"X-Note": "é\r\nBcc: eve@example.org"}).headers
    assert (headers["X-Note"], headers["Bcc"]) == ("é Bcc: eve@example.org", None)


@pytest.mark.parametrize(
    "changes",
    [
        {"headers": {"X\r\nBcc": "x"}},
        {"headers": {"bcc": "eve@example.org"}},
        {"headers": {"X-Long": "x" * 999}},
        {"to": "ada@example.org>\r\nRCPT TO:<eve@example.org"},
        {"to": "ada@☃.example"},
    ],
)
def test_what_cannot_be_sent_safely_is_refused_for_good(changes):
    with pytest.raises(SendError) as caught:
        parsed(**changes)
    assert flags(caught.value) == {"permanent"}
