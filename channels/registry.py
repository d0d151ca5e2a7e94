"""The channels that are installed. Nothing else names one, but for email's digests."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from channels.base import Channel, Setup
from channels.email.channel import EmailChannel
from channels.plugins import setting_secrets
from channels.push.channel import PushChannel
from channels.relay.channel import RelayChannel
from channels.sending import named
from channels.shielded import Shielded
from channels.slack.channel import SlackChannel
from channels.sms.channel import SmsChannel
from models.db import Db
from models.delivery import channel_use
from rules.errors import Invalid
from rules.redaction import redact
from rules.trials import check_html
from rules.types import BUILT_IN, CHANNEL_NAME, TypeSpec

GROUP = "tocsin.channels"
SHIPPED: list[type[Channel]] = [EmailChannel, RelayChannel, SlackChannel, SmsChannel, PushChannel]
_MAY_BE_SECRET = re.compile("URL|KEY|TOKEN|SECRET|PASSWORD")
# A channel's name is also that of a task queue, a provider, a key's prefix, an import's column
# and a field of a preference.
_TAKEN = frozenset(
    [
        "addresses",
        "amendments",
        "api",
        "bulk",
        "channels",
        "daily",
        "data",
        "digests",
        "email_mode",
        "fallback",
        "id",
        "immediate",
        "inbox",
        "language",
        "locked",
        "name",
        "notification",
        "primary",
        "test",
        "time_zone",
        "toast",
        "toasts",
        "type",
        "user",
        "webhook",
        "webhooks",
        "weekly",
    ]
)


def installed() -> list[type[Channel]]:
    kinds = list(SHIPPED)
    for entry in entry_points(group=GROUP):
        kind = _load(entry)
        if fault := _fault_of(kind, kinds):
            raise Invalid(f"the {entry.name} channel {fault}")
        kinds.append(kind)
    return kinds


def secrets_in(environment: Mapping[str, str]) -> list[str]:
    """Those of every channel. If one cannot be loaded, the checks at the start will say so."""
    try:
        return [secret for kind in installed() for secret in kind.secrets_in(environment)]
    except Invalid:
        return []


def _load(entry: EntryPoint) -> Any:
    try:
        return entry.load()
    except (Exception, SystemExit) as error:
        # It has not said which variable is its own.
        values = (value for name, value in os.environ.items() if _MAY_BE_SECRET.search(name))
        secrets = [secret for value in values for secret in setting_secrets(value)]
        cause = redact(named(error), secrets)
        raise Invalid(f"the {entry.name} channel cannot be loaded. {cause}") from None


def _fault_of(kind: Any, others: list[type[Channel]]) -> str | None:
    if not (isinstance(kind, type) and issubclass(kind, Channel)):
        return "must subclass tocsin.Channel"
    name, label, more = getattr(kind, "name", None), kind.label, kind.secret_settings
    if not (isinstance(name, str) and re.fullmatch(CHANNEL_NAME, name)):
        return "needs a `name` of 2 to 32 small letters and digits"
    if name in _TAKEN or name in (other.name for other in others):
        return f"cannot be named {name}: that is taken"
    if not isinstance(getattr(kind, "setting", None), str):
        return "needs a `setting`, the name of its environment variable"
    if not (isinstance(more, tuple | list) and _are_texts(more)):
        return "must give `secret_settings` as a tuple of names"
    if not _are_texts([*label, *label.values()] if isinstance(label, Mapping) else [label]):
        return "must give `label` as text, or as texts by language"
    if kind.send is Channel.send and kind.providers is Channel.providers:
        return "needs a `send`"
    return None


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


class Channels(Mapping[str, Channel]):
    """Every installed channel by its name, whether or not it is set up."""

    def __init__(self, setup: Setup) -> None:
        self.kinds = installed()
        self._by_name = {kind.name: Shielded(kind, setup) for kind in self.kinds}
        # Those that are set up though nobody asked for them, and that nothing has used yet.
        self.idle = {name for name, channel in self.set_up.items() if channel.is_unasked}

    def __getitem__(self, name: str) -> Channel:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    @property
    def set_up(self) -> dict[str, Channel]:
        return {name: channel for name, channel in self.items() if channel.is_set_up}

    async def notice_use(self, db: Db) -> None:
        """Brings `idle` up to date. One that has left it stays out while the process lives."""
        if self.idle:
            self.idle.difference_update(await channel_use.among(db, list(self.idle)))

    def check_type(self, spec: TypeSpec) -> None:
        """A type may use email before that is set up, since most have no other channel."""
        check_html(spec)
        known = dict.fromkeys([*BUILT_IN, *self])
        for language, template in spec.templates.items():
            for name in (template.channels or {}).keys() - known:
                field = f"templates.{language}.channels.{name}"
                raise Invalid(f"unknown channel {name!r}: use {', '.join(known)}", field)
        for name, options in spec.channels.items():
            if name not in self:
                raise Invalid(
                    f"no channel has this name: use {', '.join(self)}", f"channels.{name}"
                )
            try:
                self[name].check_options(options)
            except Invalid as error:
                raise Invalid(error.detail, f"channels.{name}") from None
        for index, step in enumerate(spec.route or []):
            if step.channel in BUILT_IN:
                continue
            field = f"route.{index}.channel"
            if step.channel not in self:
                raise Invalid(f"unknown channel {step.channel!r}: use {', '.join(known)}", field)
            if not (channel := self[step.channel]).is_set_up:
                raise Invalid(f"{channel.name} is not set up: set {channel.setting}", field)
