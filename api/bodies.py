"""Keeps what requests' bodies cost in memory within bounds, before any of them is parsed."""

import asyncio
import gc
import re
from contextlib import AsyncExitStack
from tempfile import SpooledTemporaryFile

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rules.errors import TooLarge

MIB = 1024 * 1024
MAX_REQUEST = 16 * MIB
IMPORT = ("POST", "/v1/users/import")
OSQUERY_LOG = ("POST", "/api/v1/osquery/log")
OWNERS = ("POST", "/v1/hosts/owners")
EVENTS = (("POST", "/v1/notifications"), ("POST", "/v1/notifications/dry-run"))
OWN_LIMITS = {IMPORT: 200 * MIB, OSQUERY_LOG: 1024 * MIB, ("POST", "/v1/webhooks/resend"): MIB}
OWN_LIMITS |= dict.fromkeys(EVENTS, 32 * MIB)
# The field that lists whom a request is for. Its model stops at the first wrong item.
RECIPIENTS = dict.fromkeys(EVENTS, "to") | {("POST", "/v1/fleet/failing-policies"): "hosts"}

# Parsed, two bytes of JSON can take seventy. The fullest event has about 133,000 values.
MAX_VALUES = 150_000
# Each wrong key becomes an error of some kilobytes. The fullest `data` has under 10,000.
MAX_KEYS = 25_000
# Within the objects of such a list, which count apart: twelve for each of 100,000 people.
MAX_RECIPIENTS_VALUES = 1_200_000
MAX_TEXT = MIB
# One character past U+FFFF makes Python keep each character of that text in four bytes.
MAX_WIDE_TEXT = 4 * MIB
LARGE = 128 * 1024
# A dry run can take minutes, and other large requests must not wait for that.
TURN_SECONDS = 5

# A text, a bracket, a number or word, or the end. A colon after it makes it a key.
_TOKEN = re.compile(
    rb'[\s,:]*+("(?:[^"\\]++|\\.)*+"?|[\[\]{}]|[^\s,:\[\]{}"]++|\Z)(\s*+:)?', re.DOTALL
)
_WIDE = re.compile(rb"[\xf0-\xf4]|\\u[dD][89abAB]")


class LimitBody:
    """Refuses a body on its first read if it declares too much, else once it has sent too much.

    A large body waits on disk until all of it is there, so that a slow sender holds up nobody.
    Then large requests take turns, since each needs several times its size.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        target, headers = (scope["method"], scope["path"]), Headers(scope=scope)
        declared = int(headers.get("content-length", 0))
        if declared <= LARGE and "transfer-encoding" not in headers:
            return await self.app(scope, receive, send)
        receive = _counted(receive, declared, OWN_LIMITS.get(target, MAX_REQUEST))
        if target in (IMPORT, OSQUERY_LOG):
            return await self.app(scope, receive, send)
        unread = True

        async def whole() -> Message:
            nonlocal unread
            if not unread:
                return await receive()
            unread = False
            message = await self._in_turn(receive, held)
            if scope["path"].startswith(("/v1/", "/api/")) and target != OWNERS:
                await asyncio.to_thread(check_json_size, message.get("body", b""), target)
            return message

        async with AsyncExitStack() as held:
            return await self.app(scope, whole, send)

    async def _in_turn(self, receive: Receive, held: AsyncExitStack) -> Message:
        with SpooledTemporaryFile(LARGE) as spool:
            message: Message = {"more_body": True}
            while message.get("more_body"):
                message = await receive()
                if message["type"] != "http.request":
                    return message
                await asyncio.to_thread(spool.write, message.pop("body", b""))
            if spool.tell() > LARGE:
                await self._turn.acquire()
                turn = asyncio.create_task(asyncio.sleep(TURN_SECONDS))
                turn.add_done_callback(self._end_turn)
                held.callback(turn.cancel)
            spool.seek(0)
            return {"type": "http.request", "body": spool.read()}

    def _end_turn(self, _: object) -> None:
        # A refusal's traceback holds the body in a cycle, and Python collects by count, not size.
        gc.collect()
        self._turn.release()


def _counted(receive: Receive, declared: int, limit: int) -> Receive:
    received = 0

    async def counted() -> Message:
        nonlocal received
        if declared <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise TooLarge(f"it is larger than {limit // MIB} MiB", "body")

    return counted


def check_json_size(body: bytes, target: tuple[str, str]) -> None:
    """Counts without building anything. Whether it is JSON at all is for the parser to say."""
    if len(body) <= LARGE:
        return
    if b"\0" in body[:4]:
        # Python's parser would take UTF-16, in which the count below sees other tokens.
        raise TooLarge("a body of this size must be in UTF-8", "body")
    field, depth, values, keys, wide = "body", 0, 0, 0, 0
    recipients, recipients_values, recipient_keys = RECIPIENTS.get(target), 0, 0
    for token in _TOKEN.finditer(body):
        start, end = token.span(1)
        first = body[start : start + 1]
        if first in (b"]", b"}", b""):
            depth -= 1
            if depth <= 0:
                return
            continue
        if end - start > MAX_TEXT and not (target in EVENTS and field == "attachments"):
            raise TooLarge(f"it holds a value of more than {MAX_TEXT // MIB} MiB", field)
        if field == recipients and depth > 2:
            if token[2] and (recipient_keys := recipient_keys + 1) > MAX_KEYS:
                raise TooLarge(f"one of its items has more than {MAX_KEYS:,} keys", field)
            if (
                not token[2]
                and (recipients_values := recipients_values + 1) > MAX_RECIPIENTS_VALUES
            ):
                raise TooLarge(f"its items hold more than {MAX_RECIPIENTS_VALUES:,} values", field)
        elif token[2]:
            if (keys := keys + 1) > MAX_KEYS:
                raise TooLarge(f"it has more than {MAX_KEYS:,} keys", "body")
        elif (values := values + 1) > MAX_VALUES:
            raise TooLarge(f"it takes the request past {MAX_VALUES:,} values", field)
        else:
            recipient_keys = 0
        if _WIDE.search(body, start, end) and (wide := wide + end - start) > MAX_WIDE_TEXT:
            most = f"{MAX_WIDE_TEXT // MIB} MiB of texts with emoji or other rare characters"
            raise TooLarge(f"it takes the request past {most}", field)
        if first in (b"[", b"{"):
            depth += 1
        elif depth == 1 and token[2]:
            field = token[1][1:-1][:100].decode(errors="replace")
