"""Sends through Resend's HTTP API."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any
from urllib.parse import quote, unquote

import httpx
import resend
from resend.exceptions import NoContentError, ResendError
from resend.http_client_httpx import HTTPXClient

from channels.email.headers import extra_headers, one_line, parse_sender, wire_address
from channels.email.message import Email
from channels.email.urls import (
    bad_url,
    http_client,
    read_endpoint,
    read_options,
    read_timeout,
    split_url,
)
from channels.sending import SendError, positive_number, provider_id, upload_seconds

_API_URL = "https://api.resend.com"
_MAX_KEY_LENGTH = 256
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_NO_CONNECTION = "no_connection"
_CHANGED_BODY = "invalid_idempotent_request"
# Resend calls nearly every fault a validation_error, so only its words tell whose it is.
_ABOUT_ACCOUNT = re.compile(r"(?i)api.key|not verified|`from`|invalid_from")
_ABOUT_FROM = re.compile(r"(?i)not verified|`from`|invalid_from")
_ABOUT_MESSAGE = re.compile(r"`(to|subject|reply_to)`|idempotency|attachment")
_ENCODED_WORD_START = re.compile(r"=\?(?=[^?]*\?[BbQq]\?)")


@dataclass(frozen=True, slots=True)
class _Account:
    key: str = field(repr=False)
    api_url: str
    client: httpx.AsyncClient


_account: ContextVar[_Account | None] = ContextVar("resend_account", default=None)


class _AccountClient(HTTPXClient):
    """The package keeps one key and URL for the process. This puts in those of the running send."""

    async def request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        json: dict[str, object] | list[object] | None = None,
        files: dict[str, Any] | None = None,
        data: dict[str, str] | None = None,
    ) -> tuple[bytes, int, Mapping[str, str]]:
        account = _account.get()
        if account is None:
            # A plugin is using the package in its own way.
            return await super().request(method, url, headers, json, files, data)
        try:
            response = await account.client.request(
                method,
                account.api_url + url.removeprefix(resend.api_url),
                headers={**headers, "Authorization": f"Bearer {account.key}"},
                json=json,
            )
        except httpx.RequestError as error:
            # The package would report all of these alike, and only some may have been accepted.
            name = _NO_CONNECTION if isinstance(error, _NOT_SENT) else "no_answer"
            raise ResendError(0, name, str(error) or type(error).__name__, "") from error
        if response.status_code // 100 == 3:
            # The package would make it a 500, which may have been accepted.
            raise ResendError(response.status_code, "redirect", "Check api_url.", "")
        return response.content, response.status_code, response.headers


class ResendAdapter:
    rate: float | None = 2.0
    idempotent = True
    takes_attachments = True
    batch_size = 100

    def __init__(self, url: str) -> None:
        parts = split_url(url)
        options = read_options(parts, "timeout", "api_url")
        key = unquote(parts.netloc)
        if not re.fullmatch(r"[\w-]+", key, re.ASCII):
            raise bad_url("It must be resend:// and then the API key alone, as in resend://re_123.")
        api_url = options.get("api_url") or os.environ.get("RESEND_API_URL") or _API_URL
        read_endpoint(api_url, "api_url or RESEND_API_URL")
        self._timeout = read_timeout(options)
        # Shorter than the whole, so that a connection never made is known to be just that.
        client = http_client(api_url, connect_timeout=self._timeout / 3)
        self._account = _Account(key, api_url.rstrip("/"), client)
        self.secrets: tuple[str, ...] = (key,)
        resend.default_async_http_client = _AccountClient()

    async def send(self, email: Email) -> str | None:
        request, key = _request(email), header_safe_key(email.idempotency_key)
        async with self._asking(upload_seconds(email.attachments)):
            answer = await resend.Emails.send_async(request, {"idempotency_key": key})
            return provider_id(answer["id"])

    async def send_batch(self, emails: list[Email], key: str) -> list[str | SendError | None]:
        requests = [_request(email) for email in emails]
        async with self._asking():
            try:
                # Under the default, one bad address would have all of them refused.
                answer = await resend.Batch.send_async(
                    requests,
                    {"idempotency_key": header_safe_key(key), "batch_validation": "permissive"},
                )
            except ResendError as error:
                if error.error_type != _CHANGED_BODY:
                    raise
                # Resend took an earlier request with this key, which had all of these and more.
                return [None] * len(emails)
            refused = {error["index"]: error["message"] for error in answer.get("errors") or []}
            ids = iter(answer["data"])
            return [
                _refusal(ResendError(422, "validation_error", refused[index], ""))
                if index in refused
                else provider_id(next(ids, {"id": None})["id"])
                for index in range(len(emails))
            ]

    @asynccontextmanager
    async def _asking(self, extra_seconds: float = 0) -> AsyncIterator[None]:
        token = _account.set(self._account)
        try:
            async with asyncio.timeout(self._timeout + extra_seconds):
                yield
        except ResendError as error:
            raise _refusal(error) from error
        except TimeoutError as error:
            message = f"Resend gave no answer within {self._timeout:g} s."
            raise SendError(message, outage=True, maybe_accepted=True) from error
        except (NoContentError, KeyError, TypeError) as error:
            message = "Resend's answer holds no email id."
            raise SendError(message, outage=True, maybe_accepted=True) from error
        finally:
            _account.reset(token)

    async def aclose(self) -> None:
        await self._account.client.aclose()


def header_safe_key(key: str) -> str:
    """Visible ASCII of at most 256 characters. Different keys stay different."""
    safe = quote(key, safe=":@+/=")
    if len(safe) <= _MAX_KEY_LENGTH:
        return safe
    digest = "#" + sha256(safe.encode()).hexdigest()
    return safe[: _MAX_KEY_LENGTH - len(digest)] + digest


def _request(email: Email) -> resend.Emails.SendParams:
    headers = extra_headers(email.headers)
    reply_to = headers.pop("Reply-To", None)
    request: resend.Emails.SendParams = {
        "from": _mailbox(email.sender),
        "to": [wire_address(email.to)],
        "subject": _not_encoded(one_line(email.subject)),
        "html": email.html,
        "text": email.text,
        "headers": headers,
        "tags": [{"name": "delivery", "value": str(email.id)}],
    }
    if reply_to:
        request["reply_to"] = _mailbox(reply_to)
    if email.attachments:
        request["attachments"] = [
            {"filename": file.filename, "content_type": file.content_type, "content": file.base64}
            for file in email.attachments
        ]
    return request


def _mailbox(text: str) -> str:
    mailbox = parse_sender(text)
    return str(replace(mailbox, name=_not_encoded(mailbox.name)))


def _not_encoded(text: str) -> str:
    # Resend writes the header, and a reader would decode text shaped like an encoded word.
    return _ENCODED_WORD_START.sub("=\u200b?", text)


def _refusal(error: ResendError) -> SendError:
    name = str(error.error_type)
    status = int(error.code) if str(error.code).isdecimal() else 500
    if status == 0:
        message = f"Resend cannot be reached: {error.message}"
        return SendError(message, outage=True, maybe_accepted=name != _NO_CONNECTION)
    message = f"Resend answered {status} {name}: {error.message}"
    if status == 409:
        # Either way an earlier request with this key got through.
        changed_body = name == _CHANGED_BODY
        return SendError(message, permanent=changed_body, specific=True, maybe_accepted=True)
    if status == 429 and "quota" not in name:
        return SendError(message, slow_down=True, retry_after=_retry_after(error.headers))
    if status >= 500 or status == 408:
        return SendError(message, outage=True, maybe_accepted=True)
    if status == 413:
        return SendError(message, permanent=True, specific=True)
    # An application_error below 500 is a reply that was not JSON: a proxy's, or a wrong URL's.
    about_request = status in (400, 422, 451) and name != "application_error"
    if not about_request or _ABOUT_ACCOUNT.search(message):
        return SendError(message, outage=True, bad_sender=bool(_ABOUT_FROM.search(message)))
    return SendError(message, permanent=True, specific=bool(_ABOUT_MESSAGE.search(message)))


def _retry_after(headers: Mapping[str, str]) -> float:
    asked = (positive_number(headers.get(name)) for name in ("retry-after", "ratelimit-reset"))
    return next(filter(None, asked), 1.0)
