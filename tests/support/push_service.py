"""A push service on loopback, as RFC 8030 and RFC 8292 describe one. It needs no pytest.

A subscription is made up by `subscribe`, which also decrypts what it is sent, or is made by a real
Firefox that has `socket_url` as its `dom.push.serverURL`.
"""

import asyncio
import hmac
import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from uuid import uuid4

from aiohttp import web
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.ports import kept_port

# In `refusals`: the message is kept, and the line drops before the answer.
DROP = "drop"
_CURVE = ec.SECP256R1()


def _text(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _raw(text):
    return urlsafe_b64decode(text + "==")


def _hkdf(salt, secret, info, length):
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")[:length]


@dataclass
class Browser:
    name: str
    endpoint: str
    # The application server's key, to which the subscription is bound.
    key: str
    # Set once it has ended, or the service has lost it.
    status: int | None = None
    # For a real one: the id that it gave its subscription.
    channel_id: str | None = None
    auth: bytes = field(default_factory=lambda: os.urandom(16))
    secret: ec.EllipticCurvePrivateKey = field(
        default_factory=lambda: ec.generate_private_key(_CURVE)
    )

    @property
    def point(self):
        return self.secret.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)

    @property
    def subscription(self):
        """As `PushSubscription.toJSON()` gives it."""
        keys = {"p256dh": _text(self.point), "auth": _text(self.auth)}
        return {"endpoint": self.endpoint, "expirationTime": None, "keys": keys}


@dataclass
class Pushed:
    browser: Browser
    headers: dict
    body: bytes

    @cached_property
    def plaintext(self):
        """By RFC 8291, and with none of the code that encrypted it."""
        browser, salt, theirs, record = (
            self.browser,
            self.body[:16],
            self.body[21:86],
            self.body[86:],
        )
        sender = ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, theirs)
        shared = browser.secret.exchange(ec.ECDH(), sender)
        secret = _hkdf(browser.auth, shared, b"WebPush: info\0" + browser.point + theirs, 32)
        key = _hkdf(salt, secret, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _hkdf(salt, secret, b"Content-Encoding: nonce\0", 12)
        return AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0").removesuffix(b"\2")

    @property
    def notice(self):
        return json.loads(self.plaintext)["tocsin"]


@lru_cache
def claims_of(authorization):
    """The key and the claims of a VAPID header that is rightly signed, else None."""
    with suppress(TypeError, ValueError, InvalidSignature):
        found = re.fullmatch(r"vapid t=(([\w-]+)\.([\w-]+))\.([\w-]+), ?k=([\w-]+)", authorization)
        signature = _raw(found[4])
        halves = int.from_bytes(signature[:32]), int.from_bytes(signature[32:])
        key = ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, _raw(found[5]))
        key.verify(encode_dss_signature(*halves), found[1].encode(), ec.ECDSA(SHA256()))
        if json.loads(_raw(found[2]))["alg"] == "ES256":
            return found[5], json.loads(_raw(found[3]))
    return None


