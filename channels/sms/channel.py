"""SMS. Every message costs money, so its length is bounded and so is a day's total."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode, urlsplit

import structlog

from channels.base import Channel, Setup
from channels.callbacks import Callback, Heard
from channels.http_calls import Response, Unreachable, basic_login
from channels.letters import Letter
from channels.pool import Pool
from channels.sending import Content, Message, SendError, provider_id
from channels.sms import callback, writing
from channels.sms.account import read_account
from channels.sms.errors import BAD_CALLBACK, code_of, refusal
from channels.sms.numbers import clean_number
from channels.sms.writing import MOST_SEGMENTS
from rules.errors import Invalid
from rules.loopback import is_loopback

CAP_SETTING = "TOCSIN_SMS_DAILY_CAP"
DEFAULT_CAP = 1000
_REPLY_SECONDS = 20
_LONGEST_VALIDITY = 36_000


class SmsChannel(Channel):
    name = "sms"
    label = "SMS"
    setting = "TOCSIN_SMS_URL"
    plain_settings = (CAP_SETTING,)
    unit = "segment"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._pool = Pool()
        if not self.is_set_up:
            return
        self._account = read_account(self.url)
        cap = setup.environment.get(CAP_SETTING, "").strip() or str(DEFAULT_CAP)
        if not (cap.isdecimal() and len(cap) < 10):
            raise Invalid("it must be a whole number of segments, such as 1000", CAP_SETTING)
        self.daily_cap = int(cap)
        # Twilio refuses a message whose callback URL it could never call.
        self._wants_reports = _is_local(self._account.api_url) or not _is_local(self.callback_url)

    def clean_address(self, text: str) -> str:
        return clean_number(text)

    def check_options(self, options: Mapping[str, Any]) -> None:
        if options.keys() - {"max_segments"}:
            raise Invalid("its only option is `max_segments`")
        most = options.get("max_segments", 1)
        if type(most) is not int or not 1 <= most <= MOST_SEGMENTS:
            raise Invalid(f"`max_segments` must be a whole number from 1 to {MOST_SEGMENTS}")

    def write(self, letter: Letter) -> Content:
        return writing.write(self, letter)

    async def send(self, message: Message) -> str:
        form = {"To": message.to, "Body": message.content.text, **self._account.sender}
        if expires_at := (message.content.payload or {}).get("expires_at"):
            left = (datetime.fromisoformat(expires_at) - datetime.now(UTC)).total_seconds()
            form["ValidityPeriod"] = str(min(max(int(left), 1), _LONGEST_VALIDITY))
        if self._wants_reports:
            form["StatusCallback"] = f"{self.callback_url}?{callback.DELIVERY}={message.id}"
        reply = await self._ask("POST", "/Messages.json", form)
        said = reply.fields
        if code_of(said.get("code")) == BAD_CALLBACK and "StatusCallback" in form:
            structlog.get_logger().warning("Twilio refuses the public URL, and will not report")
            self._wants_reports = False
            return await self.send(message)
        if reply.succeeded and (sid := provider_id(said.get("sid"))):
            return sid
        raise refusal(reply)

    async def callback(self, request: Callback) -> Heard:
        return callback.read(request, self._account.token)

    async def check(self) -> str:
        reply = await self._ask("GET", ".json")
        said = reply.fields
        if not (reply.succeeded and "status" in said):
            raise refusal(reply)
        if said["status"] != "active":
            raise SendError("The Twilio account is suspended or closed.")
        found = [f"Twilio takes the token. At most {self.daily_cap:,} segments go in a day"]
        if said.get("type") == "Trial":
            found.append("A trial account sends only to numbers that it has verified")
        if not self._wants_reports:
            found.append("The public URL is on loopback, so reports and answers cannot reach it")
        return ". ".join(found)

    async def _ask(self, method: str, path: str, form: Mapping[str, str] | None = None) -> Response:
        account, body = self._account, urlencode(form or {}).encode()
        headers = {
            "authorization": basic_login(account.sid, account.token),
            "content-type": "application/x-www-form-urlencoded",
        }
        try:
            return await self._pool.ask(method, account.url + path, headers, body, _REPLY_SECONDS)
        except Unreachable as error:
            cause = f"Twilio did not answer: {error}."
            raise SendError(cause, outage=True, maybe_accepted=error.maybe_received) from None

    async def close(self) -> None:
        await self._pool.close()


def _is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")
