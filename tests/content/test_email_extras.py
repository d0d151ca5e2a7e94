"""Reply-To, threading, headers and files."""

import random
from base64 import b64decode, b64encode

import pytest
from pydantic import ValidationError

from channels.sending import Attachment
from rules.events import NewEvent
from tests.support.emails import an_email, to_bytes
from tests.support.mailbox import Message
from tests.support.resend_fake import ResendFake

PDF = b"%PDF\r\n.\r\n" + random.Random(1).randbytes(600_000)


def file(content=PDF, filename="invoice.pdf", **more):
    return {"filename": filename, "content": b64encode(content).decode(), **more}


def files_in(message):
    parts = message.headers.iter_attachments()
    return [(p.get_filename(), p.get_content_type(), p.get_payload(decode=True)) for p in parts]


@pytest.mark.parametrize(
    "name", ["a b.pdf", 'a";b=".pdf', "請求書" * 60 + ".pdf", "é.pdf"], ids=range(4)
)
@pytest.mark.parametrize("size", [1, 57, 58])
def test_the_standard_parser_reads_files_back(name, size):
    files = (
        Attachment(name, "application/pdf", PDF[:size]),
        Attachment("b.eml", "message/rfc822", b"b"),
    )
    headers = {"Reply-To": '"Zoë, Help" <help@bücher.example>'}
    message = Message(None, None, to_bytes(an_email(attachments=files, headers=headers)))

    assert files_in(message) == [
        (name, "application/pdf", PDF[:size]),
        ("b.eml", "application/octet-stream", b"b"),
    ]
    assert (message.text, message.html) == (an_email().text, an_email().html)
    [reply_to] = message.headers["Reply-To"].addresses
    assert (reply_to.display_name, reply_to.domain) == ("Zoë, Help", "xn--bcher-kva.example")
    assert not any(part.defects for part in message.headers.walk())
    assert max(map(len, message.raw.splitlines())) < 998


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"headers": {"Bcc": "eve@example.org"}}, "headers.Bcc"),
        ({"headers": {"List-Unsubscribe": "<https://a.example>"}}, "headers.List-Unsubscribe"),
        ({"headers": {"X-A: 1\r\nBcc": "a"}}, "headers.X-A"),
        ({"headers": {"X-A": "1\r\nBcc: eve@example.org"}}, "headers.X-A"),
        ({"headers": {"X-A": "1", "x-a": "2"}}, "headers"),
        ({"reply_to": "a@example.org, b@example.org"}, "reply_to"),
        ({"reply_to": "A <a@example.org>, B <b@example.org>"}, "reply_to"),
        ({"attachments": [file(b"a", "../a")]}, "attachments.0.filename"),
        ({"attachments": [file(b"a", "a\u202efdp.exe")]}, "attachments.0.filename"),
        ({"attachments": [file(b"a", content_type="a/b\r\nBcc: c")]}, "attachments.0.content_type"),
        ({"attachments": [file(b"a") | {"content": "%PDF"}]}, "attachments.0.content"),
        ({"attachments": [file(b"")]}, "attachments.0.content"),
    ],
    ids=range(12),
)
def test_what_could_not_be_sent_as_given_is_refused_by_name(given, field):
    with pytest.raises(ValidationError) as refused:
        NewEvent(type="comment", to=["ada"], **given)
    assert ".".join(map(str, refused.value.errors()[0]["loc"])).startswith(field)


def test_names_that_systems_give_files_are_taken():
    for name in ("Screenshot at 9.41\u202fPM.png", "請求書\u30003月.pdf", "نامه\u200cها.pdf"):
        assert (
            NewEvent(type="a", to=[], attachments=[file(b"a", name)]).attachments[0].filename
            == name
        )


async def test_over_smtp_with_a_retry_a_digest_and_a_group(forum):
    await forum.call("PUT", "/v1/brand", {"reply_to": "help@example.org"})
    await forum.add_type("closed", group_window="PT5M")
    await forum.add_user("bo")
    await forum.prefer("bo", "closed", email_mode="daily")
    await forum.notify(group="issue 7")
    await forum.wait_for_mail(1)
    await forum.notify(group="issue 8")
    first, other = await forum.wait_for_mail(2)

    forum.mailbox.refuse_next(451)
    extras = {"reply_to": "Issue 7 <r+7@example.org>", "headers": {"List-Id": "<a.example.org>"}}
    event = await forum.notify(
        "closed", to=["ada", "bo"], group="issue 7", attachments=[file()], **extras
    )
    await forum.wait_for_mail(3)
    await forum.settle()
    [waiting] = await forum.deliveries(status="pending")
    await forum.skip_to(waiting["next_attempt_at"])

    for message in (await forum.wait_for_mail(4))[2:]:
        assert files_in(message) == [("invoice.pdf", "application/pdf", PDF)]
        assert message.headers["Reply-To"] == "Issue 7 <r+7@example.org>"
        assert message.headers["List-Id"] == "<a.example.org>"
        assert message.headers["References"] == message.headers["In-Reply-To"]
        assert message.headers["References"] == first.headers["References"]
    assert other.headers["References"] != first.headers["References"]
    assert first.headers["Reply-To"] == "help@example.org"
    assert await forum.sql("SELECT count(*) FROM attachments") == [(1,)]
    shown = (await forum.get(f"/v1/notifications/{event}"))["attachments"]
    assert shown == [
        {"filename": "invoice.pdf", "content_type": "application/pdf", "size": len(PDF)}
    ]


@pytest.mark.settings(worker=False)
async def test_files_may_be_10_mib_in_all(forum):
    half = file(bytes(5 * 1024 * 1024))
    event = {"type": "comment", "to": ["ada"], "data": {"who": "Bo"}}
    reply = await forum.api.post(
        "/v1/notifications", json=event | {"attachments": [half, half, file(b"a")]}
    )
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "attachments")
    assert await forum.sql("SELECT FROM notifications") == []
    await forum.notify(attachments=[half, half])


async def test_through_resend_a_backlog_with_files_goes_one_by_one(make_stack):
    async with ResendFake() as resend:
        stack = await make_stack(email_url=resend.url, email_rate=1000)
        await stack.add_type()
        users = await stack.add_users(60)
        extras = {"reply_to": "help@example.org", "group": "7", "headers": {"X-Issue": "7"}}
        await stack.notify(to=users, attachments=[file(b"%PDF")], **extras)
        await stack.settle()

    assert len(resend.emails) == 60
    for email in resend.emails:
        assert [(f["filename"], b64decode(f["content"])) for f in email.attachments] == [
            ("invoice.pdf", b"%PDF")
        ]
        assert email.reply_to == "help@example.org"
        assert {"X-Issue", "References", "In-Reply-To"} <= email.headers.keys()
