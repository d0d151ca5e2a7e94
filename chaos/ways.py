"""The providers of the channels other than email, with one way to order a fault."""

import asyncio
import time
from hashlib import sha256
from typing import Any

from aiohttp import web

from chaos.client import Client
from chaos.receivers import LATENCY_SECONDS
from chaos.record import DOMAIN, MARK, Mail
from tests.support.push_service import DROP, PushService
from tests.support.receiver import Received, Receiver
from tests.support.slack_fake import FakeSlack
from tests.support.twilio_fake import TOKEN, FakeTwilio

DROPS_THE_LINE = 0
NUMBERS = "+485001"


class Way:
    name: str
    # The statuses with which it may turn every message away.
    refusal_statuses = (429, 500, 503)

    def __init__(self) -> None:
        super().__init__()
        self.received: list[Mail] = []
        self.refusal: int | None = None
        # It takes so many more, and drops the line before it has said so.
        self.drops = 0

    @property
    def settings(self) -> dict[str, str]:
        raise NotImplementedError

    @property
    def secrets(self) -> list[str]:
        """What no log may hold."""
        return []

    async def admit(self, client: Client, user: str, number: int) -> None:
        """Makes a user, who exists, reachable this way."""

    def heal(self) -> None:
        self.refusal, self.drops = None, 0

    def take(self, user: str, title: str, whole: bytes, id_: str | None = None) -> bool:
        """Whether it is to be confirmed. Where a message shows no id, its event stands for one."""
        confirmed, marks, now = not self.drops, MARK.findall(title), time.time()
        self.drops -= not confirmed
        id_, fingerprint = id_ or f"{marks}:{user}", sha256(whole).hexdigest()
        self.received.append(Mail(id_, user, marks, fingerprint, now, now, confirmed=confirmed))
        return confirmed


class Relay(Way, Receiver):
    name, refusal_statuses = "relay", (401, 429, 503)

    @property
    def settings(self) -> dict[str, str]:
        return {"TOCSIN_RELAY_URL": self.url}

    async def answer(self, request: Received) -> tuple[int, dict[str, str], bytes]:
        if self.refusal:
            return self.refusal, {}, b""
        message, id_ = request.event, request.headers["webhook-id"]
        confirmed = self.take(message["user"]["id"], message["text"]["title"], request.body, id_)
        await asyncio.sleep(LATENCY_SECONDS)
        return 204 if confirmed else DROPS_THE_LINE, {}, b""


class Slack(Way, FakeSlack):
    """Nobody is given a Slack address, so each is looked up."""

    name = "slack"

    @property
    def settings(self) -> dict[str, str]:
        return dict(self.environment())

    @property
    def secrets(self) -> list[str]:
        return [self.bot_token, self.signing_secret]

    async def admit(self, client: Client, user: str, number: int) -> None:
        self.members[user + DOMAIN] = f"U{user.encode().hex().upper()}"

    def is_removed(self, provider_id: str) -> bool:
        return bool(self._by_ts[provider_id.partition(":")[2]].deleted)

    async def _serve(self, request: web.BaseRequest) -> Any:
        if self.refusal:
            return web.Response(status=self.refusal, headers={"Retry-After": "1"})
        reply = await super()._serve(request)
        await asyncio.sleep(LATENCY_SECONDS)
        return reply

    def _call(self, method: str, request: web.BaseRequest, raw: bytes) -> Any:
        before, reply = len(self.messages), super()._call(method, request, raw)
        for posted in self.messages[before:]:
            user = bytes.fromhex(posted.to[1:]).decode()
            if not self.take(user, posted.lines[0], raw) and request.transport:
                request.transport.abort()
        return reply


class Sms(Way, FakeTwilio):
    name = "sms"

    def __init__(self) -> None:
        super().__init__()
        self._users: dict[str, str] = {}

    @property
    def settings(self) -> dict[str, str]:
        return {"TOCSIN_SMS_URL": self.setting, "TOCSIN_SMS_DAILY_CAP": "1000000"}

    @property
    def secrets(self) -> list[str]:
        return [TOKEN, NUMBERS]

    async def admit(self, client: Client, user: str, number: int) -> None:
        self._users[address := f"{NUMBERS}{number:05}"] = user
        await client.call("PUT", f"/v1/users/{user}", {"addresses": {"sms": address}})

    async def answer(self, request: Received) -> Any:
        self.failing_with = self.refusal
        return await super().answer(request)

    async def _create(self, form: dict[str, str], raw: bytes) -> Any:
        status, *rest = await super()._create(form, raw)
        if status == 201 and not self.take(self._users[form["To"]], form["Body"], raw):
            status = DROPS_THE_LINE
        await asyncio.sleep(LATENCY_SECONDS)
        return status, *rest


class Push(Way, PushService):
    name = "push"

    def __init__(self) -> None:
        super().__init__()
        self.delay = LATENCY_SECONDS

    @property
    def settings(self) -> dict[str, str]:
        return dict(self.environment)

    @property
    def secrets(self) -> list[str]:
        return list(self.browsers)

    async def admit(self, client: Client, user: str, number: int) -> None:
        path = f"/v1/users/{user}/push-subscriptions"
        browser = self.subscribe((await client.call("GET", path))["public_key"], user)
        await client.call("POST", path, browser.subscription)

    def _fault_of(self, pushed: Any) -> Any:
        if fault := self.refusal or super()._fault_of(pushed):
            return fault
        if not self.take(pushed.browser.name, pushed.notice["title"], pushed.plaintext):
            self.refusals.append(DROP)
        return None
