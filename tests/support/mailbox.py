"""A real SMTP server on loopback, in the test's event loop, that misbehaves on request."""

import asyncio
import time
from collections import deque
from email import message_from_bytes, policy
from functools import cached_property

from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.ports import kept_port

WORDING = {
    421: "4.3.2 Service shutting down",
    450: "4.2.0 <{}>: Mailbox busy",
    451: "4.3.0 Try again later",
    452: "4.2.2 <{}>: Mailbox full",
    530: "5.7.0 Authentication required",
    550: "5.1.1 <{}>: No such user",
    552: "5.2.2 <{}>: Mailbox full",
    554: "5.7.1 Refused by policy",
}


class Message:
    """`to` is the envelope's recipient. `text` and `html` have plain newlines."""

    def __init__(self, sender, to, raw):
        self.sender = sender
        self.to = to
        self.raw = raw

    def __repr__(self):
        return f"<Message to {self.to}: {self.subject!r}>"

    @cached_property
    def headers(self):
        """The parsed message: look headers up in any case."""
        return message_from_bytes(self.raw, policy=policy.default)

    @property
    def subject(self):
        return str(self.headers["Subject"])

    @cached_property
    def text(self):
        return self._body("plain")

    @cached_property
    def html(self):
        return self._body("html")

    def _body(self, subtype):
        return self.headers.get_body((subtype,)).get_content().replace("\r\n", "\n")


