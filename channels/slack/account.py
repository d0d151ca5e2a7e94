"""The Slack app that the settings name. No error here quotes them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl

from rules.errors import Invalid
from rules.loopback import keeps_secrets

URL, SIGNING_SECRET = "TOCSIN_SLACK_URL", "TOCSIN_SLACK_SIGNING_SECRET"
APP_TOKEN = "TOCSIN_SLACK_APP_TOKEN"

_API_URL = "https://slack.com/api/"
# A token's start says whose it is: a bot's, a person's or the app's own.
_BOT_URL = re.compile(r"slack://(?!xapp-|xoxp-)([\w.-]+)/?(?:\?([^#\s]*))?", re.ASCII)
_APP_TOKEN = re.compile(r"(?!xox)[\w.-]*", re.ASCII)


@dataclass(frozen=True, slots=True)
class Account:
    api_url: str
    bot_token: str = field(repr=False)
    # Either may be empty.
    signing_secret: str = field(repr=False)
    app_token: str = field(repr=False)

    @classmethod
    def of(cls, environment: Mapping[str, str]) -> Self:
        url, secret, app_token = (
            environment.get(name, "").strip() for name in (URL, SIGNING_SECRET, APP_TOKEN)
        )
        if not (found := _BOT_URL.fullmatch(url)):
            raise Invalid("it must be slack://BOT_TOKEN, with the token that starts with xoxb-")
        options = dict(parse_qsl(found[2] or "", keep_blank_values=True))
        if options.keys() - {"api_url"}:
            raise Invalid("it has an unknown option: slack:// takes api_url")
        if not keeps_secrets(api_url := options.get("api_url", _API_URL)):
            raise Invalid("api_url must start with https://, except on loopback")
        if not _APP_TOKEN.fullmatch(app_token):
            raise Invalid(f"{APP_TOKEN} must be the app-level token, which starts with xapp-")
        return cls(api_url, found[1], secret, app_token)

    @property
    def hears_presses(self) -> bool:
        return bool(self.signing_secret or self.app_token)
