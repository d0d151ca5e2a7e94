"""Slack on loopback: the Web API's methods that Tocsin calls, presses, and Socket Mode.

It is written from Slack's reference and its SDK, and has never been compared with Slack itself.
"""

import asyncio
import hmac
import json
import re
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from itertools import count
from urllib.parse import parse_qsl, urlencode
from uuid import uuid4

import aiohttp
from aiohttp import web

from tests.support.block_kit import fault_of, parts_of
from tests.support.ports import kept_port

POST, UPDATE, DELETE = "chat.postMessage", "chat.update", "chat.delete"
LOOKUP, OPEN = "users.lookupByEmail", "apps.connections.open"
NEEDS = {POST: "chat:write", UPDATE: "chat:write", DELETE: "chat:write", LOOKUP: "users:read.email"}
ACKNOWLEDGE_SECONDS = 3
DROP = object()


class No(Exception):
    """`ok: false`, with this error."""


@dataclass
class Posted:
    to: str
    channel: str
    ts: str
    # The request that posted it, and its arguments as they stand now.
    raw: bytes
    body: dict
    # The token whose message it is.
    by: str
    deleted: bool = False

    @property
    def buttons(self):
        parts = parts_of(self.body.get("blocks"))
        return {part["text"]["text"]: part for part in parts if part.get("type") == "button"}

    @property
    def lines(self):
        """The text of each block but the buttons."""
        return [
            "".join(part["text"] for part in parts_of(block) if isinstance(part.get("text"), str))
            for block in self.body.get("blocks", [])
            if block["type"] != "actions"
        ]


