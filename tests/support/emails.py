"""A ready Email, and ways to watch an adapter send it."""

from dataclasses import replace
from datetime import UTC, datetime
from uuid import UUID

import pytest

from channels.email.message import Email
from channels.email.mime import to_parts
from channels.sending import SendError

_EMAIL = Email(
    id=UUID("0198c0de-0000-7000-8000-000000000001"),
    idempotency_key="tocsin-notification-immediate:1:ada",
    sender="Tocsin <tocsin@example.org>",
    to="ada@example.org",
    subject="Bo replied",
    html="<p>Bo's reply</p>",
    text="Bo's reply",
    headers={},
    date=datetime(2026, 10, 4, 8, tzinfo=UTC),
)


def an_email(**changes):
    return replace(_EMAIL, **changes)


def to_bytes(email):
    return b"".join(to_parts(email))


async def failure(adapter, **changes):
    with pytest.raises(SendError) as caught:
        await adapter.send(an_email(**changes))
    return caught.value


def verdict(error):
    return flags(error) | {name for name in ("specific", "slow_down") if getattr(error, name)}


def flags(error):
    names = ("permanent", "bad_recipient", "outage", "maybe_accepted", "retry_after")
    return {name for name in names if getattr(error, name)}
