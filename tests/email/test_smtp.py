import asyncio
import ssl
from contextlib import aclosing
from urllib.parse import quote

import pytest
import trustme

from channels.email.adapters import open_adapter
from channels.email.smtp import SmtpAdapter
from channels.email.smtp_url import parse_smtp_url
from channels.sending import Attachment
from tests.support.emails import an_email, failure, to_bytes, verdict
from tests.support.mailbox import Mailbox
from tests.support.waiting import eventually

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


@pytest.fixture(params=["pipelining", "in turns"])
async def box(request):
    async with Mailbox() as box:
        box.pipelining = request.param == "pipelining"
        yield box


@pytest.fixture
async def smtp(box):
    async with aclosing(open_adapter(box.url)) as adapter:
        yield adapter


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def cafile(authority):
    with authority.cert_pem.tempfile() as path:
        yield quote(path)


def certificate(authority, name="127.0.0.1"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    return context


async def test_the_server_gets_the_exact_bytes_even_with_leading_dots(box, smtp):
    email = an_email(text="one\n.\n..two\n.three\nQUIT", to="o'brien+x@bücher.example")
    assert await smtp.send(email) is None
    [message] = box.to("o'brien+x@xn--bcher-kva.example")
    assert (message.sender, message.raw) == ("tocsin@example.org", to_bytes(email))


async def test_commands_are_sent_ahead_only_where_the_server_offers_that(box, smtp):
    await smtp.send(an_email())
    assert (len(box.messages), box.sent_ahead) == (1, box.pipelining)


@pytest.mark.parametrize(
    ("replies", "expected", "words"),
    [
        # RFC 2920 lets a server agree to DATA although it took no recipient.
        (b"250 ok\r\n450 4.2.0 Busy\r\n354 go\r\n", {"specific"}, "the recipient: 450 4.2.0 Busy"),
        (b"250\r\n450-4.2.0 Very\r\n450 4.2.0 busy\r\n554 no\r\n", {"specific"}, "Very 4.2.0 busy"),
        (b"250 ok\r\n450 4.2.0 Besch\xe4ftigt\r\n", {"specific"}, "Besch\ufffdftigt"),
        (b"250 ok\r\n250 ok\r\n", {"outage"}, "cannot be used: Connection lost"),
        (b"HTTP/1.1 400 Bad Request\r\n", {"outage"}, "its reply is not SMTP"),
        (b"250-more\r\n" * 4000, {"outage"}, "its reply is too long"),
        (b"250 " + b"long" * 10_000, {"outage"}, "its reply is too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_the_first_refusal_of_an_envelope_is_its_verdict(replies, expected, words):
    afterwards = asyncio.Future()

    async def serve(reader, writer):
        writer.write(b"220 ready\r\n")
        await reader.readline()
        writer.write(b"250-mail.test\r\n250 PIPELINING\r\n")
        await reader.readuntil(b"DATA\r\n")
        writer.write(replies)
        writer.write_eof()
        afterwards.set_result(await reader.read())
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        error = await failure(SmtpAdapter(f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"))
        assert await afterwards == (b"RSET\r\n" if b"554" in replies else b"")
    assert verdict(error) == expected
    assert words in str(error)


async def test_no_more_connections_are_opened_than_sends_run_at_once(box, smtp):
    for _ in range(5):
        await asyncio.gather(*(smtp.send(an_email()) for _ in range(4)))
    assert (len(box.messages), box.connections, box.peak_connections) == (20, 4, 4)
    await smtp.aclose()
    await eventually(lambda: box.open_connections == 0)


async def test_an_idle_connection_is_closed(box):
    async with aclosing(SmtpAdapter(box.url, idle_seconds=0.02)) as smtp:
        for _ in range(2):
            await smtp.send(an_email())
            await eventually(lambda: box.open_connections == 0)
    assert len(box.messages) == 2


async def test_a_connection_that_the_server_closed_is_replaced_silently(box, smtp):
    await smtp.send(an_email())
    await box.stop()
    await box.start()
    await smtp.send(an_email())
    assert (len(box.messages), box.connections) == (2, 2)


async def test_a_connection_at_its_message_limit_is_replaced_silently():
    async with Mailbox(per_connection=2) as box, aclosing(open_adapter(box.url)) as smtp:
        for _ in range(5):
            await smtp.send(an_email())
        box.refuse_next(452, text="4.5.3 Too many messages in this session")
        await smtp.send(an_email())
    assert (len(box.messages), box.connections) == (6, 4)


@pytest.mark.parametrize("reused", [False, True])
@pytest.mark.parametrize(
    ("step", "code", "expected"),
    [
        ("RCPT", 421, {"outage"}),
        ("RCPT", 451, set()),
        ("RCPT", 550, {"permanent", "specific", "bad_recipient"}),
        ("DATA", 421, {"outage"}),
        ("DATA", 451, set()),
        ("DATA", 550, {"permanent", "specific"}),
    ],
)
async def test_a_refusal_is_not_retried_and_spares_the_next_email(
    box, smtp, reused, step, code, expected
):
    if reused:
        await smtp.send(an_email(to="first@example.org"))
    box.refuse_next(code, at=step)
    assert verdict(await failure(smtp)) == expected
    await smtp.send(an_email(to="bo@example.org"))
    assert (len(box.to("ada@example.org")), len(box.to("bo@example.org"))) == (0, 1)
    assert box.connections == (2 if code == 421 else 1)


async def test_a_refused_or_malformed_sender_is_an_outage(box, smtp):
    box.refuse_next(550, at="MAIL")
    assert verdict(await failure(smtp)) == {"outage"}
    assert verdict(await failure(smtp, sender="Tocsin")) == {"outage"}


async def test_no_connection_is_an_outage_that_accepted_nothing(box, smtp):
    await smtp.send(an_email())
    await box.stop()
    assert verdict(await failure(smtp)) == {"outage"}


async def test_a_timeout_before_the_message_accepted_nothing(box):
    box.hang()
    async with aclosing(open_adapter(f"{box.url}?timeout=0.1")) as smtp:
        error = await failure(smtp)
    assert verdict(error) == {"outage"}
    assert "no answer within 0.1 s" in str(error)


async def test_a_line_dropped_after_the_message_may_have_accepted_it_and_is_not_resent(box, smtp):
    await smtp.send(an_email(to="first@example.org"))
    box.accept_then_drop()
    assert verdict(await failure(smtp)) == {"outage", "maybe_accepted"}
    assert len(box.to("ada@example.org")) == 1


async def test_a_cancelled_send_leaves_no_half_used_connection(box, smtp):
    box.hang()
    sending = asyncio.create_task(smtp.send(an_email()))
    await eventually(lambda: box.hanging)
    sending.cancel()
    await eventually(lambda: box.open_connections == 0)
    box.release()
    await smtp.send(an_email(to="bo@example.org"))
    assert [message.to for message in box.messages] == ["bo@example.org"]


async def test_an_accented_mailbox_is_sent_where_the_server_can_take_it(box, smtp):
    await smtp.send(an_email(to="zoë@example.org"))
    assert "\r\nTo: zoë@example.org\r\n".encode() in box.to("zoë@example.org")[0].raw


async def test_an_accented_mailbox_fails_with_the_cause_elsewhere():
    async with Mailbox(smtputf8=False) as box, aclosing(open_adapter(box.url)) as smtp:
        error = await failure(smtp, to="zoë@example.org")
        await box.stop()
        await box.start()
        await smtp.send(an_email())
    assert [message.to for message in box.messages] == ["ada@example.org"]
    assert verdict(error) == {"permanent", "specific"}
    assert "SMTPUTF8" in str(error)


@pytest.mark.parametrize("mode", ["tls", "starttls"])
async def test_login_over_verified_tls_with_percent_encoded_credentials(authority, cafile, mode):
    async with Mailbox(login=("me@acme", "p/ss#é"), **{mode: certificate(authority)}) as box:
        url = box.url.replace("://", "://me%40acme:p%2Fss%23%C3%A9@")
        async with aclosing(open_adapter(f"{url}?starttls=true&cafile={cafile}")) as smtp:
            await smtp.send(an_email(attachments=(Attachment("a.bin", "a/b", bytes(900_000)),)))
            await smtp.send(an_email())
    assert (len(box.messages), box.connections) == (2, 1)
    assert set(smtp.secrets) == {"p/ss#é", "p%2Fss%23%C3%A9"}


@pytest.mark.parametrize("mode", ["tls", "starttls"])
@pytest.mark.parametrize("fault", ["unknown authority", "other name"])
async def test_nothing_is_sent_past_a_bad_certificate(authority, cafile, mode, fault):
    other = fault == "other name"
    context = certificate(authority, "other.test") if other else certificate(trustme.CA())
    async with Mailbox(**{mode: context}) as box:
        error = await failure(open_adapter(f"{box.url}?starttls=true&cafile={cafile}"))
    assert (verdict(error), box.messages) == ({"outage"}, [])
    assert "certificate verify failed" in str(error)


async def test_nothing_is_sent_when_required_starttls_is_not_offered(box):
    error = await failure(open_adapter(f"{box.url}?starttls=true"))
    assert (verdict(error), box.messages) == ({"outage"}, [])
    assert "STARTTLS" in str(error)


@pytest.mark.parametrize(("credentials", "code"), [("me:wrong@", "535"), ("", "530")])
async def test_a_wrong_or_missing_login_is_an_outage(credentials, code):
    async with Mailbox(login=("me", "right")) as box:
        error = await failure(open_adapter(box.url.replace("://", f"://{credentials}")))
    assert verdict(error) == {"outage"}
    assert f": {code} " in str(error)


@pytest.mark.parametrize(
    ("url", "port", "starttls"),
    [
        ("smtp://mail.example.org", 587, True),
        ("smtp://localhost.example.org:25", 25, True),
        ("smtps://mail.example.org", 465, False),
        ("smtp://localhost", 25, False),
        ("smtp://[::1]:1025/", 1025, False),
    ],
)
def test_starttls_is_required_except_on_loopback(url, port, starttls):
    server = parse_smtp_url(url)
    assert (server.port, server.starttls) == (port, starttls)
