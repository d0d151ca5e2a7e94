"""Each channel's provider as a real server, behind the few controls that the shared suite needs."""

import asyncio
import json
from collections import deque
from contextlib import asynccontextmanager

from tests.channels.push_driver import PushDriver
from tests.channels.slack_driver import SlackDriver
from tests.channels.sms_driver import SmsDriver
from tests.support.mailbox import Mailbox
from tests.support.receiver import Receiver

KEY = "a-key-in-the-path"
PAGER_SECRET = "the-pagers-own-secret"


class EmailDriver:
    """`accepted` has the address and the bytes of each message that the provider has kept."""

    name, provider, off = "email", "primary", "email_off"
    turn_off, not_set_up = {"email_mode": "none"}, "email_not_configured"

    @asynccontextmanager
    async def serving(self):
        async with Mailbox() as self.server:
            yield self
            self.release()

    @property
    def settings(self):
        return {"email_url": self.server.url}

    environment = property(lambda _: {})

    def address(self, user):
        return f"{user}@example.org"

    def profile(self, address):
        return {"email": address}

    @property
    def accepted(self):
        return [(message.to, message.raw) for message in self.server.messages]

    @property
    def hanging(self):
        return self.server.hanging

    def put_off(self, times=1):
        self.server.refuse_next(452, times)

    def unreachable(self):
        self.server.refuse_next(550)

    def throttle(self, times):
        text = "Throttling failure: Maximum sending rate exceeded."
        self.server.refuse_next(454, times, text=text, at="DATA")

    def accept_then_drop(self):
        self.server.accept_then_drop()

    def hang(self):
        self.server.hang()

    def release(self):
        self.server.release()


class HttpDriver:
    """For a provider that takes a POST. A subclass gives its replies, and finds the address."""

    off, not_set_up, settings = "channel_off", "channel_not_set_up", {}

    def __init__(self):
        self.provider, self.turn_off = self.name, {self.name: False}
        self.accepted, self.hanging = [], 0
        self._next, self._open = deque(), asyncio.Event()
        self._open.set()

    @asynccontextmanager
    async def serving(self):
        async with Receiver() as self.server:
            self.server.answer = self._answer
            yield self
            self.release()

    def profile(self, address):
        return {"addresses": {self.name: address}}

    def put_off(self, times=1):
        self._next += [(409, {}, b"")] * times

    def unreachable(self):
        self._next.append(self.UNREACHABLE)

    def throttle(self, times):
        self._next += [(429, {"Retry-After": 30}, b"")] * times

    def accept_then_drop(self):
        self._next.append(None)

    def hang(self):
        self._open.clear()

    def release(self):
        self._open.set()

    async def _answer(self, request):
        self.hanging += 1
        await self._open.wait()
        self.hanging -= 1
        drops = bool(self._next) and self._next[0] is None
        if self._next and (refusal := self._next.popleft()):
            return refusal
        self.accepted.append((self.addressee(request.event), request.body))
        return 0 if drops else 200, {}, json.dumps({"id": f"m-{len(self.accepted)}"}).encode()


class RelayDriver(HttpDriver):
    name, UNREACHABLE = "relay", (422, {}, b'{"unreachable": true}')

    @property
    def environment(self):
        return {"TOCSIN_RELAY_URL": f"{self.server.url}/{KEY}"}

    def address(self, user):
        return user

    def addressee(self, body):
        return body["user"]["id"]


class PagerDriver(HttpDriver):
    """For the plugin in docs/channels.md."""

    name, UNREACHABLE = "pager", (410, {}, b"")

    @property
    def environment(self):
        return {"TOCSIN_PAGER_URL": f"{self.server.url}/{KEY}", "TOCSIN_PAGER_SECRET": PAGER_SECRET}

    def address(self, user):
        return str(int.from_bytes(user.encode()))

    def addressee(self, body):
        return body["to"]


DRIVERS = {
    driver.name: driver
    for driver in (EmailDriver, RelayDriver, SlackDriver, SmsDriver, PushDriver, PagerDriver)
}
