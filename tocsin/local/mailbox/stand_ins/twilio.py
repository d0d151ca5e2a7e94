"""Twilio's Messages API, and its reports and people's replies as Twilio would post them."""

import hmac
from base64 import b64encode
from typing import Annotated, Any, Literal
from urllib.parse import urlencode
from uuid import uuid4

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse

from tocsin.local.mailbox.deps import Message, Messages
from tocsin.local.mailbox.stand_ins.calling import Setup, back_to, call_tocsin, note, state_of
from tocsin.local.mailbox.stand_ins.setup import TWILIO_NUMBER, TWILIO_PATH, TWILIO_SID, StandIns

_ACCOUNT = f"{TWILIO_PATH}/2010-04-01/Accounts/{TWILIO_SID}"
_CALLBACK = "/v1/channels/sms/callback"
_PHONE_IS_OFF = "30003"

router = APIRouter()


def _refusal(status: int, code: int, message: str) -> Response:
    return JSONResponse({"code": code, "message": message, "status": status}, status)


def _has_login(request: Request, setup: StandIns) -> bool:
    login = b64encode(f"{TWILIO_SID}:{setup.secret}".encode()).decode()
    return request.headers.get("authorization") == f"Basic {login}"


@router.get(_ACCOUNT + ".json")
async def show_account(request: Request, setup: Setup) -> Response:
    if not _has_login(request, setup):
        return _refusal(401, 20003, "Authenticate")
    return JSONResponse({"sid": TWILIO_SID, "status": "active", "type": "Full"})


@router.post(_ACCOUNT + "/Messages.json")
async def create_message(
    request: Request,
    store: Messages,
    setup: Setup,
    to: Annotated[str, Form(alias="To")],
    body: Annotated[str, Form(alias="Body")],
    callback: Annotated[str, Form(alias="StatusCallback")] = "",
) -> Response:
    if not _has_login(request, setup):
        return _refusal(401, 20003, "Authenticate")
    if store.recall(to) == "STOP":
        return _refusal(400, 21610, "Attempt to send to unsubscribed recipient")
    sid = f"SM{uuid4().hex}"
    store.add_other("sms", [to], TWILIO_NUMBER, body, sid=sid, query=callback.partition("?")[2])
    return JSONResponse({"sid": sid, "status": "queued"}, 201)


@router.post("/messages/{message_id}/report")
async def report(
    request: Request,
    store: Messages,
    message: Message,
    setup: Setup,
    status: Annotated[Literal["delivered", "undelivered"], Form()],
) -> Response:
    state = state_of(store, message, "sms")
    fields = {"MessageSid": state["sid"], "MessageStatus": status, "To": message.to[0]}
    fields |= {"ErrorCode": _PHONE_IS_OFF} if status == "undelivered" else {}
    fault = await _post(setup, f"{_CALLBACK}?{state['query']}".rstrip("?"), fields)
    note(store, message, f"You reported it as {status}. {fault}")
    if not fault:
        store.change(message, status=status)
    return back_to(message, request)


@router.post("/messages/{message_id}/reply")
async def reply(
    request: Request,
    store: Messages,
    message: Message,
    setup: Setup,
    word: Annotated[Literal["STOP", "START"], Form()],
) -> Response:
    state_of(store, message, "sms")
    # As at Twilio, the block holds whether or not Tocsin hears of it.
    store.remember(number := message.to[0], word)
    fields = {"SmsStatus": "received", "From": number, "To": TWILIO_NUMBER, "Body": word}
    note(store, message, f"You replied {word}. {await _post(setup, _CALLBACK, fields)}")
    return back_to(message, request)


async def _post(setup: StandIns, path: str, fields: dict[str, Any]) -> str:
    fields = {"AccountSid": TWILIO_SID} | fields
    signed = setup.public_url + path + "".join(name + fields[name] for name in sorted(fields))
    signature = b64encode(hmac.digest(setup.secret.encode(), signed.encode(), "sha1")).decode()
    return await call_tocsin(setup, path, urlencode(fields), {"X-Twilio-Signature": signature})
