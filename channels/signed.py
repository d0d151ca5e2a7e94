"""A POST to the owner's system, signed as Standard Webhooks prescribes and bounded both ways."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

from channels.http_calls import MAX_REPLY_BYTES, Response, Unreachable


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Whether a request to Tocsin was signed, within five minutes of now, with any of `secret`."""
    for each in secret.split():
        with suppress(WebhookVerificationError, ValueError):
            Webhook(each).verify(body, dict(headers), json_parse=False)
            return True
    return False


async def post_signed(
    client: httpx.AsyncClient,
    url: str,
    secret: str,
    message_id: str,
    body: str,
    seconds: float,
    more_headers: Mapping[str, str] | None = None,
) -> Response:
    """A redirect is returned, not followed.

    `secret` may be several, parted by spaces. Each gives a signature, and a receiver needs one.
    """
    # The receiver compares this with its own clock, so it is not the workflow's time.
    signed_at = datetime.now(UTC)
    headers = {
        **(more_headers or {}),
        "content-type": "application/json",
        "accept-encoding": "identity",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(signed_at.timestamp())),
        "webhook-signature": " ".join(
            Webhook(each).sign(message_id, signed_at, body) for each in secret.split()
        ),
    }
    reply, began = bytearray(), False

    async def trace(event: str, _: object) -> None:
        nonlocal began
        began |= event.endswith("send_request_headers.started")

    try:
        async with (
            asyncio.timeout(seconds),
            client.stream(
                "POST",
                url,
                content=body,
                headers=headers,
                timeout=None,
                extensions={"trace": trace},
            ) as response,
        ):
            async for chunk in response.aiter_raw():
                reply += chunk
                if len(reply) > MAX_REPLY_BYTES:
                    raise Unreachable("the reply was larger than 1 MiB")
    except TimeoutError:
        raise Unreachable(f"no reply within {seconds:g} s", maybe_received=began) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = f"the request failed ({type(error).__name__})"
        raise Unreachable(cause, maybe_received=began) from None
    return Response(response.status_code, response.headers, bytes(reply))