class PushService:
    """`async with PushService(delay=0.02) as service`, with `service.environment` for Tocsin."""

    def __init__(self, delay=0.0):
        self.delay, self.port = delay, kept_port()
        self.browsers, self.accepted = {}, []
        # The next answers to requests that are in order: a status and headers, or DROP.
        self.refusals = deque()
        self.requests = self.hanging = 0
        self._open, self._socket, self._unacknowledged = asyncio.Event(), None, {}
        self._agent_id = None
        self._open.set()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        self.release()
        await self.stop()

    async def start(self):
        self._runner = web.ServerRunner(
            web.Server(self._serve, access_log=None), shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=512).start()
        self.url, self.socket_url = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}/"
        self.environment = {"TOCSIN_PUSH_HOSTS": self.url}

    async def stop(self):
        """Stops listening and cuts every connection. `start` listens on the same port again."""
        if self._runner.sites:
            await self._runner.cleanup()

    def hang(self):
        self._open.clear()

    def release(self):
        self._open.set()

    def subscribe(self, key, name="browser"):
        """`key` is the `public_key` that Tocsin lists. Give Tocsin the result's `subscription`."""
        path = f"/wpush/{_text(os.urandom(24))}"
        self.browsers[path] = Browser(name, self.url + path, key.rstrip("="))
        return self.browsers[path]

    async def _serve(self, request):
        if request.method == "GET":
            return await self._talk_to_firefox(request)
        self.requests += 1
        headers = {name.lower(): value for name, value in request.headers.items()}
        pushed = Pushed(self.browsers.get(request.path), headers, await request.read())
        self.hanging += 1
        try:
            await self._open.wait()
        finally:
            self.hanging -= 1
        if self.delay:
            await asyncio.sleep(self.delay)
        fault = self._fault_of(pushed)
        refusal = (fault, {}) if fault else self.refusals.popleft() if self.refusals else None
        if refusal and refusal != DROP:
            return web.Response(status=refusal[0], headers=refusal[1], text=f"Not {request.url}")
        self.accepted.append(pushed)
        if pushed.browser.channel_id:
            await self.deliver(pushed)
        if refusal and request.transport:
            request.transport.abort()
        return web.Response(status=201, headers={"Location": f"{self.url}/m/{uuid4().hex}"})

    def _fault_of(self, pushed):
        browser, headers = pushed.browser, pushed.headers
        if browser is None or browser.status:
            return browser.status if browser else 404
        if not (signed := claims_of(headers.get("authorization", ""))):
            return 401
        key, claims = signed
        is_current = time.time() < claims.get("exp", 0) <= time.time() + 24 * 3600
        # As Apple's does, it wants someone to turn to.
        contact = re.fullmatch(r"(mailto:[^@]+@|https://)(?!localhost)\S+", claims.get("sub", ""))
        if not (key == browser.key and claims.get("aud") == self.url and is_current and contact):
            return 403
        if len(pushed.body) > 4096:
            return 413
        is_well_formed = (
            headers.get("ttl", "").isdecimal()
            and headers.get("content-encoding") == "aes128gcm"
            and headers.get("urgency", "normal") in ("very-low", "low", "normal", "high")
            and re.fullmatch(r"[\w-]{0,32}", headers.get("topic", ""), re.ASCII)
        )
        return None if is_well_formed else 400

    async def deliver(self, pushed):
        """To Firefox, now or when it next connects."""
        version = uuid4().hex
        self._unacknowledged[version] = {
            "messageType": "notification",
            "channelID": pushed.browser.channel_id,
            "version": version,
        } | (
            {"data": _text(pushed.body), "headers": {"encoding": "aes128gcm"}}
            if pushed.body
            else {}
        )
        if self._socket is not None and not self._socket.closed:
            await self._socket.send_json(self._unacknowledged[version])

    async def lose_subscriptions(self):
        """Firefox then connects again, is given a new id, and tells each service worker."""
        for browser in self.browsers.values():
            browser.status = 410
        self._agent_id = None
        await self._socket.close()

    async def _talk_to_firefox(self, request):
        socket = self._socket = web.WebSocketResponse(protocols=["push-notification"])
        await socket.prepare(request)
        async for frame in socket:
            said = json.loads(frame.data)
            kind = said.get("messageType")
            answer = {"messageType": kind, "status": 200, "channelID": said.get("channelID")}
            if kind == "hello":
                self._agent_id = self._agent_id or uuid4().hex
                await socket.send_json(answer | {"uaid": self._agent_id, "use_webpush": True})
                for waiting in list(self._unacknowledged.values()):
                    await socket.send_json(waiting)
            elif kind == "register":
                browser = self.subscribe(said.get("key", ""), "Firefox")
                browser.channel_id = said["channelID"]
                await socket.send_json(answer | {"pushEndpoint": browser.endpoint})
            elif kind == "unregister":
                for browser in self.browsers.values():
                    if browser.channel_id == said["channelID"]:
                        browser.status = 410
                await socket.send_json(answer)
            elif kind == "ack":
                for update in said["updates"]:
                    self._unacknowledged.pop(update["version"], None)
            elif kind is None:
                await socket.send_json({})
        return socket
