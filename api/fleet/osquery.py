"""Just enough for the osquery that orbit starts: if that cannot enrol, it exits and orbit with it.

It is asked nothing and nothing of it is stored, so one key does for every machine.
"""

import hmac
import re
import zlib
from collections.abc import AsyncIterator

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from api.deps import App
from api.fleet.protocol import FleetRoute, Handler, Text, read_body, why_not_enrolled
from config.settings import Settings
from rules.errors import Refusal, Unauthorized
from rules.tokens import derive_key

# osquery writes the key before the lines of a log.
KEY_WITHIN = 64 * 1024
_KEY = re.compile(rb'"node_key"\s*:\s*"(\w*)"')


class OsqueryRoute(FleetRoute):
    async def answer(self, handler: Handler, request: Request) -> Response:
        """osquery goes by the body: `error` is a failure, and `node_invalid` has it enrol again."""
        try:
            return await handler(request)
        except Unauthorized as refusal:
            return JSONResponse({"error": refusal.detail, "node_invalid": True}, refusal.status)
        except Refusal as refusal:
            return JSONResponse({"error": refusal.detail}, refusal.status)
        except ClientDisconnect:
            return JSONResponse({"error": "the request was cut short"}, 400)


router = APIRouter(prefix="/api/v1/osquery", route_class=OsqueryRoute, include_in_schema=False)


class _Credentials(BaseModel):
    enroll_secret: Text = ""
    node_key: Text = ""


def _keys(settings: Settings) -> list[str]:
    return [derive_key(secret, "osquery").hex() for secret in settings.secrets]


def _check(settings: Settings, node_key: bytes) -> None:
    if not any(hmac.compare_digest(node_key, key.encode()) for key in _keys(settings)):
        raise Unauthorized("this node key is not enrolled")


@router.post("/enroll")
async def osquery_enroll(request: Request, app: App) -> Response:
    given = await read_body(request, _Credentials)
    if reason := why_not_enrolled(app.settings, given.enroll_secret):
        raise Unauthorized(reason)
    return JSONResponse({"node_key": _keys(app.settings)[0]})


@router.post("/config")
@router.post("/distributed/write")
async def osquery_nothing(request: Request, app: App) -> Response:
    _check(app.settings, (await read_body(request, _Credentials)).node_key.encode())
    return JSONResponse({})


@router.post("/distributed/read")
async def osquery_no_queries(request: Request, app: App) -> Response:
    await osquery_nothing(request, app)
    return JSONResponse({"queries": {}})


@router.post("/log")
async def osquery_log(request: Request, app: App) -> Response:
    """Only its start is looked at. The rest is neither kept nor unpacked."""
    chunks = request.stream()
    found = _KEY.search(await _start_of(chunks, request.headers.get("content-encoding") == "gzip"))
    _check(app.settings, found[1] if found else b"")
    async for _ in chunks:
        pass
    return JSONResponse({})


async def _start_of(chunks: AsyncIterator[bytes], is_gzipped: bool) -> bytes:
    start = b""
    async for chunk in chunks:
        if len(start := start + chunk) >= KEY_WITHIN:
            break
    if not is_gzipped:
        return start[:KEY_WITHIN]
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, KEY_WITHIN)
    except zlib.error:
        raise Refusal("the body is not gzip") from None
