"""Sends over SMTP, on connections that are kept for the next message."""

import asyncio
from collections import deque
from contextlib import suppress
from time import monotonic

from aiosmtplib import (
    SMTP,
    SMTPException,
    SMTPResponse,
    SMTPResponseException,
    SMTPServerDisconnected,
)

from channels.email.headers import parse_sender, wire_address
from channels.email.message import Email
from channels.email.mime import to_parts
from channels.email.smtp_oauth import AccessTokens
from channels.email.smtp_replies import Phase, may_be_session_limit, refusal
from channels.email.smtp_session import open_session
from channels.email.smtp_url import parse_smtp_url
from channels.email.smtp_wire import Wire
from channels.email.urls import split_url
from channels.sending import SendError, upload_seconds
from config.settings import Settings

IDLE_SECONDS = 20.0
RESET_SECONDS = 1
# Each step, and the first digit of the reply that agrees to it.
_ENVELOPE = (Phase.MAIL, 2), (Phase.RCPT, 2), (Phase.DATA, 3)


class _Spent(Exception):
    """A reused connection takes no more mail, and none of this message was handed over."""


class _Connection:
    def __init__(self, client: SMTP) -> None:
        self._pipelines = client.supports_extension("pipelining")
        self._takes_utf8 = client.supports_extension("smtputf8")
        self._wire = Wire(client)
        self.reused = False
        self.ready = True
        self.awaiting_verdict = False
        self.idle_since = 0.0

    async def send(self, sender: str, recipient: str, message: list[bytes]) -> None:
        option = self._utf8_option(sender, recipient)
        self.ready = False
        try:
            await self._announce(f"MAIL FROM:<{sender}>{option}\r\n", f"RCPT TO:<{recipient}>\r\n")
            *first, last = message[0].replace(b"\n.", b"\n.."), *message[1:]
            for part in first:
                await self._wire.stream(part)
            self._wire.write(last + b".\r\n")
        except SMTPServerDisconnected:
            if self.reused:
                raise _Spent from None
            raise
        self.awaiting_verdict = True
        reply = await self._wire.reply()
        self.awaiting_verdict = False
        if reply.code // 100 != 2:
            error = refusal(Phase.DATA, reply.code, reply.message)
            # Kept open, a connection that was one too many would go on counting.
            self.ready = reply.code != 421 and not error.outage
            raise error
        self.ready = True

    def close(self) -> None:
        if self.ready:
            self._wire.quit()
        else:
            self._wire.abort()

    def _utf8_option(self, sender: str, recipient: str) -> str:
        if sender.isascii() and recipient.isascii():
            return ""
        if not self._takes_utf8:
            whose = "recipient" if sender.isascii() else "sender"
            raise SendError(
                f"The {whose}'s address has non-ASCII letters before the at sign, "
                "and the SMTP server does not offer SMTPUTF8.",
                permanent=sender.isascii(),
                specific=sender.isascii(),
                bad_sender=not sender.isascii(),
            )
        return " SMTPUTF8"

    async def _announce(self, mail: str, rcpt: str) -> None:
        """In one round trip instead of three, where the server offers that (RFC 2920)."""
        commands = mail.encode(), rcpt.encode(), b"DATA\r\n"
        if self._pipelines:
            self._wire.write(b"".join(commands))
        for place, (step, expected_class) in enumerate(_ENVELOPE):
            if not self._pipelines:
                self._wire.write(commands[place])
            reply = await self._wire.reply()
            if reply.code // 100 != expected_class:
                unanswered = len(commands) - place - 1 if self._pipelines else 0
                raise await self._refused(step, reply, unanswered)

    async def _refused(self, step: Phase, reply: SMTPResponse, unanswered: int) -> Exception:
        if self.reused and may_be_session_limit(step, reply.code, reply.message):
            return _Spent()
        error = refusal(step, reply.code, reply.message)
        if not error.outage:
            # The verdict stands whatever becomes of the connection.
            with suppress(SMTPException, TimeoutError):
                async with asyncio.timeout(RESET_SECONDS):
                    self.ready = await self._reset(unanswered)
        return error

    async def _reset(self, unanswered: int) -> bool:
        for _ in range(unanswered):
            # A server may agree to DATA with no recipient, and would take RSET for the message.
            if (await self._wire.reply()).code < 400:
                return False
        self._wire.write(b"RSET\r\n")
        return (await self._wire.reply()).code == 250


