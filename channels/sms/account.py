"""Reads `twilio://SID:TOKEN?from=NUMBER`. No error here quotes it."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote

from rules.errors import Invalid
from rules.loopback import keeps_secrets

TWILIO = "https://api.twilio.com"

_URL = re.compile(r"twilio://([^:/?#\s]+):([^:/?#@\s]+)/?(?:\?([^#]*))?")
_SERVICE = re.compile(r"MG\w{32}", re.ASCII)
# A number, a short code, or a name.
_SENDER = re.compile(r"\+[1-9][0-9]{6,14}|[0-9]{3,8}|(?=.*[A-Za-z])[A-Za-z0-9 &_.+-]{1,11}")


@dataclass(frozen=True, slots=True)
class Account:
    sid: str
    token: str = field(repr=False)
    # The field of a request that names the sender, with its value.
    sender: dict[str, str]
    api_url: str

    @property
    def url(self) -> str:
        return f"{self.api_url}/2010-04-01/Accounts/{self.sid}"


def read_account(text: str) -> Account:
    if not (url := _URL.fullmatch(text)):
        raise Invalid("it must have the form twilio://SID:TOKEN?from=NUMBER")
    if not re.fullmatch(r"AC\w+", url[1], re.ASCII):
        raise Invalid(
            "it needs the account's SID, which starts with AC, and its auth token."
            " An API key cannot verify Twilio's callbacks"
        )
    # In a query a + stands for a space, but here it starts a number.
    options = dict(parse_qsl((url[3] or "").replace("+", "%2B"), keep_blank_values=True))
    if options.keys() - {"from", "api_url"}:
        raise Invalid("it has an unknown option: it takes from and api_url")
    sender, api_url = _sender(options.get("from", "").strip()), options.get("api_url", TWILIO)
    if not keeps_secrets(api_url):
        raise Invalid("its `api_url` must start with https://, except on loopback")
    return Account(url[1], unquote(url[2]), sender, api_url.rstrip("/"))


def _sender(text: str) -> dict[str, str]:
    if _SERVICE.fullmatch(text):
        return {"MessagingServiceSid": text}
    text = re.sub(r"[ ()-]", "", text) if text.startswith("+") else text
    if not _SENDER.fullmatch(text):
        raise Invalid(
            "its `from` must be a number with + and its country's code, a short code, the SID of"
            " a Messaging Service, or a name of up to 11 letters and digits"
        )
    return {"From": text}
