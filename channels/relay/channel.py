"""The relay: the way to any system that Tocsin has no channel for."""

from dataclasses import replace

from pydantic_core import to_json

from channels.base import Channel, Setup
from channels.callbacks import Callback, Heard
from channels.http_calls import Unreachable
from channels.letters import Letter
from channels.pool import Pool
from channels.relay.body import body_of
from channels.relay.callback import read
from channels.relay.replies import accepted_id
from channels.relay.url import check_url
from channels.sending import Content, Message, SendError
from channels.signed import post_signed

REPLY_SECONDS = 15


class RelayChannel(Channel):
    name = "relay"
    setting = "TOCSIN_RELAY_URL"
    needs_address = False
    # As with a webhook, the service drops a repeat by its `webhook-id`.
    idempotent = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._pool = Pool()
        if self.is_set_up:
            check_url(self.url)

    def write(self, letter: Letter) -> Content:
        return replace(super().write(letter), payload=body_of(letter, *self.words(letter)))

    async def send(self, message: Message) -> str | None:
        secret, body = self.setup.signing_secret, to_json(message.content.payload).decode()
        try:
            response = await post_signed(
                self._pool, self.url, secret, str(message.id), body, REPLY_SECONDS
            )
        except Unreachable as error:
            raise SendError(
                f"The relay did not answer: {error}.",
                outage=True,
                maybe_accepted=error.maybe_received,
            ) from None
        return accepted_id(response)

    async def callback(self, request: Callback) -> Heard:
        return [read(request, self.setup.signing_secret)]

    async def close(self) -> None:
        await self._pool.close()
