"""Sends the webhooks that are due for one receiver."""

import asyncio
import json
import time
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from activities import metrics
from activities.services import Services
from activities.steps import present
from channels.http_calls import Unreachable
from channels.signed import post_signed
from models.hooks import webhook_endpoints, webhook_log
from models.hooks.webhook_log import DueWebhook, WebhookAttempt, WebhookEnding
from rules.steps import Row
from rules.vault import UNREADABLE, all_readable
from rules.webhooks import WebhookTally, after_attempt

BATCH = 200
AT_ONCE = 8
REPLY_SECONDS = 15
# No request starts later than this in a step, so that the log keeps up with a slow receiver and
# a worker can stop within its grace.
START_SECONDS = 2


@dataclass
class Posted:
    tally: WebhookTally
    # None when nothing is left to send.
    next_at: datetime | None


async def post_webhooks(services: Services, receiver: Row, now: datetime) -> Posted:
    """A receiver has one workflow, so nothing else sends these and they need no claim."""
    async with services.database.connect() as db:
        waiting = iter(await webhook_log.due(db, receiver.id, now, BATCH))
    start_by = time.monotonic() + START_SECONDS
    outcomes: list[WebhookEnding] = []
    gone: list[str] = []

    async def send_in_turn() -> None:
        while not gone and time.monotonic() < start_by and (message := next(waiting, None)):
            attempt = await _attempt(services, message, present(now))
            following = after_attempt(attempt.status_code, message.failures, present(now))
            outcomes.append(WebhookEnding(message.id, attempt, *following))
            metrics.WEBHOOKS.labels(following[0]).inc()
            if attempt.status_code == HTTPStatus.GONE and message.endpoint_id:
                gone.append(message.url)

    await asyncio.gather(*(send_in_turn() for _ in range(AT_ONCE)))
    async with services.transaction() as db:
        if gone:
            await webhook_endpoints.mark_gone(db, receiver.id, gone[0], now)
        await webhook_log.record(db, outcomes)
        tally = sum(
            (WebhookTally.of(o.status, o.attempt.status_code) for o in outcomes), WebhookTally()
        )
        return Posted(tally, await webhook_log.next_due(db, receiver.id))


async def _attempt(services: Services, message: DueWebhook, now: datetime) -> WebhookAttempt:
    if not all_readable(message.url, message.secret, message.headers):
        return WebhookAttempt(now, None, UNREADABLE, 0)
    secret, began = message.secret or services.signing_secret, time.monotonic()
    status_code, error = None, None
    try:
        # The reply's body is not kept: it is someone else's text, and may quote the URL.
        response = await post_signed(
            services.pool,
            message.url,
            secret,
            str(message.id),
            message.body,
            REPLY_SECONDS,
            json.loads(message.headers or "{}"),
        )
        status_code = response.status
    except Unreachable as unreachable:
        error = str(unreachable)
    if status_code and 300 <= status_code < 400:
        error = "redirects are not followed: give the final URL"
    return WebhookAttempt(now, status_code, error, round((time.monotonic() - began) * 1000))