class SmtpAdapter:
    rate: float | None = None
    idempotent = False
    takes_attachments = True

    def __init__(
        self, url: str, settings: Settings | None = None, idle_seconds: float = IDLE_SECONDS
    ) -> None:
        self._server = server = parse_smtp_url(url, settings)
        # A share of the time, so that an endpoint that hangs is named as the cause.
        self._tokens = AccessTokens(server.grant, server.timeout / 3) if server.grant else None
        self._idle_seconds = idle_seconds
        # The newest is reused first, so that those a burst left behind grow old and are closed.
        self._idle: deque[_Connection] = deque()
        self._sweep: asyncio.TimerHandle | None = None
        self._closed = False
        spellings = {
            server.password,
            split_url(url).password,
            *(server.grant.secrets if server.grant else ()),
        }
        self.secrets = tuple(sorted(filter(None, spellings)))

    async def send(self, email: Email) -> str | None:
        envelope = parse_sender(email.sender).address, wire_address(email.to), to_parts(email)
        connection = self._idle.pop() if self._idle else None
        try:
            async with asyncio.timeout(self._server.timeout + upload_seconds(email.attachments)):
                if connection:
                    try:
                        await connection.send(*envelope)
                        return None
                    except _Spent:
                        connection.close()
                connection = await self._connect()
                await connection.send(*envelope)
                return None
        except (SMTPException, OSError, ValueError) as error:
            raise self._outage(error, bool(connection and connection.awaiting_verdict)) from error
        finally:
            if connection:
                self._release(connection)

    async def try_connection(self) -> str:
        """Connects, secures and logs in as a send would, and says what it did."""
        server = self._server
        try:
            async with asyncio.timeout(server.timeout):
                (await self._connect()).close()
        except (SMTPException, OSError, ValueError) as error:
            raise self._outage(error, maybe_accepted=False) from error
        secured = "with TLS" if server.tls_context else "without TLS"
        did = "took the login" if server.username else "answers"
        greeted = f", greeted as {server.ehlo}" if server.ehlo else ""
        return f"{server.host}:{server.port} {did}, {secured}{greeted}"

    async def aclose(self) -> None:
        self._closed = True
        if self._sweep:
            self._sweep.cancel()
        while self._idle:
            self._idle.pop().close()
        if self._tokens:
            await self._tokens.aclose()

    async def _connect(self) -> _Connection:
        return _Connection(await open_session(self._server, self._tokens))

    def _outage(self, error: Exception, maybe_accepted: bool) -> SendError:
        server = self._server
        if isinstance(error, TimeoutError):
            cause = f"no answer within {server.timeout:g} s"
        elif isinstance(error, SMTPResponseException):
            cause = f"{error.code} {error.message}"
        else:
            cause = str(error)
        what = "did not confirm the message" if maybe_accepted else "cannot be used"
        return SendError(
            f"The SMTP server {server.host}:{server.port} {what}: {cause}",
            outage=True,
            maybe_accepted=maybe_accepted,
        )

    def _release(self, connection: _Connection) -> None:
        if self._closed or not connection.ready:
            connection.close()
            return
        connection.reused = True
        connection.idle_since = monotonic()
        self._idle.append(connection)
        if self._sweep is None:
            self._close_old_connections()

    def _close_old_connections(self) -> None:
        self._sweep = None
        while self._idle:
            left = self._idle[0].idle_since + self._idle_seconds - monotonic()
            if left > 0:
                loop = asyncio.get_running_loop()
                self._sweep = loop.call_later(left, self._close_old_connections)
                return
            self._idle.popleft().close()
