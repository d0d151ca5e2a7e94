"""The methods of Slack's Web API that the channel calls, and a press as Slack would post it."""

import hmac
import json
import time
from hashlib import sha256
from html import unescape
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Body, Form, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from tocsin.local.mailbox.deps import Message, Messages
from tocsin.local.mailbox.stand_ins.calling import Setup, back_to, call_tocsin, note, state_of
from tocsin.local.mailbox.stand_ins.setup import SLACK_PATH
from tocsin.local.mailbox.store import Store, Summary
from tocsin.local.ports import LOOPBACK

_SCOPES = {"X-OAuth-Scopes": "chat:write,users:read,users:read.email"}

router = APIRouter()


@router.post(SLACK_PATH + "/{method}")
async def call_method(method: str, request: Request, store: Messages, setup: Setup) -> Response:
    said: dict[str, Any] = {"error": "invalid_auth"}
    if request.headers.get("authorization") == f"Bearer xoxb-{setup.secret}":
        body, is_json = await request.body(), "json" in request.headers.get("content-type", "")
        said = _answer(
            store, method, json.loads(body) if is_json else dict(parse_qsl(body.decode()))
        )
    return JSONResponse({"ok": "error" not in said} | said, headers=_SCOPES)


def _answer(store: Store, method: str, given: dict[str, Any]) -> dict[str, Any]:
    match method:
        case "auth.test":
            return {"team": "of the local stand-in"}
        case "users.lookupByEmail":
            # Everyone is a member.
            member = "U" + sha256(given["email"].casefold().encode()).hexdigest()[:10].upper()
            store.remember(member, given["email"])
            return {"user": {"id": member}}
        case "chat.postMessage":
            member, text = given["channel"], unescape(given["text"])
            to = [*filter(None, [store.recall(member)]), member]
            message = store.add_other("slack", to, "Slack", text, blocks=given["blocks"])
            return {"channel": _conversation(message), "ts": _ts(message)}
        case "chat.update" | "chat.delete":
            return _amend(store, given, remove=method == "chat.delete")
    return {"error": "unknown_method"}


def _conversation(message: Summary) -> str:
    return "D" + message.to[-1][1:]


def _ts(message: Summary) -> str:
    return f"{message.id}.000000"


def _amend(store: Store, given: dict[str, Any], *, remove: bool) -> dict[str, Any]:
    message = store.summary(int(float(given["ts"])))
    if message is None or message.channel != "slack" or message.status == "removed":
        return {"error": "message_not_found"}
    if remove:
        store.change(message, status="removed", text="", blocks=[])
    else:
        store.change(
            message, status="updated", text=unescape(given["text"]), blocks=given["blocks"]
        )
    return {"channel": given["channel"], "ts": given["ts"]}


@router.post("/messages/{message_id}/press")
async def press(
    request: Request,
    store: Messages,
    message: Message,
    setup: Setup,
    action: Annotated[str, Form()],
) -> Response:
    rows = state_of(store, message, "slack")["blocks"]
    buttons = (each for row in rows if row["type"] == "actions" for each in row["elements"])
    if not (button := next((each for each in buttons if each["action_id"] == action), None)):
        raise HTTPException(409, f"Message {message.id} has no such button any more.")
    payload = {
        "type": "block_actions",
        "user": {"id": message.to[-1]},
        "container": {
            "type": "message",
            "channel_id": _conversation(message),
            "message_ts": _ts(message),
        },
        "actions": [button],
        # The channel answers only to the host of its `api_url`, and the page may be at localhost.
        "response_url": f"http://{LOOPBACK}:{request.url.port}/slack/responses/{message.id}",
    }
    form, now = urlencode({"payload": json.dumps(payload)}), int(time.time())
    digest = hmac.digest(setup.secret.encode(), f"v0:{now}:{form}".encode(), "sha256")
    headers = {"X-Slack-Request-Timestamp": str(now), "X-Slack-Signature": f"v0={digest.hex()}"}
    note(store, message, f"You pressed “{button['text']['text']}”.")
    if fault := await call_tocsin(setup, "/v1/channels/slack/callback", form, headers):
        note(store, message, fault)
    return back_to(message, request)


@router.post("/slack/responses/{message_id}")
async def respond(store: Messages, message: Message, text: Annotated[str, Body(embed=True)]) -> str:
    state_of(store, message, "slack")
    note(store, message, f"Only visible to you: {unescape(text)}")
    return "ok"
