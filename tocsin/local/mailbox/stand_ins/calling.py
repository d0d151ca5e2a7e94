"""What both stand-ins do when a button on their page is clicked."""

from collections.abc import Mapping
from typing import Annotated, Any

import httpx
from fastapi import Depends, HTTPException, Request
from fastapi.responses import RedirectResponse

from tocsin.local.mailbox.stand_ins.setup import StandIns
from tocsin.local.mailbox.store import Store, Summary

_REPLY_SECONDS = 15


async def _setup(request: Request) -> StandIns:
    setup: StandIns | None = request.app.state.stand_ins
    if setup is None:
        raise HTTPException(404, "The stand-ins are off: start `tocsin dev` with --stand-ins.")
    return setup


Setup = Annotated[StandIns, Depends(_setup)]


def state_of(store: Store, message: Summary, channel: str) -> dict[str, Any]:
    if message.channel != channel:
        raise HTTPException(404, f"Message {message.id} did not come by {channel}.")
    return store.state(message)


async def call_tocsin(setup: StandIns, path: str, form: str, headers: Mapping[str, str]) -> str:
    """Only ever the stack's own API. Returns what went wrong, or nothing."""
    headers = {"Content-Type": "application/x-www-form-urlencoded", **headers}
    try:
        async with httpx.AsyncClient(trust_env=False, timeout=_REPLY_SECONDS) as http:
            reply = await http.post(setup.api_url + path, content=form, headers=headers)
    except httpx.HTTPError:
        return "Tocsin did not answer."
    return "" if reply.is_success else f"Tocsin refused it with {reply.status_code}."


def note(store: Store, message: Summary, sentence: str) -> None:
    store.change(message, notes=[*store.state(message)["notes"], sentence.strip()])


def back_to(message: Summary, request: Request) -> RedirectResponse:
    return RedirectResponse(f"/messages/{message.id}?{request.url.query}".rstrip("?"), 303)
