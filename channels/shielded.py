"""A channel as the engine sees it: whatever it raises or returns harms one message at most."""

import json
import re
import traceback
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import structlog

from channels.base import Channel, Setup, Subscription
from channels.callbacks import Callback, Hear, Heard, News, Reply, Report
from channels.letters import Letter
from channels.plugin_errors import as_send_error
from channels.plugins import call_in_time
from channels.sending import (
    DEFAULT_TIMEOUT,
    Change,
    Content,
    DoesNotFit,
    Message,
    Provider,
    SendError,
    named,
    positive_number,
    text_of,
)
from rules.errors import Invalid, Refusal
from rules.fields import UNSTORABLE
from rules.redaction import hide, redact
from rules.text import storable

CALLBACK_SECONDS = 10
_CALLBACK_THREADS = 8
_HEADER = re.compile(r"(?!content-length:|transfer-encoding:)[\w-]+:([!-~]([ -~]*[!-~])?)?", re.A)


class ChannelFault(Exception):
    """A channel's code failed. The text and the traceback in its note hold no secret."""


class Shielded(Channel):
    def __init__(self, kind: type[Channel], setup: Setup) -> None:
        """Raises Invalid, which names the setting, for a channel that refuses it."""
        self.name, self.setting, self.label = kind.name, kind.setting, kind.label
        self.needs_address, self.gathers = bool(kind.needs_address), bool(kind.gathers)
        self.takes_attachments = bool(kind.takes_attachments)
        self._other_settings = (*kind.secret_settings, *kind.plain_settings)
        self.needs_setting = bool(kind.needs_setting)
        super().__init__(setup)
        self._secrets = [*kind.secrets_in(setup.environment), *setup.settings.secret_values()]
        self._threads = ThreadPoolExecutor(_CALLBACK_THREADS, f"{self.name} callback")
        try:
            with self._starting():
                self._own = kind(setup)
                self._is_set_up = bool(self._own.is_set_up)
                self.unit, self.reply_seconds = str(self._own.unit), self._own.reply_seconds
                self.daily_cap = None if self._own.daily_cap is None else int(self._own.daily_cap)
                self.timeout = positive_number(self._own.timeout) or DEFAULT_TIMEOUT
        except Invalid:
            if self.url:
                raise
            # One that is installed and not used must not stop the start.
            self._own, self._is_set_up = Channel.__new__(kind), False
            Channel.__init__(self._own, setup)

    @property
    def is_set_up(self) -> bool:
        return self._is_set_up

    def providers(self) -> dict[str, Provider]:
        with self._starting():
            return dict(self._own.providers())

    def does(self, method: str) -> bool:
        return self._own.does(method)

    def check_options(self, options: Mapping[str, Any]) -> None:
        with self._running("check_options", refusal=ValueError):
            self._own.check_options(options)

    def clean_subscription(self, given: dict[str, Any]) -> Subscription:
        with self._running("clean_subscription", refusal=ValueError):
            return self._own.clean_subscription(given)

    async def public_key(self) -> str:
        with self._running("public_key", refusal=Refusal):
            return str(await self._own.public_key())

    def script(self) -> str:
        with self._running("script"):
            return str(self._own.script())

    def clean_address(self, text: str) -> str:
        if self.does("clean_subscription"):
            raise Invalid(f"{self.name} takes no address: people subscribe to it themselves")
        try:
            with self._running("clean_address", refusal=ValueError):
                address = self._own.clean_address(text)
                if not (isinstance(address, str) and address) or UNSTORABLE.search(address):
                    raise TypeError("it must return the address, as text")
                return address
        except ChannelFault as fault:
            structlog.get_logger().error("a channel failed on an address", exc_info=fault)
            raise Invalid(f"the {self.name} channel failed on it: the log has the cause") from None

    def write(self, letter: Letter) -> Content:
        with self._running("write", refusal=DoesNotFit):
            return _as_stored(self._own.write(letter))

    async def callback(self, request: Callback) -> Heard:
        with self._running("callback", refusal=Refusal):
            own = self._own.callback
            heard = list(await call_in_time(self._threads, CALLBACK_SECONDS, own, request) or ())
            return list(map(self._checked, heard))

    async def listen(self, hear: Hear) -> None:
        with self._running("listen"):
            await self._own.listen(lambda heard: hear(list(map(self._checked, heard))))

    async def find_address(self, email: str) -> str | None:
        found = await self._ask_provider(self._own.find_address, email)
        try:
            return None if found is None else self.clean_address(found)
        except Invalid:
            raise SendError(
                f"The {self.name} channel found something that is no address."
            ) from None

    async def amend(self, message: Message, provider_id: str, change: Change) -> None:
        await self._ask_provider(self._own.amend, message, provider_id, change)

    async def check(self) -> str:
        """Raises Invalid, with the cause."""
        with self._running("check", refusal=SendError):
            return redact(text_of(await self._ask_provider(self._own.check)), self._secrets)

    async def close(self) -> None:
        """For one that was only checked. Otherwise its provider is closed, and closes it."""
        for provider in self.providers().values():
            await provider.aclose()

    async def _ask_provider(self, method: Any, *arguments: object) -> Any:
        try:
            return await call_in_time(self._threads, self.timeout, method, *arguments)
        except Exception as error:
            raise as_send_error(error, f"{self.name} channel") from None

    def _checked(self, part: News | Reply) -> News | Reply:
        if isinstance(part, Reply):
            _check(part)
        elif not isinstance(part, News):
            raise TypeError(f"a {type(part).__name__} is no Report, Press, Reply or the like")
        elif isinstance(part, Report) and part.detail:
            return replace(part, detail=_storable(redact(part.detail, self._secrets)))
        return part

    @contextmanager
    def _starting(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            cause = text_of(error) if isinstance(error, ValueError) else named(error)
            field = error.field if isinstance(error, Invalid) else None
            setting = field if field in self._other_settings else self.setting
            raise Invalid(redact(cause, self._secrets), setting) from None

    @contextmanager
    def _running(self, method: str, refusal: Any = ()) -> Iterator[None]:
        """A `refusal` is the method's way to say no, and its text is for the caller."""
        try:
            yield
        except refusal as error:
            words = _storable(hide(text_of(error), self._secrets))
            if isinstance(error, Refusal):
                error.detail, error.args = words, (words,)
                raise error from None
            raise Invalid(words) from None
        except (Exception, SystemExit) as error:
            cause = redact(named(error), self._secrets)
            fault = ChannelFault(f"`{method}` of the {self.name} channel failed. {cause}")
            where = "".join(traceback.format_tb(error.__traceback__))
            fault.add_note(redact(where, self._secrets, cut=False))
            raise fault from None


def _as_stored(content: Content) -> Content:
    """So that the first attempt sends just what later ones will load."""
    if not isinstance(content, Content):
        raise TypeError(f"it must return a Content, and gave a {type(content).__name__}")
    if not isinstance(content.payload, dict | None):
        raise TypeError("a payload must be a dict")
    payload = content.payload and _all_storable(
        json.loads(json.dumps(content.payload, allow_nan=False))
    )
    return Content(
        subject=_storable(content.subject),
        text=_storable(content.text),
        payload=payload,
        sender=_storable(content.sender),
        html=_storable(content.html),
        headers={_storable(name): _storable(value) for name, value in content.headers.items()},
        units=max(int(content.units), 0),
    )


def _storable(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a {type(text).__name__} stands where text belongs")
    return storable(text)


def _all_storable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_storable(key): _all_storable(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_all_storable(child) for child in value]
    return _storable(value) if isinstance(value, str) else value


def _check(reply: Reply) -> None:
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    headers = (name.lower() + ":" + value for name, value in reply.headers.items())
    if not isinstance(body, bytes) or not all(map(_HEADER.fullmatch, headers)):
        raise TypeError("a Reply's body must be text or bytes, and each header a line of ASCII")
    if reply.status not in range(200, 600) or (body and reply.status in (204, 304)):
        raise TypeError("a Reply's status must be from 200 to 599, and fit its body")
