"""Twilio's Messages API on loopback, written from its documentation and its SDK.

`async with FakeTwilio() as twilio`, and give Tocsin `twilio.setting` as TOCSIN_SMS_URL.
"""

import asyncio
import hmac
import json
import re
from base64 import b64encode
from collections import deque
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import httpx

from channels.http_calls import trusted_certificates
from tests.support.receiver import Receiver

SID = "AC" + "0123456789abcdef" * 2
TOKEN = "f00dfeed" * 4
SENDER = "+15005550006"
SERVICE = "MG" + "ab" * 16
_ACCOUNT = f"/2010-04-01/Accounts/{SID}"
_STOP_WORDS = ("STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT")


def signature(url, fields, token=TOKEN):
    signed = url + "".join(name + fields[name] for name in sorted(fields))
    return b64encode(hmac.digest(token.encode(), signed.encode(), "sha1")).decode()


@dataclass
class Text:
    """A message that was accepted."""

    sid: str
    form: dict
    raw: bytes

    to = property(lambda self: self.form["To"])
    body = property(lambda self: self.form["Body"])


class FakeTwilio(Receiver):
    """`stop` and `start` make an outage. Each reply takes `delay` seconds."""

    def __init__(self, delay=0):
        super().__init__()
        self.delay, self.hanging = delay, 0
        self.messages, self.stopped = [], set()
        self.account = {"sid": SID, "status": "active", "type": "Full"}
        # The real one refuses a callback URL on loopback, where every test has its API.
        self.reaches_loopback = True
        # While it is set, every request is answered with this status.
        self.failing_with = None
        # Awaited with each message that is accepted, before the reply goes.
        self.before_reply = None
        self._next, self._open = deque(), asyncio.Event()
        self._open.set()

    async def __aexit__(self, *_):
        self.release()
        await self.stop()

    @property
    def setting(self):
        return f"twilio://{SID}:{TOKEN}?from={SENDER}&api_url={self.url}"

    def refuse_next(self, code, status=400, times=1, headers=()):
        self._next += [(code, status, dict(headers))] * times

    def accept_then_drop(self):
        self._next.append(None)

    def hang(self):
        self._open.clear()

    def release(self):
        self._open.set()

    async def report(self, message, status, code=None):
        """Posts a status callback, and returns the reply."""
        fields = {"MessageSid": message.sid, "MessageStatus": status, "SmsStatus": status}
        fields |= {"To": message.to, "From": SENDER} | ({"ErrorCode": str(code)} if code else {})
        return await self.call(message.form["StatusCallback"], fields)

    async def text_back(self, webhook, number, body, **more):
        """As the person with this number, whom Twilio then blocks or unblocks by itself."""
        if (word := body.strip().upper()) in _STOP_WORDS:
            self.stopped.add(number)
        elif word in ("START", "UNSTOP", "YES"):
            self.stopped.discard(number)
        fields = {"MessageSid": f"SM{uuid4().hex}", "SmsStatus": "received", "NumMedia": "0"}
        return await self.call(
            webhook, fields | {"From": number, "To": SENDER, "Body": body} | more
        )

    async def call(self, url, fields):
        fields = {"AccountSid": SID, "ApiVersion": "2010-04-01"} | fields
        headers = {"X-Twilio-Signature": signature(url, fields)}
        async with httpx.AsyncClient(verify=trusted_certificates(), timeout=15) as http:
            return await http.post(url, data=fields, headers=headers)

    async def answer(self, request):
        self.hanging += 1
        await self._open.wait()
        self.hanging -= 1
        await asyncio.sleep(self.delay)
        login = "Basic " + b64encode(f"{SID}:{TOKEN}".encode()).decode()
        if self.failing_with:
            return _error(20000 + self.failing_with, self.failing_with, "Service is unavailable")
        if request.headers.get("authorization") != login:
            return _error(20003, 401, "Authenticate")
        if (request.method, request.target) == ("GET", f"{_ACCOUNT}.json"):
            return _json(200, self.account)
        if (request.method, request.target) != ("POST", f"{_ACCOUNT}/Messages.json"):
            return _error(20404, 404, f"The requested resource {request.target} was not found")
        is_form = request.headers.get("content-type") == "application/x-www-form-urlencoded"
        return await self._create(dict(parse_qsl(request.body.decode() * is_form)), request.body)

    async def _create(self, form, raw):
        # Its errors quote the numbers.
        quoted = f"The message from {form.get('From')} to {form.get('To')} cannot be sent"
        if code := self._fault_in(form):
            return _error(code, 400, quoted)
        drops = bool(self._next) and self._next[0] is None
        if self._next and (refusal := self._next.popleft()):
            code, status, headers = refusal
            return _error(code, status, quoted, headers)
        self.messages.append(message := Text(f"SM{uuid4().hex}", form, raw))
        if self.before_reply:
            await self.before_reply(message)
        state = "accepted" if "MessagingServiceSid" in form else "queued"
        said = {"sid": message.sid, "status": state, "to": message.to, "error_code": None}
        return _json(0 if drops else 201, said)

    def _fault_in(self, form):
        """The code of the first."""
        to, sender, validity = form.get("To"), form.get("From"), form.get("ValidityPeriod", "1")
        is_local = urlsplit(form.get("StatusCallback", "")).hostname in ("localhost", "127.0.0.1")
        is_name = re.fullmatch(r"(?=.*[A-Za-z])[A-Za-z0-9 ]{1,11}", sender or "")
        faults = {
            21604: not to,
            21603: not (sender or "MessagingServiceSid" in form),
            21602: not form.get("Body"),
            21211: not re.fullmatch(r"\+[1-9]\d{6,14}", to or ""),
            21606: sender not in (None, SENDER) and not is_name,
            21701: form.get("MessagingServiceSid", SERVICE) != SERVICE,
            21617: len(form.get("Body", "")) > 1600,
            20001: not (validity.isdecimal() and 1 <= int(validity) <= 36_000),
            21609: is_local and not self.reaches_loopback,
            21610: to in self.stopped,
        }
        return next(filter(faults.get, faults), None)


def _json(status, said, headers=()):
    return status, {"Content-Type": "application/json", **dict(headers)}, json.dumps(said).encode()


def _error(code, status, message, headers=()):
    more = f"https://www.twilio.com/docs/errors/{code}"
    said = {"code": code, "message": message, "more_info": more, "status": status}
    return _json(status, said, headers)
