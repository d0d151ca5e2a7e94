"""What providers call, to say what became of a message or which button was pressed."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from api.actions.callbacks import Taken
from api.bodies import MIB
from api.deps import App
from api.hearing import Hearing
from api.problems import refusals
from api.unknown_input import refuse_unknown_input
from channels import base
from channels.callbacks import Callback, Heard, Reply
from rules.errors import Invalid, NotFound, TooLarge
from rules.types import BuiltIn

router = APIRouter()


class Received(BaseModel):
    received: bool = True


class CallbackOut(Received):
    results: list[Taken] = Field(description="What came of each report and answer, in order.")


@dataclass(frozen=True)
class Verified:
    channel: base.Channel
    heard: Heard

    async def record(self, request: Request) -> list[Taken]:
        hearing: Hearing = request.app.state.hearing
        return await hearing.hear(self.channel, self.heard)


async def signed_by_provider(
    request: Request, app: App, name: Annotated[str, Path(examples=["email"])]
) -> Verified:
    """The guard of a route that has no API key: the channel verifies the request."""
    if (channel := app.channels.set_up.get(name)) is None:
        raise NotFound("no channel with this name is set up")
    return await _verify(channel, request, app)


async def signed_by_resend(request: Request, app: App) -> Verified:
    try:
        verified = await _verify(app.channels[BuiltIn.EMAIL], request, app)
    except Invalid:
        # As on every other route, a fault of the query comes before one of the body.
        await refuse_unknown_input(request)
        raise
    await refuse_unknown_input(request)
    return verified


async def _verify(channel: base.Channel, request: Request, app: App) -> Verified:
    query = request.scope["query_string"].decode("latin-1")
    url = f"{app.settings.public_url}{request.url.path}{'?' if query else ''}{query}"
    given = Callback(
        url, dict(request.headers), dict(request.query_params), await _bounded_body(request)
    )
    return Verified(channel, await channel.callback(given))


async def _bounded_body(request: Request) -> bytes:
    too_large, body = TooLarge("it is larger than 1 MiB", "body"), bytearray()
    if int(request.headers.get("content-length", 0)) > MIB:
        raise too_large
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MIB:
                raise too_large
    except ClientDisconnect:
        raise Invalid("it was cut short", "body") from None
    return bytes(body)


def _body(description: str) -> dict[str, Any]:
    media = {
        "schema": {"type": "object", "description": description},
        "example": {"type": "email.bounced", "data": {"email_id": "4ef9a417"}},
    }
    return {"requestBody": {"required": True, "content": {"application/json": media}}}


@router.post(
    "/v1/channels/{name}/callback",
    tags=["Deliveries"],
    response_model=CallbackOut,
    openapi_extra=_body("Whatever the channel's provider sends, which need not be JSON."),
    responses=refusals(
        {
            401: "The provider did not sign it.",
            403: "The secret that verifies this channel's callbacks is not set.",
            404: "No such channel is set up, or it takes no callbacks.",
        }
    ),
)
async def receive_callback(
    verified: Annotated[Verified, Depends(signed_by_provider)], request: Request
) -> CallbackOut | Response:
    """For a channel's provider to call, with signed reports and button presses.

    A repeat changes nothing. A channel may give another answer, where its provider needs one.
    """
    results = await verified.record(request)
    for part in verified.heard:
        if isinstance(part, Reply):
            return Response(part.body, part.status, part.headers)
    return CallbackOut(results=results)


@router.post(
    "/v1/webhooks/resend",
    tags=["Suppressions"],
    openapi_extra=_body("An event, as Resend sends it.") | {"security": [{"resendSignature": []}]},
    responses=refusals(
        {401: "Resend did not sign it.", 403: "`TOCSIN_RESEND_WEBHOOK_SECRET` is not set."}
    ),
)
async def receive_resend_event(
    verified: Annotated[Verified, Depends(signed_by_resend)], request: Request
) -> Received:
    """For Resend to call. An event or an email that Tocsin does not know is answered 200 too."""
    await verified.record(request)
    return Received()
