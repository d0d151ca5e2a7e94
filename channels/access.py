"""The access check: asks a type's `access_url` who may see which events."""

from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from typing import Protocol
from uuid import UUID

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from channels.http_calls import Unreachable
from channels.pool import Pool
from channels.signed import post_signed
from rules.events import Event
from rules.fields import UserId
from rules.ids import new_id
from rules.tenants import naming

Pair = tuple[UUID, str]
Request = Callable[[], Awaitable[set[Pair]]]


class Postponed(Unreachable):
    """The step may not wait for this check now. It says nothing of the check's answer."""

    def __init__(self, seconds: float | None = None) -> None:
        super().__init__("put off, since the check is slow over earlier questions")
        # Until its turn, where that can be told.
        self.seconds = seconds


class AccessSlots(Protocol):
    async def ask(self, url: str, request: Request) -> set[Pair]: ...


# Set in a worker's steps, which have slots to share. A request to the API holds up no other.
SHARE: ContextVar[AccessSlots | None] = ContextVar("access share", default=None)


class _Check(BaseModel):
    notification_id: UUID
    user: UserId


class _Reply(BaseModel):
    allowed: list[_Check]


async def ask_access(
    pool: Pool,
    url: str,
    secret: str,
    pairs: list[Pair],
    events: Mapping[UUID, Event],
    seconds: float,
) -> set[Pair]:
    """The pairs of event and user that are allowed. Anything but a clear answer is Unreachable."""
    body = {
        "checks": [{"notification_id": event, "user": user} for event, user in pairs],
        "notifications": {
            event.id: {
                "type": event.type,
                "data": event.data,
                "url": event.url,
                "actor": event.actor,
                **naming(event.tenant),
            }
            for event in events.values()
        },
    }

    async def request() -> set[Pair]:
        message_id, text = f"access_{new_id().hex}", to_json(body).decode()
        response = await post_signed(pool, url, secret, message_id, text, seconds)
        return _allowed(response.status, response.body)

    share = SHARE.get()
    return await (share.ask(url, request) if share else request())


def _allowed(status: int, reply: bytes) -> set[Pair]:
    if not 200 <= status < 300:
        raise Unreachable(f"the reply's status was {status}")
    try:
        allowed = _Reply.model_validate_json(reply).allowed
    except ValidationError:
        raise Unreachable('the reply was not {"allowed": [the checks that pass]}') from None
    return {(check.notification_id, check.user) for check in allowed}
