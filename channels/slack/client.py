"""Every connection to Slack. Each request is made once, and fails only with a SendError."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from channels.sending import SendError
from channels.signed import trusted_certificates
from channels.slack.account import Account
from channels.slack.refusals import refusal
from rules.loopback import is_loopback

CONNECT_SECONDS = 10
REPLY_SECONDS = 25
PING_SECONDS = 10

_NEVER_CONNECTED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)
# The SDK's debug lines hold each message, and the proxy's password. This logger has no parent.
_SILENT = logging.Logger("slack_sdk", logging.CRITICAL)


def proxy_for(url: URL) -> str | None:
    """As for every other call. The SDK would take HTTP_PROXY for https, and ignore NO_PROXY."""
    host, proxies = url.host or "", getproxies()
    if is_loopback(host) or proxy_bypass(host):
        return None
    proxy = proxies.get("https") or proxies.get("all")
    return proxy and (proxy if "://" in proxy else f"http://{proxy}")


class Client:
    def __init__(self, account: Account) -> None:
        self._account, self._api = account, URL(account.api_url)
        self._proxy = proxy_for(self._api)
        self._opened: aiohttp.ClientSession | None = None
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
            return await self._session.ws_connect(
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
        async with _asking(), self._session.post(url, json=body, proxy=proxy_for(url)) as reply:
            if not reply.ok:
                raise refusal(reply.status, reply.headers, None)

    async def close(self) -> None:
        if self._opened:
            await self._opened.close()

    @property
    def _session(self) -> aiohttp.ClientSession:
        # The engine bounds the sends, and a press must not wait behind those that hang.
        self._opened = self._opened or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted_certificates()),
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            middlewares=[_follow_no_redirect],
        )
        return self._opened

    def _web(self, token: str) -> AsyncWebClient:
        if token not in self._by_token:
            # With its own retries, the SDK posts twice when a reply is lost.
            web = AsyncWebClient(
                token, str(self._api), session=self._session, retry_handlers=[], logger=_SILENT
            )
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
            maybe_accepted=not isinstance(error, _NEVER_CONNECTED),
        ) from None
