"""A user's inbox, live."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import timedelta

from fastapi import APIRouter, Request
from sse_starlette import EventSourceResponse

from api.actions.inbox import Unread
from api.auth import InTenant, ReadUser
from api.deps import App, Now
from api.live import LiveInboxes

router = APIRouter(tags=["Inbox"])

# A reader that takes nothing for this long is dropped.
SEND_SECONDS = 30
_CONTENT = {"text/event-stream": {"example": 'event: inbox\ndata: {"unread":3}\n\n'}}


@router.get(
    "/v1/users/{user_id}/inbox/stream",
    response_class=EventSourceResponse,
    responses={200: {"content": _CONTENT}},
)
async def stream_inbox(
    request: Request, user: ReadUser, tenant: InTenant, app: App, now: Now
) -> EventSourceResponse:
    """Server-sent events named `inbox`, with `{"unread": N}`: one now, and one after each change.

    It ends when the token expires, the user or the tenant is deleted, or the server stops.
    Then connect again.
    """
    live: LiveInboxes = request.app.state.live
    # A key does not expire but can be revoked, so it too is checked again.
    longest = now + timedelta(seconds=app.settings.user_token_seconds)
    seconds = (getattr(request.state, "expires_at", longest) - now).total_seconds()

    async def events() -> AsyncIterator[dict[str, str]]:
        async with aclosing(live.follow(user, tenant, seconds)) as counts:
            async for unread in counts:
                yield {"event": "inbox", "data": Unread(unread=unread).model_dump_json()}

    return EventSourceResponse(events(), send_timeout=SEND_SECONDS)
