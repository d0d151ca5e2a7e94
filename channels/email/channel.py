"""Email, as a channel of the engine."""

from collections.abc import Mapping
from typing import Any

from channels.base import Channel
from channels.callbacks import Callback, Heard
from channels.email import resend_events
from channels.email.adapters import Adapter, open_adapter
from channels.email.compose import Entry, Links, Look, digest_email, single_email, trial_email
from channels.email.headers import thread_root
from channels.email.message import Email
from channels.letters import Letter, Notice
from channels.sending import Content, Message, Provider, SendError
from channels.wording.events import asking
from rules.addresses import clean_address
from rules.content import Words
from rules.errors import Forbidden
from rules.modes import TEST_MODE, EmailMode
from rules.providers import FALLBACK, PRIMARY
from rules.zones import zone_of


class EmailChannel(Channel):
    name = "email"
    setting = "TOCSIN_EMAIL_URL"
    gathers = True
    takes_attachments = True

    @property
    def is_set_up(self) -> bool:
        return self.setup.settings.email_url is not None

    def clean_address(self, text: str) -> str:
        return clean_address(text)

    def providers(self) -> dict[str, Provider]:
        settings = self.setup.settings
        return {
            name: _EmailProvider(open_adapter(url.get_secret_value(), settings), rate)
            for name, url, rate in (
                (PRIMARY, settings.email_url, settings.email_rate),
                (FALLBACK, settings.email_fallback_url, settings.email_fallback_rate),
            )
            if url
        }

    @classmethod
    def secrets_in(cls, environment: Mapping[str, str]) -> tuple[str, ...]:
        """Its settings are among Tocsin's own, and each adapter knows the rest."""
        return ()

    async def callback(self, request: Callback) -> Heard:
        """Of the providers, only Resend reports."""
        if (secret := self.setup.settings.resend_webhook_secret) is None:
            raise Forbidden("Resend's webhooks are off: set TOCSIN_RESEND_WEBHOOK_SECRET")
        resend_events.verify(secret.get_secret_value(), request.headers, request.body)
        report = resend_events.read_report(request.body)
        return [report] if report else []

    def write(self, letter: Letter) -> Content:
        own, brand = self._content(letter), letter.brand
        headers = own.headers | ({"Reply-To": brand.reply_to} if brand.reply_to else {})
        if letter.mode == EmailMode.IMMEDIATE:
            headers = _with_those_of(letter, headers)
        return Content(own.subject, own.text, None, brand.sender, own.html, headers)

    def _content(self, letter: Letter) -> Content:
        settings, signed, handle = self.setup.settings, self.setup.links, letter.link_handle
        language, look = letter.language, Look(letter.brand, letter.layout)
        preferences = None if letter.transactional else signed.preferences(handle)
        if letter.mode == TEST_MODE:
            return trial_email(Links(preferences), language, look)

        rest = signed.more(handle, letter.id, letter.notices[-1].id) if letter.more else None
        if day := letter.day:
            mode = EmailMode(letter.mode)
            # A link that could change nothing is left out.
            leave = (
                signed.unsubscribe_digest(handle, mode, letter.types) if letter.optional else None
            )
            entries = [_entry(notice) for notice in letter.notices]
            links = Links(preferences, leave, rest, signed.more(handle, letter.id))
            return digest_email(entries, letter.more, mode, day, links, language, look)

        [notice], user = letter.notices, letter.user
        leave = signed.unsubscribe_type(handle, notice.type) if letter.optional else None
        return single_email(
            _entry(notice),
            Links(preferences, leave, rest),
            language,
            look,
            more=letter.more,
            reminder=notice.reminder,
            deadline=notice.deadline
            and notice.deadline.astimezone(
                zone_of(user.time_zone, user.language, settings.language_zones)
            ),
        )


def _entry(notice: Notice) -> Entry:
    words = notice.words or Words.plain(notice.title, notice.body)
    links = [button for button in notice.buttons if button.url]
    return Entry(
        words, notice.url, notice.answer_url, links, asking(notice.buttons), notice.watching
    )


def _with_those_of(letter: Letter, headers: dict[str, str]) -> dict[str, str]:
    [notice] = letter.notices
    if notice.headers:
        given = {name.lower() for name in notice.headers}
        headers = {name: headers[name] for name in headers if name.lower() not in given}
        headers |= notice.headers
    if notice.reply_to:
        headers["Reply-To"] = notice.reply_to
    if notice.group:
        # No group has a line break.
        thread = "\n".join(filter(None, [letter.tenant, notice.group]))
        headers["References"] = headers["In-Reply-To"] = thread_root(thread, letter.brand.sender)
    return headers


class _EmailProvider:
    """Gives an adapter each message as an `Email`."""

    def __init__(self, adapter: Adapter, rate: float | None) -> None:
        self._adapter: Any = adapter
        self.rate = rate or adapter.rate
        self.idempotent, self.secrets = adapter.idempotent, adapter.secrets
        self.takes_attachments = adapter.takes_attachments
        self.batch_size: int = getattr(adapter, "batch_size", 1)

    async def send(self, message: Message) -> str | None:
        if message.attachments and not self.takes_attachments:
            # The event was checked when it was posted, and the provider has been changed since.
            raise SendError("This email adapter does not send attachments.", specific=True)
        provider_id: str | None = await self._adapter.send(_as_email(message))
        return provider_id

    async def send_batch(self, messages: list[Message], key: str) -> list[str | SendError | None]:
        return list(await self._adapter.send_batch([_as_email(m) for m in messages], key))

    async def aclose(self) -> None:
        await self._adapter.aclose()


def _as_email(message: Message) -> Email:
    content = message.content
    return Email(
        message.id,
        message.idempotency_key,
        content.sender,
        message.to,
        content.subject,
        content.html,
        content.text,
        content.headers,
        message.date,
        message.attachments,
    )