class Mailbox:
    """`async with Mailbox() as box`, and give `box.url` to Tocsin.

    tls and starttls take a server's SSL context; login is the (user, password) to insist on.
    """

    def __init__(self, *, tls=None, starttls=None, login=None, smtputf8=True, per_connection=None):
        self.pipelining = True
        # Times that a client did not wait for the reply to MAIL.
        self.sent_ahead = 0
        self.messages = []
        self.port = kept_port()
        self.connections = 0
        self.peak_connections = 0
        self.hanging = 0
        self.refusals = 0
        # Set these for a server that turns further connections away, and for one that is far off.
        self.most_connections, self.latency = None, 0
        self._tls = tls
        self._login = login
        self._per_connection = per_connection
        self._options = {"tls_context": starttls, "enable_SMTPUTF8": smtputf8}
        self._sessions = set()
        self._server = None
        self._next_refusals = {"MAIL": deque(), "RCPT": deque(), "DATA": deque()}
        self._refused = {}
        self._everyone = self._throttle = self._greylist = None
        self._accepted_at = deque()
        self._drops = 0
        self._released = asyncio.Event()
        self._released.set()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    @property
    def url(self):
        return f"{'smtps' if self._tls else 'smtp'}://127.0.0.1:{self.port}"

    @property
    def open_connections(self):
        return len(self._sessions)

    def to(self, address):
        return [message for message in self.messages if message.to == address]

    def refuse_next(self, code, times=1, *, text=None, at="RCPT"):
        """`at` is MAIL, RCPT, or DATA for the reply to the whole message."""
        self._next_refusals[at].extend([(code, text)] * times)

    def refuse(self, address, code=550, *, text=None):
        self._refused[address] = code, text

    def accept(self, address):
        self._refused.pop(address, None)

    def refuse_everyone(self, reply, *, at="RCPT", after=0, about=b""):
        """Once `after` more are taken, and until `relent`. `about` narrows it to such content."""
        self._everyone = reply, at, len(self.messages) + after, about

    def throttle(self, each_second, reply="454 Throttling failure: Maximum sending rate exceeded."):
        """As Amazon SES does: it refuses the whole message, and counts only those that it takes."""
        self._throttle = each_second, reply

    def greylist(self, reply="450 4.2.0 <{}>: Recipient address rejected: Greylisted"):
        """Refuses each address until `age_greylist` is called after its first try."""
        self._greylist = reply, set(), set()

    def age_greylist(self):
        _, tried, passed = self._greylist
        passed |= tried

    def relent(self):
        self._everyone = self._throttle = self._greylist = None

    def hang(self):
        """Give no reply to RCPT until `release`. `hanging` counts the senders that wait."""
        self._released.clear()

    def release(self):
        self._released.set()

    def accept_then_drop(self, times=1):
        """Keep the message, then close the connection without saying so."""
        self._drops += times

    async def start(self):
        self._server = await asyncio.get_running_loop().create_server(
            lambda: _Session(self), "127.0.0.1", self.port, ssl=self._tls
        )

    async def stop(self):
        """Stop listening and cut every connection. `start` listens on the same port again."""
        self._server.close()
        for session in list(self._sessions):
            session.transport.abort()
        await self._server.wait_closed()
        await asyncio.sleep(0)

    async def handle_EHLO(self, server, session, envelope, hostname, lines):
        session.host_name = hostname
        return [lines[0], *(["250-PIPELINING"] if self.pipelining else []), *lines[1:]]

    async def handle_MAIL(self, server, session, envelope, address, options):
        if server._reader._buffer:
            self.sent_ahead += 1
            if not self.pipelining:
                return "554 5.5.0 SMTP protocol synchronization error"
        if self._login and not session.authenticated:
            return _reply(530, None, address)
        if server.accepted == self._per_connection:
            return "421 4.7.0 Too many messages on this connection"
        if refusal := self._next_refusal("MAIL", address):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.hanging += 1
        try:
            await self._released.wait()
        finally:
            self.hanging -= 1
        if address in self._refused:
            return _reply(*self._refused[address], address)
        if refusal := self._next_refusal("RCPT", address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.latency:
            await asyncio.sleep(self.latency)
        if refusal := self._next_refusal("DATA", envelope.rcpt_tos[0], envelope.content):
            return refusal
        self._accepted_at.append(time.monotonic())
        self.messages += [
            Message(envelope.mail_from, to, envelope.content) for to in envelope.rcpt_tos
        ]
        server.accepted += 1
        if self._drops:
            self._drops -= 1
            server.transport.abort()
        return "250 OK"

    def _next_refusal(self, step, address, content=b""):
        waiting = self._next_refusals[step]
        if waiting:
            return _reply(*waiting.popleft(), address)
        reply = self._standing_refusal(step, address, content)
        self.refusals += bool(reply)
        return reply and reply.format(address)

    def _standing_refusal(self, step, address, content):
        if self._everyone:
            reply, at, after, about = self._everyone
            if step == at and len(self.messages) >= after and about in content:
                return reply
        if self._greylist and step == "RCPT":
            reply, tried, passed = self._greylist
            tried.add(address)
            if address not in passed:
                return reply
        while self._accepted_at and self._accepted_at[0] < time.monotonic() - 1:
            self._accepted_at.popleft()
        if self._throttle and step == "DATA" and len(self._accepted_at) >= self._throttle[0]:
            return self._throttle[1]
        return None

    def _authenticate(self, server, session, envelope, mechanism, given):
        known = (given.login.decode(), given.password.decode()) == self._login
        return AuthResult(success=known, handled=False)


class _Session(SMTP):
    def __init__(self, box):
        super().__init__(
            box,
            hostname="mailbox.test",
            authenticator=box._authenticate,
            auth_require_tls=box._options["tls_context"] is not None,
            **box._options,
        )
        self.box = box
        self.accepted = 0

    def connection_made(self, transport):
        super().connection_made(transport)
        box = self.box
        # STARTTLS announces the same connection a second time.
        if self not in box._sessions:
            box._sessions.add(self)
            box.connections += 1
            box.peak_connections = max(box.peak_connections, box.open_connections)

    async def _handle_client(self):
        box = self.box
        if box.most_connections and box.open_connections > box.most_connections:
            box._sessions.discard(self)
            box.refusals += 1
            await self.push("421 Service not available")
            return self.transport.close()
        return await super()._handle_client()

    def connection_lost(self, error):
        self.box._sessions.discard(self)
        super().connection_lost(error)


def _reply(code, text, address):
    return f"{code} {text or WORDING.get(code, 'Refused').format(address)}"
