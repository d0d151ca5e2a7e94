"""Which channels a type may use for one user, and on whose word."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.modes import EmailMode
from rules.reasons import Reason
from rules.types import Channel, Policy, TypeSpec


class Switch(NamedTuple):
    on: bool
    reason: Reason


@dataclass(frozen=True, slots=True)
class Channels:
    inbox: Switch
    toast: Switch
    email_mode: EmailMode
    email_reason: Reason


@dataclass(frozen=True, slots=True)
class TypeRules:
    """A type as it stands today, under the installation's policy."""

    key: str
    spec: TypeSpec
    policy: Policy

    @property
    def imposed(self) -> Reason | None:
        """Why a user's own choices do not count, if they do not."""
        if self.spec.mandatory:
            return Reason.MANDATORY
        return Reason.LOCKED if self.policy.locked else None

    @property
    def open_channels(self) -> list[Channel]:
        """Those that the type can use for anyone."""
        is_open = {
            Channel.INBOX: self.spec.inbox,
            Channel.EMAIL: self.spec.email and self.policy.email_enabled,
            Channel.TOAST: self.spec.routes_to(Channel.TOAST),
        }
        return [channel for channel in Channel if self.policy.enabled and is_open[channel]]

    def channels(self, email_mode: str | None, inbox: bool | None, toast: bool | None) -> Channels:
        """The arguments are the user's stored choices, None where they made none."""
        if not self.policy.enabled:
            closed = Switch(False, Reason.TYPE_DISABLED)
            return Channels(closed, closed, EmailMode.NONE, Reason.TYPE_DISABLED)
        return Channels(
            self._switch(inbox, Reason.INBOX_OFF)
            if self.spec.inbox
            else Switch(False, Reason.TYPE_HAS_NO_INBOX),
            self._switch(toast, Reason.TOAST_OFF),
            *self._email(email_mode),
        )

    def _switch(self, chosen: bool | None, off: Reason) -> Switch:
        if self.imposed or chosen is None:
            return Switch(True, self.imposed or Reason.TYPE_DEFAULT)
        return Switch(chosen, Reason.USER_CHOICE if chosen else off)

    def _email(self, chosen: str | None) -> tuple[EmailMode, Reason]:
        if not self.spec.email:
            return EmailMode.NONE, Reason.TYPE_HAS_NO_EMAIL
        if not self.policy.email_enabled:
            return EmailMode.NONE, Reason.EMAIL_DISABLED
        if chosen is not None and not self.imposed:
            mode, reason = EmailMode(chosen), Reason.USER_CHOICE
        elif self.policy.default_mode is not None:
            mode, reason = self.policy.default_mode, Reason.INSTALLATION_DEFAULT
        else:
            mode, reason = self.spec.default_mode, Reason.TYPE_DEFAULT
        return mode, Reason.EMAIL_OFF if mode is EmailMode.NONE else self.imposed or reason
