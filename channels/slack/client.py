"""Every connection to Slack. Each request is made once, and fails only with a SendError."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from channels.pool import Pool, never_connected, proxy_for
from channels.sending import SendError
from channels.slack.account import Account
from channels.slack.refusals import refusal

REPLY_SECONDS = 25
PING_SECONDS = 10

# The SDK's debug lines hold each message, and the proxy's password. This logger has no parent.
_SILENT = logging.Logger("slack_sdk", logging.CRITICAL)


class Client:
    def __init__(self, account: Account) -> None:
        self._account, self._api = account, URL(account.api_url)
        self._proxy = proxy_for(self._api)
        self._pool = Pool(_follow_no_redirect)
        self._by_token: dict[str, AsyncWebClient] = {}

    async def call(self, method: str, *, token: str = "", **body: Any) -> AsyncSlackResponse:
        """As the bot, unless another token is given. `body` is `json=`, or a form as `data=`."""
        async with _asking():
            return await self._web(token or self._account.bot_token).api_call(method, **body)

    async def socket_url(self) -> URL:
        opened = await self.call("apps.connections.open", token=self._account.app_token)
        return URL(opened["url"], encoded=True)

    async def open_socket(self) -> aiohttp.ClientWebSocketResponse:
        url = await self.socket_url()
        async with _asking():
            return await self._pool.session.ws_connect(
                url,
                heartbeat=PING_SECONDS,
                proxy=proxy_for(url),
                # Slack does not always answer a goodbye.
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            )

    def response_url(self, text: str) -> URL | None:
        """None unless it is Slack's own: nobody who has the signing secret may aim a request."""
        with suppress(ValueError):
            url, api = URL(text), self._api
            hooks = {("https", f"hooks.{host}", 443) for host in ("slack.com", api.host)}
            if (url.scheme, url.host, url.port) in {*hooks, (api.scheme, api.host, api.port)}:
                return url
        return None

    async def respond(self, response_url: str, text: str) -> None:
        """Beside the message, and only for whoever pressed its button."""
        if not (url := self.response_url(response_url)):
            raise SendError("The press has no response_url of Slack's own.")
        body = {"text": text, "response_type": "ephemeral", "replace_original": False}
        async with (
            _asking(),
            self._pool.session.post(url, json=body, proxy=proxy_for(url)) as reply,
        ):
            if not reply.ok:
                raise refusal(reply.status, reply.headers, None)

    async def close(self) -> None:
        await self._pool.close()

    def _web(self, token: str) -> AsyncWebClient:
        if token not in self._by_token:
            # With its own retries, the SDK posts twice when a reply is lost.
            web = AsyncWebClient(
                token, str(self._api), session=self._pool.session, retry_handlers=[], logger=_SILENT
            )
            # The SDK would take HTTP_PROXY for https, and ignore NO_PROXY.
            web.proxy = self._proxy
            self._by_token[token] = web
        return self._by_token[token]


async def _follow_no_redirect(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    reply = await send(request)
    if 300 <= reply.status < 400:
        reply.close()
        raise refusal(reply.status, reply.headers, None)
    return reply


@asynccontextmanager
async def _asking() -> AsyncIterator[None]:
    """The libraries' own texts quote URLs and replies, so none of them is passed on."""
    try:
        async with asyncio.timeout(REPLY_SECONDS):
            yield
    except SendError:
        raise
    except SlackApiError as error:
        reply = error.response
        if isinstance(reply, AsyncSlackResponse):
            raise refusal(reply.status_code, reply.headers, reply.data) from None
        raise refusal(reply.status, reply.headers, None) from None
    except Exception as error:
        # The SDK also trips over a reply that is text, or JSON of another shape.
        raise SendError(
            f"Slack gave no usable answer ({type(error).__name__}).",
            outage=True,
            maybe_accepted=not never_connected(error),
        ) from None
