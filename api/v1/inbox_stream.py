"""A user's inbox, live."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import timedelta

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from api.actions.inbox import Unread
from api.auth import InTenant, ReadUser
from api.deps import App, Now
from api.live import LiveInboxes

router = APIRouter(tags=["Inbox"])

# Proxies would otherwise keep events back.
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_CONTENT = {"text/event-stream": {"example": 'event: inbox\ndata: {"unread":3}\n\n'}}


@router.get(
    "/v1/users/{user_id}/inbox/stream",
    response_class=StreamingResponse,
    responses={200: {"content": _CONTENT}},
)
async def stream_inbox(
    request: Request, user: ReadUser, tenant: InTenant, app: App, now: Now
) -> StreamingResponse:
    """Server-sent events named `inbox`, with `{"unread": N}`: one now, and one after each change.

    It ends when the token expires, the user or the tenant is deleted, or the server stops.
    Then connect again.
    """
    live: LiveInboxes = request.app.state.live
    # A key does not expire but can be revoked, so it too is checked again.
    longest = now + timedelta(seconds=app.settings.user_token_seconds)
    seconds = (getattr(request.state, "expires_at", longest) - now).total_seconds()

    async def events() -> AsyncIterator[str]:
        async with aclosing(live.follow(user, tenant, seconds)) as counts:
            async for unread in counts:
                yield ": ping\r\n\r\n" if unread is None else _event(Unread(unread=unread))

    return StreamingResponse(events(), headers=_HEADERS, media_type="text/event-stream")


def _event(count: Unread) -> str:
    return f"event: inbox\r\ndata: {count.model_dump_json()}\r\n\r\n"
