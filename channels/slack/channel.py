"""Slack: a direct message from the installation's own app, with the type's buttons."""

import re
from dataclasses import replace

from channels.base import Channel, Setup
from channels.callbacks import Callback, Hear, Heard, Reply
from channels.letters import Letter, Notice
from channels.sending import Change, Content, Message, SendError
from channels.slack import account, blocks
from channels.slack.limits import Limits
from channels.slack.presses import message_id, presses_in, verified_payload
from channels.slack.refusals import Refused
from channels.wording import say
from channels.wording.events import Button
from rules.content import Words
from rules.errors import Invalid
from rules.rich.links import web_url

SCOPES = ("chat:write", "users:read", "users:read.email")
_MEMBER_ID = re.compile(r"[UW][A-Z0-9]{2,63}")
_AS_IT_IS = {"parse": "none", "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


class SlackChannel(Channel):
    name = "slack"
    label = "Slack"
    setting = account.URL
    secret_settings = (account.SIGNING_SECRET, account.APP_TOKEN)
    # Slack waits for three, and the way there and back takes some of them.
    reply_seconds = 1.5

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._hears_presses = True
        if self.is_set_up:
            from channels.slack.client import Client

            self._account = account.Account.of(setup.environment)
            self._hears_presses = self._account.hears_presses
            self._client, self._limits = Client(self._account), Limits()

    def clean_address(self, text: str) -> str:
        if not _MEMBER_ID.fullmatch(address := text.strip()):
            raise Invalid("it must be a Slack member ID, such as U012AB3CD, and not a name")
        return address

    async def find_address(self, email: str) -> str | None:
        user = (await self._client.call("users.lookupByEmail", data={"email": email}))["user"]
        return None if user.get("deleted") or user.get("is_bot") else str(user["id"])

    def write(self, letter: Letter) -> Content:
        title, body = self.words(letter)
        notice = next(iter(letter.notices), None)
        prose = ((notice and notice.words) or Words.plain(title, body)).prose
        deadline = self._confirm_by(notice, letter) if notice else None
        buttons = self._buttons(notice, letter.language) if notice else []
        lines = [title, body, deadline, " ".join(f"[{button.label}]" for button in buttons)]
        payload = blocks.payload_of(letter.id, title, prose, deadline, buttons)
        return Content(title, "\n".join(filter(None, lines)), payload)

    def _buttons(self, notice: Notice, language: str) -> list[Button]:
        page = None if self._hears_presses else notice.answer_url
        buttons = [replace(button, url=button.url or page) for button in notice.buttons]
        if url := web_url(notice.url):
            buttons.append(Button(blocks.VIEW, say(language, "email.view"), "secondary", url))
        return buttons

    async def send(self, message: Message) -> str:
        body = {"channel": message.to, **(message.content.payload or {}), **_AS_IT_IS}
        self._limits.trying(message)
        try:
            posted = await self._client.call("chat.postMessage", json=body)
        except SendError as error:
            raise self._limits.judged(message, error) from None
        self._limits.accepted()
        return message_id(posted["channel"], posted["ts"])

    async def amend(self, message: Message, provider_id: str, change: Change) -> None:
        channel, _, ts = provider_id.partition(":")
        which = {"channel": channel, "ts": ts}
        if change.withdrawn:
            await self._remove(which)
        else:
            assert message.content.payload, "only a message that asks nothing is ever wiped"
            body = which | blocks.amended(message.content.payload, change) | {"parse": "none"}
            await self._client.call("chat.update", json=body)

    async def _remove(self, which: dict[str, str]) -> None:
        try:
            await self._client.call("chat.delete", json=which)
        except Refused as error:
            # An earlier attempt's reply may have been lost.
            if error.name != "message_not_found":
                raise

    async def callback(self, request: Callback) -> Heard:
        payload = verified_payload(request, self._account.signing_secret)
        return [*presses_in(payload, self._client.respond), Reply()]

    async def listen(self, hear: Hear) -> None:
        from channels.slack.socket_mode import Listener

        if self._account.app_token:
            await Listener(self._client, hear).run()

    async def check(self) -> str:
        bot = await self._client.call("auth.test")
        granted = bot.headers.get("x-oauth-scopes", "").replace(",", " ").split()
        if missing := [scope for scope in SCOPES if scope not in granted]:
            raise SendError(f"The app lacks {', '.join(missing)}. Add them, and install it again.")
        return f"the token has its scopes in the workspace {bot['team']}. {await self._presses()}"

    async def _presses(self) -> str:
        if self._account.app_token:
            try:
                await self._client.socket_url()
            except SendError as error:
                raise SendError(f"{account.APP_TOKEN} does not work. {error}") from None
            return "Presses come over Socket Mode"
        if self._account.signing_secret:
            return "Presses come by request, and only a press can try the signing secret"
        return "No press can arrive, so buttons lead to the answer page"

    async def close(self) -> None:
        await self._client.close()
