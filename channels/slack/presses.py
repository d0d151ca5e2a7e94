"""Finds button presses in what Slack says, by request or over Socket Mode."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from pydantic import BaseModel, ValidationError

from channels.callbacks import Callback, Press
from channels.slack.account import SIGNING_SECRET
from rules.errors import Forbidden, Invalid, Unauthorized

Respond = Callable[[str, str], Awaitable[None]]


class _User(BaseModel):
    id: str


class _Action(BaseModel):
    action_id: str
    # The message's id. Slack also reports a click on a link, which has none.
    value: str | None = None


class _Container(BaseModel):
    # A button in a dialog has neither.
    channel_id: str = ""
    message_ts: str = ""


class _Pressed(BaseModel):
    user: _User
    container: _Container
    actions: list[_Action]
    response_url: str = ""


def message_id(conversation: str, ts: str) -> str:
    """A change needs both, and the conversation's id is not the person's."""
    return f"{conversation}:{ts}"


def verified_payload(request: Callback, secret: str) -> Any:
    from slack_sdk.signature import SignatureVerifier

    if not secret:
        raise Forbidden(f"{SIGNING_SECRET} is not set")
    try:
        is_signed = SignatureVerifier(secret).is_valid_request(request.body, request.headers)
    except OverflowError:
        is_signed = False
    if not is_signed:
        raise Unauthorized(
            "the x-slack-signature header does not match the signing secret,"
            " or x-slack-request-timestamp is more than five minutes off"
        )
    try:
        return json.loads(parse_qs(request.body.decode())["payload"][0])
    except (KeyError, ValueError, RecursionError):
        raise Invalid("it must be a form whose `payload` is JSON", "body") from None


def presses_in(payload: Any, respond: Respond) -> list[Press]:
    """The app may have other uses, whose payloads are none of Tocsin's business."""
    if not (isinstance(payload, dict) and payload.get("type") == "block_actions"):
        return []
    try:
        pressed = _Pressed.model_validate(payload)
    except ValidationError:
        raise Invalid("it must name the `user`, `container` and `actions`", "payload") from None
    tell, at = partial(respond, pressed.response_url), pressed.container
    copy = message_id(at.channel_id, at.message_ts)
    return [
        Press(action.action_id, pressed.user.id, tell, delivery_id=action.value, provider_id=copy)
        for action in pressed.actions
        if action.value and at.message_ts
    ]
