"""Browser push: one encrypted message for each browser in which a person has turned it on."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from importlib.resources import files
from typing import Any

from channels.base import Channel, Setup, Subscription
from channels.callbacks import Callback, Heard
from channels.letters import Letter
from channels.pool import Pool
from channels.push import callback, subscriptions
from channels.push.hosts import SETTING, Hosts
from channels.push.notice import Payload, payload_of
from channels.push.services import Services
from channels.push.vapid import Vapid, contact_of, new_key
from channels.scripts import one_script
from channels.sending import Content, Message, SendError
from channels.wording import LANGUAGES, phrases, say
from rules.errors import Invalid, Unavailable

# They share one scope, in this order.
_SCRIPT = ("notices.js", "subscription.js")


class PushChannel(Channel):
    name = "push"
    setting = SETTING
    needs_setting = False
    # A repeat has the first one's topic and tag, and so takes its place.
    idempotent = True
    label: Mapping[str, str] = {
        "en": "Browser",
        "de": "Browser",
        "es": "Navegador",
        "fr": "Navigateur",
        "pl": "Przeglądarka",
        "ja": "ブラウザー",
        "ar": "المتصفح",
        "he": "דפדפן",
    }
    sample_subscription = subscriptions.SAMPLE
    kept_key = "VAPID key"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._hosts, self._pool = Hosts(self.url), Pool()
        self._services = Services(self._pool)
        self._kept: Vapid | None = None

    @classmethod
    def secrets_in(cls, environment: Mapping[str, str]) -> tuple[str, ...]:
        """Its setting holds only names of hosts, which an error should show."""
        return ()

    async def _vapid(self) -> Vapid:
        if self._kept is None:
            key = await self.setup.keep(self.kept_key, new_key)
            self._kept = self._kept or Vapid(key, contact_of(self.setup.settings))
        return self._kept

    async def public_key(self) -> str:
        return (await self._vapid()).public_key

    def clean_subscription(self, given: dict[str, Any]) -> Subscription:
        return subscriptions.cleaned(given, self._hosts)

    def script(self) -> str:
        wording = {
            language: phrases(language, "replies") | {"choose": say(language, "push.choose")}
            for language in LANGUAGES
        }
        parts = ((files("channels.push") / part).read_text("utf-8") for part in _SCRIPT)
        return one_script({"CALLBACK": self.callback_url, "WORDING": wording}, parts)

    def write(self, letter: Letter) -> Content:
        note = self._confirm_by(letter.notices[0], letter) if letter.notices else None
        payload = payload_of(letter, *self.words(letter), note)
        title, body = payload.notice["title"], payload.notice["body"]
        return Content(title, f"{title}\n{body}".strip(), asdict(payload))

    async def send(self, message: Message) -> None:
        subscription, now = message.subscription, datetime.now(UTC)
        assert subscription and message.content.payload
        payload, endpoint = Payload(**message.content.payload), subscription["endpoint"]
        try:
            # The setting may have changed since it was stored.
            service, vapid = self._hosts.service_of(endpoint), await self._vapid()
        except Invalid as error:
            raise SendError(f"{error.detail}.", specific=True, permanent=True) from None
        except Unavailable as error:
            raise SendError(f"Nothing can be signed: {error.detail}.", outage=True) from None
        headers = {
            "authorization": vapid.authorization(service.origin, now.timestamp()),
            "content-encoding": "aes128gcm",
            "content-type": "application/octet-stream",
            "ttl": str(seconds := payload.seconds_left(message.date, now)),
            "topic": payload.notice["tag"],
            "urgency": payload.urgency,
        }
        proof = callback.proof_of(self.setup.settings.secrets[0], message.id)
        body = partial(vapid.encrypt, payload.plaintext(message.id, proof), subscription)
        try:
            await self._services.post(service, endpoint, headers, body)
        except SendError as error:
            # To wait spends no attempt, so nothing else would end it.
            if error.retry_after and error.retry_after > seconds:
                late = f"{error} The notice would be out of date after the wait."
                raise SendError(late, specific=True, permanent=True) from None
            raise

    async def callback(self, request: Callback) -> Heard:
        return [callback.read(request, self.setup.settings.secrets, self.clean_subscription)]

    async def close(self) -> None:
        await self._pool.close()
