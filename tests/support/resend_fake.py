"""Resend's `POST /emails` and `/emails/batch` on loopback, as documented, with faults to order."""

import asyncio
import json
import math
import re
import time
from collections import deque
from dataclasses import dataclass
from urllib.parse import quote
from uuid import uuid4

import h11

from tests.support.ports import kept_port

TAG = re.compile(r"[A-Za-z0-9_-]{1,256}")
ADDRESS = re.compile(r"(?:[^<>]*<)?[!-?A-~]+@([a-z0-9-]+(?:\.[a-z0-9-]+)+)>?", re.IGNORECASE)
BATCH = "/emails/batch"
FAILED = "The request failed"
FORMAT = "The email address needs to follow the `email@example.com` format."


@dataclass
class Request:
    """`headers` has lower-case names. `status` is None until there is an answer."""

    path: str
    headers: dict
    body: dict | list
    at: float
    status: int | None = None


@dataclass
class AcceptedEmail:
    id: str
    idempotency_key: str | None
    sender: str
    to: str
    subject: str
    text: str
    html: str
    headers: dict
    tags: dict
    reply_to: str | None = None
    attachments: tuple | list = ()


class ResendFake:
    """`async with ResendFake() as fake`, and give `fake.url` to Tocsin.

    rate_limit is in requests a second. `waiting` counts the requests that hang or are held.
    `domains` holds the verified ones, or is None if all are.
    """

    def __init__(self, *, key="re_fake_0123456789abcdef", rate_limit=None, domains=None):
        self.key = key
        self.domains = domains
        self.rate_limit = rate_limit
        self.emails = []
        self.requests = []
        self.port = kept_port()
        self.connections = 0
        self.waiting = 0
        self._by_key = {}
        self._running_keys = set()
        self._recent = deque()
        self._next_faults = deque()
        self._fault = None
        self._hanging = False
        self._drops = 0
        self._holds = 0
        self._released = asyncio.Event()
        self._tasks = set()
        self._server = None

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    @property
    def api_url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"resend://{self.key}?api_url={quote(self.api_url, safe='')}"

    def to(self, address):
        return [email for email in self.emails if email.to == address]

    def fail_next(self, status, name, times=1, *, message=FAILED, retry_after=None):
        """With None for a name the answer is HTML, as from a proxy."""
        self._next_faults.extend([_error(status, name, message, retry_after)] * times)

    def fail(self, status, name, *, message=FAILED, retry_after=None):
        """Answer every request so until `clear`."""
        self._fault = _error(status, name, message, retry_after)

    def clear(self):
        self._fault = None
        self._next_faults.clear()

    def hang(self):
        """Take no decision until `release`. A request is then handled even if its client left."""
        self._hanging = True

    def accept_then_drop(self, times=1):
        self._drops += times

    def accept_then_hold(self, times=1):
        """Accept, but keep the reply until `release`. A repeat meanwhile gets the same id."""
        self._holds += times

    def release(self):
        self._hanging = False
        self._holds = 0
        self._released.set()
        self._released = asyncio.Event()

    async def start(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)

    async def stop(self):
        """Stop listening and cut every connection. `start` listens on the same port again."""
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve(self, reader, writer):
        self.connections += 1
        self._tasks.add(asyncio.current_task())
        http = h11.Connection(h11.SERVER)
        try:
            while request := await _read(http, reader):
                self.requests.append(request)
                answer = await self._answer(request)
                if answer is None:
                    break
                request.status = answer[0]
                writer.write(_response(http, *answer))
                http.start_next_cycle()
        except (ConnectionError, h11.ProtocolError, asyncio.CancelledError):
            pass
        finally:
            self._tasks.discard(asyncio.current_task())
            writer.close()

    async def _answer(self, request):
        if refusal := self._refusal(request) or _invalid(request, self.domains):
            return refusal
        # It remembers a key for each endpoint.
        key = (given := request.headers.get("idempotency-key")) and (request.path, given)
        if key is not None and key in self._running_keys:
            return _error(409, "concurrent_idempotent_requests")
        if self._hanging:
            self._running_keys.add(key)
            try:
                await self._wait()
            finally:
                self._running_keys.discard(key)
        body, answer = self._by_key.get(key) or (request.body, self._take(given, request))
        if key is not None:
            self._by_key[key] = body, answer
        if body != request.body:
            return _error(409, "invalid_idempotent_request")
        if self._drops:
            self._drops -= 1
            return None
        if self._holds:
            self._holds -= 1
            await self._wait()
        return 200, answer, {}

    def _refusal(self, request):
        if self._next_faults:
            return self._next_faults.popleft()
        if self._fault:
            return self._fault
        if request.path not in ("/emails", BATCH):
            return _error(404, "not_found")
        if (given := request.headers.get("authorization", "")) != f"Bearer {self.key}":
            status = 401 if given.startswith("Bearer re_") else 400
            return _error(status, "validation_error", "API key is invalid")
        if self.rate_limit:
            while self._recent and self._recent[0] <= request.at - 1:
                self._recent.popleft()
            if len(self._recent) >= self.rate_limit:
                wait = math.ceil(self._recent[0] + 1 - request.at)
                return _error(429, "rate_limit_exceeded", retry_after=wait)
            self._recent.append(request.at)
        return None

    def _take(self, key, request):
        if request.path != BATCH:
            return {"id": self._accept(key, request.body)}
        for body in request.body:
            # A batch takes none, and is reported to drop them without a word.
            body.pop("attachments", None)
        faults = [_invalid_email(body, self.domains) for body in request.body]
        taken = [body for body, fault in zip(request.body, faults, strict=True) if not fault]
        answer = {"data": [{"id": self._accept(key, body)} for body in taken]}
        errors = [{"index": n, "message": f[1]["message"]} for n, f in enumerate(faults) if f]
        return answer | ({"errors": errors} if errors else {})

    def _accept(self, key, body):
        email = AcceptedEmail(
            id=str(uuid4()),
            idempotency_key=key,
            sender=body["from"],
            to=body["to"] if isinstance(body["to"], str) else body["to"][0],
            subject=body["subject"],
            text=body.get("text"),
            html=body.get("html"),
            headers=body.get("headers", {}),
            tags={tag["name"]: tag["value"] for tag in body.get("tags", [])},
            reply_to=body.get("reply_to"),
            attachments=body.get("attachments", ()),
        )
        self.emails.append(email)
        return email.id

    async def _wait(self):
        self.waiting += 1
        try:
            await self._released.wait()
        finally:
            self.waiting -= 1