class FakeSlack:
    """`async with FakeSlack() as slack`, then give Tocsin `slack.environment()`.

    Every well-formed member id exists, but for those in `deactivated`. A lookup finds those in
    `members`, by email. Each call of the Web API takes `delay` seconds.
    """

    def __init__(self, *, delay=0, bot_token="xoxb-11-22-aBotTokenForTests"):
        self.delay, self.port, self.bot_token = delay, kept_port(), bot_token
        self.app_token, self.signing_secret = "xapp-1-A1-anAppTokenForTests", "5ec2e7" * 5
        self.scopes = ["chat:write", "users:read", "users:read.email"]
        self.members, self.deactivated = {}, set()
        # Seconds for which a post is answered 429, by member id, or under None for everyone.
        self.limited = {}
        # Where presses go while no socket is open.
        self.request_url = None
        # Each message that was accepted, the calls by method, and what was said to a presser.
        self.messages, self.calls, self.told = [], Counter(), []
        self.sockets, self.hanging = [], 0
        self._by_ts, self._next, self._numbers = {}, defaultdict(deque), count(1)
        self._tickets, self._responses, self._acknowledged = set(), {}, {}
        self._hangs, self._released = None, asyncio.Event()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        self.release()
        await self.stop()
        await self._web.shutdown(1)

    async def start(self):
        self._web = web.Server(self._serve, access_log=None)
        loop = asyncio.get_running_loop()
        self._listener = await loop.create_server(self._web, "127.0.0.1", self.port, backlog=512)
        self.url = f"http://127.0.0.1:{self.port}"

    async def stop(self):
        """Stop listening and cut every connection. `start` listens on the same port again."""
        self._listener.close()
        for connection in self._web.connections:
            if connection.transport:
                connection.transport.abort()

    def environment(self, presses="request"):
        """`presses` is "request", "socket" or None."""
        return {"TOCSIN_SLACK_URL": f"slack://{self.bot_token}?api_url={self.url}/api"} | {
            "request": {"TOCSIN_SLACK_SIGNING_SECRET": self.signing_secret},
            "socket": {"TOCSIN_SLACK_APP_TOKEN": self.app_token},
            None: {},
        }[presses]

    def refuse_next(self, error, times=1, method=POST):
        self.answer_next(200, json.dumps({"ok": False, "error": error}), times, method)

    def throttle_next(self, seconds=30, times=1, method=POST):
        self._next[method] += [_too_many(seconds) for _ in range(times)]

    def answer_next(self, status, body="", times=1, method=POST, **headers):
        headers = {"Content-Type": "application/json"} | {
            name.replace("_", "-").title(): value for name, value in headers.items()
        }
        self._next[method] += [
            web.Response(status=status, body=body.encode(), headers=headers) for _ in range(times)
        ]

    def accept_then_drop(self, method=POST):
        """The next call is carried out, and its connection cut with no reply."""
        self._next[method].append(DROP)

    def hang(self, when="before"):
        """Until `release`, calls wait "before" they are carried out, or "after"."""
        self._hangs = when
        self._released.clear()

    def release(self):
        self._hangs = None
        self._released.set()

    def signed(self, body, age=0, secret=None):
        at = str(int(time.time() - age))
        key, text = (secret or self.signing_secret).encode(), f"v0:{at}:{body}".encode()
        return {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Slack-Request-Timestamp": at,
            "X-Slack-Signature": "v0=" + hmac.new(key, text, "sha256").hexdigest(),
        }

    def payload(self, message, button, by=None):
        """What Slack says of a press. `button` is a label, or a button that it once had."""
        button = message.buttons[button] if isinstance(button, str) else button
        by, path = by or message.to, f"/actions/T1/{uuid4().hex}"
        self._responses[path] = (by, message)
        return {
            "type": "block_actions",
            "team": {"id": "T1", "domain": "example"},
            "user": {"id": by, "team_id": "T1"},
            "channel": {"id": message.channel, "name": "directmessage"},
            "container": {
                "type": "message",
                "message_ts": message.ts,
                "channel_id": message.channel,
            },
            "message": {"ts": message.ts, "blocks": message.body["blocks"]},
            "response_url": self.url + path,
            "actions": [button | {"block_id": "buttons", "action_ts": f"{time.time():.6f}"}],
        }

    async def press(self, message, button, by=None):
        return await self.deliver(self.payload(message, button, by))

    async def deliver(self, payload, seconds=ACKNOWLEDGE_SECONDS):
        """Whether it was acknowledged in time. As Slack does, it tries once."""
        try:
            async with asyncio.timeout(seconds):
                return await (self._by_socket if self.sockets else self._by_request)(payload)
        except (TimeoutError, aiohttp.ClientError, ConnectionError):
            return False

    async def disconnect(self, reason="warning"):
        """Announces the end of the newest socket, and gives it. Closing it is up to the caller."""
        await (socket := self.sockets[-1]).send_json({"type": "disconnect", "reason": reason})
        return socket

    async def _by_request(self, payload):
        if not self.request_url:
            return False
        body = urlencode({"payload": json.dumps(payload)})
        async with aiohttp.request(
            "POST", self.request_url, data=body, headers=self.signed(body)
        ) as reply:
            return reply.status == 200

    async def _by_socket(self, payload):
        id_ = str(uuid4())
        acknowledged = self._acknowledged[id_] = asyncio.Event()
        envelope = {"envelope_id": id_, "type": "interactive", "accepts_response_payload": False}
        await self.sockets[0].send_json(envelope | {"payload": payload})
        return await acknowledged.wait()

    async def _serve(self, request):
        if request.path == "/link":
            return await self._link(request)
        raw = await request.read()
        if request.path in self._responses:
            return self._respond(*self._responses[request.path], json.loads(raw))
        if not request.path.startswith("/api/"):
            return web.Response(status=404, text="<html>Not found</html>", content_type="text/html")
        method = request.path.removeprefix("/api/")
        self.calls[method] += 1
        await self._wait("before")
        if self.delay:
            await asyncio.sleep(self.delay)
        planned = self._next[method].popleft() if self._next[method] else None
        is_refused = isinstance(planned, web.Response)
        reply = planned if is_refused else self._call(method, request, raw)
        await self._wait("after")
        if planned is DROP and request.transport:
            request.transport.abort()
        return reply

    async def _wait(self, when):
        if self._hangs == when:
            self.hanging += 1
            await self._released.wait()
            self.hanging -= 1

    def _call(self, method, request, raw):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        # Only the methods that write take JSON.
        is_json = request.content_type == "application/json" and method != LOOKUP
        given = json.loads(raw) if is_json else dict(request.query) | dict(parse_qsl(raw.decode()))
        try:
            self._admit(method, token)
            limit = self.limited.get(given.get("channel")) or self.limited.get(None)
            if limit and method == POST:
                return _too_many(limit)
            said = {"ok": True} | _METHODS[method](self, given, raw)
        except No as no:
            said = {"ok": False, "error": str(no)}
        return web.json_response(said, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _admit(self, method, token):
        if method not in _METHODS:
            raise No("unknown_method")
        if token not in (self.bot_token, self.app_token):
            raise No("invalid_auth" if token else "not_authed")
        if (token == self.app_token) != (method == OPEN):
            raise No("not_allowed_token_type")
        if method in NEEDS and NEEDS[method] not in self.scopes:
            raise No("missing_scope")

    def _post(self, given, raw):
        to = given.get("channel", "")
        if not re.fullmatch(r"[UW][A-Z0-9]{2,}", to):
            raise No("channel_not_found")
        if to in self.deactivated:
            raise No("user_disabled")
        _check(given, most_text=40_000)
        ts = f"{int(time.time())}.{next(self._numbers):06}"
        message = self._by_ts[ts] = Posted(to, f"D{to[1:]}", ts, raw, given, self.bot_token)
        self.messages.append(message)
        return {"channel": message.channel, "ts": ts}

    def _own(self, given, otherwise):
        if not given.get("channel", "").startswith("D"):
            raise No("channel_not_found")
        message = self._by_ts.get(given.get("ts"))
        if not message or message.deleted or message.channel != given["channel"]:
            raise No("message_not_found")
        if message.by != self.bot_token:
            raise No(otherwise)
        return message

    def _update(self, given, _):
        message = self._own(given, "cant_update_message")
        _check(given, most_text=4000)
        message.body = given
        return {"channel": message.channel, "ts": message.ts}

    def _delete(self, given, _):
        (message := self._own(given, "cant_delete_message")).deleted = True
        return {"channel": message.channel, "ts": message.ts}

    def _look_up(self, given, _):
        if not (id_ := self.members.get(given.get("email", "").lower())):
            raise No("users_not_found")
        return {"user": {"id": id_, "deleted": id_ in self.deactivated, "is_bot": False}}

    def _test(self, *_):
        return {"team": "Example", "team_id": "T1", "user_id": "UBOT", "bot_id": "B1"}

    def _open(self, *_):
        self._tickets.add(ticket := uuid4().hex)
        return {"url": f"ws://127.0.0.1:{self.port}/link?ticket={ticket}&app_id=A1"}

    async def _link(self, request):
        if (ticket := request.query.get("ticket")) not in self._tickets:
            return web.Response(status=401)
        self._tickets.remove(ticket)
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self._acknowledged.pop(frame.json()["envelope_id"]).set()
        finally:
            self.sockets.remove(socket)
        return socket

    def _respond(self, by, message, said):
        # Unless it is told otherwise, Slack puts the answer in the place of the message.
        if said.get("replace_original", True):
            message.body = said
        else:
            self.told.append((by, said["text"]))
        return web.json_response({"ok": True})


def _too_many(seconds):
    said = {"ok": False, "error": "ratelimited"}
    return web.json_response(said, status=429, headers={"Retry-After": str(seconds)})


def _check(given, most_text):
    if not (given.get("text") or given.get("blocks")):
        raise No("no_text")
    if len(given.get("text", "")) > most_text:
        raise No("msg_too_long")
    if fault := fault_of(given.get("blocks", [])):
        raise No(fault)


_METHODS = {
    POST: FakeSlack._post,
    UPDATE: FakeSlack._update,
    DELETE: FakeSlack._delete,
    LOOKUP: FakeSlack._look_up,
    OPEN: FakeSlack._open,
    "auth.test": FakeSlack._test,
}
