"""A POST to the owner's system, signed as Standard Webhooks prescribes."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

from channels.http_calls import Response, Unreachable, basic_login
from channels.pool import Pool


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Whether a request to Tocsin was signed, within five minutes of now, with any of `secret`."""
    for each in secret.split():
        with suppress(WebhookVerificationError, ValueError):
            Webhook(each).verify(body, dict(headers), json_parse=False)
            return True
    return False


def signed_headers(secret: str, message_id: str, body: str) -> dict[str, str]:
    """`secret` may be several, parted by spaces. Each signs, and a receiver needs one."""
    # The receiver compares this with its own clock, so it is not the workflow's time.
    signed_at = datetime.now(UTC)
    return {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(signed_at.timestamp())),
        "webhook-signature": " ".join(
            Webhook(each).sign(message_id, signed_at, body) for each in secret.split()
        ),
    }


async def post_signed(
    pool: Pool,
    url: str,
    secret: str,
    message_id: str,
    body: str,
    seconds: float,
    more_headers: Mapping[str, str] | None = None,
) -> Response:
    """As `Pool.ask`, to a URL as its owner typed it. A login in that replaces `Authorization`."""
    headers = {**(more_headers or {}), **signed_headers(secret, message_id, body)}
    try:
        # Not yarl, which would respell escapes in a query that the receiver may have signed.
        target = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        raise Unreachable("the URL is not valid", maybe_received=False) from None
    if target.userinfo:
        headers = {name: headers[name] for name in headers if name.lower() != "authorization"}
        headers["authorization"] = basic_login(target.username, target.password)
        target = target.copy_with(userinfo=b"")
    return await pool.ask("POST", str(target), headers, body.encode(), seconds)
