"""Which channels a type may use for one user, and on whose word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.modes import EmailMode
from rules.reasons import Reason
from rules.types import BuiltIn, Policy, TypeSpec

# A user's own choices for one type, by channel: a mode for email, and true or false for the rest.
Chosen = Mapping[str, str | bool | None]
# Beside those, and true, where a choice that is not the type's own bears on it. No channel's name
# has a space.
NO_OPTIONAL_EMAIL = "no optional email"
TOPIC_MUTED = "topic muted"

_OFF: dict[str, Reason] = {BuiltIn.INBOX: Reason.INBOX_OFF, BuiltIn.TOAST: Reason.TOAST_OFF}
# By a policy's field: the reason that it gives, and the one for a tenant's own setting of it.
_FOR_TENANT = {
    "enabled": (Reason.TYPE_DISABLED, Reason.DISABLED_FOR_TENANT),
    "email_enabled": (Reason.EMAIL_DISABLED, Reason.TENANT_EMAIL_DISABLED),
    "default_mode": (Reason.INSTALLATION_DEFAULT, Reason.TENANT_DEFAULT),
    "locked": (Reason.LOCKED, Reason.LOCKED_FOR_TENANT),
}


class Switch(NamedTuple):
    """How a channel stands for one user. Only email has modes other than `immediate` and `none`."""

    mode: EmailMode
    reason: Reason

    @property
    def on(self) -> bool:
        return self.mode is not EmailMode.NONE

    def undigested(self) -> "Switch":
        """For an event with files, which a digest would lose."""
        return Switch(EmailMode.IMMEDIATE, self.reason) if self.on else self


@dataclass(frozen=True, slots=True)
class TypeRules:
    """A type as it stands today, under the installation's policy or a tenant's."""

    key: str
    spec: TypeSpec
    policy: Policy
    tenant: str | None = None
    # The reasons that stand in for the installation's, where the tenant's policy decides.
    reworded: Mapping[Reason, Reason] = field(default_factory=dict)
    # The same type in each tenant that it was loaded for.
    in_tenants: Mapping[str, "TypeRules"] = field(default_factory=dict)

    def within(self, tenant: str | None) -> "TypeRules":
        return self.in_tenants[tenant] if tenant else self

    def under(self, tenant: str, own: Mapping[str, Any]) -> "TypeRules":
        """With the fields that a tenant has set. What the installation disables stays disabled."""
        general = self.policy.model_dump(mode="json")
        counting = {
            name: value
            for name, value in own.items()
            if value is not None and (general[name] or name not in ("enabled", "email_enabled"))
        }
        policy = Policy.model_validate(general | counting) if counting else self.policy
        return TypeRules(
            self.key, self.spec, policy, tenant, dict(map(_FOR_TENANT.__getitem__, counting))
        )

    def said(self, reason: Reason) -> Reason:
        return self.reworded.get(reason, reason)

    @property
    def imposed(self) -> Reason | None:
        """Why a user's own choices do not count, if they do not."""
        if self.spec.transactional:
            return Reason.TRANSACTIONAL
        if self.spec.mandatory:
            return Reason.MANDATORY
        return self.said(Reason.LOCKED) if self.policy.locked else None

    @property
    def lane(self) -> str:
        """Its events are routed with other types', unless they must go first or may be slow."""
        return self.key if self.spec.goes_first or self.spec.access_url else ""

    @property
    def open_channels(self) -> list[str]:
        """Those that the type can use for anyone."""
        has_step = not self.spec.route or self.spec.routes_to(BuiltIn.EMAIL)
        is_open: dict[str, bool] = {
            BuiltIn.INBOX: self.spec.inbox,
            BuiltIn.EMAIL: self.spec.email and has_step and self.policy.email_enabled,
        }
        names = dict.fromkeys([*is_open, *(step.channel for step in self.spec.route or [])])
        return [name for name in names if self.policy.enabled and is_open.get(name, True)]

    def is_muted(self, chosen: Chosen | None) -> bool:
        return bool(chosen and chosen.get(TOPIC_MUTED)) and not self.imposed

    def thread_of(self, topics: Sequence[str]) -> str | None:
        """The topic that a message offers to mute. None where muting would not stop the type."""
        return topics[0] if topics and self.spec.offer_mute and not self.imposed else None

    def choice(self, channel: str, chosen: Chosen | None) -> Switch:
        if not chosen:
            return self._own_choice(channel, None)
        switch = self._own_choice(channel, chosen.get(channel))
        if self.is_muted(chosen):
            return Switch(EmailMode.NONE, Reason.MUTED)
        is_optional_email = channel == BuiltIn.EMAIL and switch.on and not self.imposed
        if is_optional_email and chosen.get(NO_OPTIONAL_EMAIL):
            return Switch(EmailMode.NONE, Reason.ALL_EMAIL_OFF)
        return switch

    def _own_choice(self, channel: str, own: str | bool | None) -> Switch:
        if not self.policy.enabled:
            return Switch(EmailMode.NONE, self.said(Reason.TYPE_DISABLED))
        if channel == BuiltIn.EMAIL:
            return Switch(*self._email(None if own is None else str(own)))
        if channel == BuiltIn.INBOX and not self.spec.inbox:
            return Switch(EmailMode.NONE, Reason.TYPE_HAS_NO_INBOX)
        if self.imposed or own is None:
            return Switch(EmailMode.IMMEDIATE, self.imposed or Reason.TYPE_DEFAULT)
        if own:
            return Switch(EmailMode.IMMEDIATE, Reason.USER_CHOICE)
        return Switch(EmailMode.NONE, _OFF.get(channel, Reason.CHANNEL_OFF))

    def _email(self, chosen: str | None) -> tuple[EmailMode, Reason]:
        if not self.spec.email:
            return EmailMode.NONE, Reason.TYPE_HAS_NO_EMAIL
        if not self.policy.email_enabled:
            return EmailMode.NONE, self.said(Reason.EMAIL_DISABLED)
        if self.spec.transactional:
            return EmailMode.IMMEDIATE, Reason.TRANSACTIONAL
        if chosen is not None and not self.imposed:
            mode, reason = EmailMode(chosen), Reason.USER_CHOICE
        elif self.policy.default_mode is not None:
            mode, reason = self.policy.default_mode, self.said(Reason.INSTALLATION_DEFAULT)
        else:
            mode, reason = self.spec.default_mode, Reason.TYPE_DEFAULT
        return mode, Reason.EMAIL_OFF if mode is EmailMode.NONE else self.imposed or reason