def _invalid(request, domains):
    if not 1 <= len(request.headers.get("idempotency-key", "none")) <= 256:
        return _error(400, "invalid_idempotency_key")
    if request.path != BATCH:
        return _invalid_email(request.body, domains)
    if not 1 <= len(request.body) <= 100:
        return _error(422, "validation_error", "A batch holds 1 to 100 emails.")
    if request.headers.get("x-batch-validation") == "permissive":
        return None
    return next(filter(None, (_invalid_email(body, domains) for body in request.body)), None)


def _invalid_email(body, domains):
    if not all(body.get(name) for name in ("from", "to", "subject")):
        return _error(422, "missing_required_field")
    if not (sender := ADDRESS.fullmatch(body["from"])):
        return _error(422, "validation_error", f"Invalid `from` field. {FORMAT}")
    if domains is not None and sender[1] not in domains:
        return _error(403, "validation_error", f"The {sender[1]} domain is not verified.")
    if not all(map(ADDRESS.fullmatch, [body["to"]] if isinstance(body["to"], str) else body["to"])):
        return _error(422, "validation_error", f"Invalid `to` field. {FORMAT}")
    if "reply_to" in body and not ADDRESS.fullmatch(body["reply_to"]):
        return _error(422, "validation_error", f"Invalid `reply_to` field. {FORMAT}")
    if not all(file.get("content") or file.get("path") for file in body.get("attachments", ())):
        return _error(
            422, "invalid_attachment", "Attachment must have either a `content` or `path`."
        )
    if not all(TAG.fullmatch(text) for tag in body.get("tags", []) for text in tag.values()):
        return _error(422, "validation_error", "Tags take only ASCII letters, digits, _ and -")
    return None


def _error(status, name, message=FAILED, retry_after=None):
    body = name and {"statusCode": status, "name": name, "message": message}
    return status, body, {} if retry_after is None else {"retry-after": str(retry_after)}


async def _read(http, reader):
    head, body = None, b""
    while True:
        match event := http.next_event():
            case h11.NEED_DATA:
                http.receive_data(await reader.read(65536))
            case h11.Request():
                head = event
            case h11.Data():
                body += event.data
            case h11.EndOfMessage():
                headers = {name.decode(): value.decode() for name, value in head.headers}
                return Request(
                    head.target.decode(), headers, json.loads(body or "{}"), time.monotonic()
                )
            case _:
                return None


def _response(http, status, body, headers):
    content = json.dumps(body).encode() if body else b"<html>Error</html>"
    headers = headers | {
        "content-type": "application/json" if body else "text/html",
        "content-length": str(len(content)),
    }
    head = h11.Response(status_code=status, headers=list(headers.items()))
    return b"".join(map(http.send, (head, h11.Data(data=content), h11.EndOfMessage())))
