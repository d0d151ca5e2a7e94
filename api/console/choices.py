"""Who chose a preference, where and when, in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zoneinfo import ZoneInfo

from api.console.times import moment
from models.db import Db
from models.events import types
from models.people import origins
from models.tables.events import Notification
from models.tenants import policies
from rules.origins import Origin, Place
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.types import BuiltIn

_OFF = (Reason.EMAIL_OFF, Reason.INBOX_OFF, Reason.TOAST_OFF, Reason.CHANNEL_OFF)
_CHANGED = "That has changed since."
_WHERE = {
    Place.UNSUBSCRIBE_LINK: "by an email's unsubscribe link",
    Place.MUTE_LINK: "by an email's link",
    Place.SETTINGS_PAGE: "on their settings page",
    Place.USER_TOKEN: "in the application",
    Place.API_KEY: "through the API",
}


@dataclass(frozen=True, slots=True)
class Choices:
    """Of the people on one page, as they stand now."""

    types: dict[str, TypeRules]
    made: origins.Made
    all_email: dict[tuple[str, str], Origin | None]
    mutes: dict[tuple[str, str, str], Origin | None]
    zone: ZoneInfo

    @classmethod
    async def of(
        cls,
        db: Db,
        user_ids: list[str],
        events: Sequence[Notification],
        zone: ZoneInfo,
        tenant: str | None = None,
    ) -> Self:
        """For these events, and for every type in `tenant`."""
        by_key = {rules.key: rules for rules in await types.list_all(db)}
        pairs = [(row.type, row.tenant) for row in events if row.type in by_key]
        tenants = list({"", tenant or "", *(row.tenant or "" for row in events)})
        topics = [topic for row in events for topic in row.topics]
        return cls(
            await policies.add_to(db, by_key, [*pairs, *((key, tenant) for key in by_key)]),
            await origins.of_users(db, user_ids, tenants),
            await origins.of_all_email(db, user_ids, tenants),
            await origins.of_mutes(db, user_ids, topics, tenants),
            zone,
        )

    def _choice(
        self, user_id: str, type_key: str, channel: str, tenant: str | None
    ) -> tuple[str | bool | None, Origin | None]:
        for within in (tenant or "", ""):
            chosen, by_channel = self.made.get((user_id, type_key, within), ({}, {}))
            if (value := chosen.get(channel)) is not None:
                return value, by_channel.get(channel)
        return None, None

    def _told(self, origin: Origin, did: str) -> str:
        who = f"The key “{origin.key_name}”" if origin.key_name else "They"
        return f"{who} {did} {_WHERE[origin.place]} on {moment(origin.at, self.zone)}."

    def who_chose(self, user_id: str, type_key: str, channel: str, tenant: str | None) -> str:
        """Empty where nobody has."""
        value, origin = self._choice(user_id, type_key, channel, tenant)
        if value is None:
            return ""
        did = {"none": "turned it off", False: "turned it off", True: "turned it on"}.get(value)
        did = did or f"chose {value}"
        if origin is None:
            return f"They or the application {did}, before Tocsin kept who and when."
        return self._told(origin, did)

    def why_off(
        self,
        user_id: str,
        type_key: str,
        channel: str,
        reason: str | None,
        tenant: str | None,
        topics: Sequence[str] = (),
    ) -> str:
        """What to add to the reason why something was not sent, if that is a preference."""
        if reason == Reason.ALL_EMAIL_OFF:
            origin = self.all_email.get((user_id, tenant or ""), self.all_email.get((user_id, "")))
            return self._told(origin, "turned all optional email off") if origin else _CHANGED
        if reason == Reason.MUTED:
            general = {topic: self.mutes.get((user_id, topic, "")) for topic in topics}
            found = {t: self.mutes.get((user_id, t, tenant or ""), general[t]) for t in topics}
            muted = [(topic, by) for topic, by in found.items() if by]
            return " ".join(self._told(by, f"muted {topic}") for topic, by in muted) or _CHANGED
        if reason not in _OFF or (rules := self.types.get(type_key)) is None:
            return ""
        rules = rules.within(tenant)
        chosen = {channel: self._choice(user_id, type_key, channel, tenant)[0]}
        own = "" if rules.imposed else self.who_chose(user_id, type_key, channel, tenant)
        if rules.choice(channel, chosen).on:
            return f"{_CHANGED} {own}".strip()
        if own or channel != BuiltIn.EMAIL:
            return own
        whose = "type's" if rules.policy.default_mode is None else "installation's"
        whose = "tenant's" if Reason.INSTALLATION_DEFAULT in rules.reworded else whose
        why = "Their own choice does not count" if rules.imposed else "They have not chosen"
        return f"{why}, and that is the {whose} default."
