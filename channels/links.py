"""The signed links that emails carry."""

import re
from uuid import UUID

from rules.modes import EmailMode
from rules.tokens import Purpose, Tokens

# What an unsubscribe token's subject starts with: it names a type, or a digest's mode.
OF_TYPE = "t"
OF_MODE = "m"

# By its shape, so that a link made under an earlier public URL is found too.
_TOKEN = re.compile(r"(?<=\?token=)[0-9a-f]{32}[\w.:-]+")


def without_tokens(text: str) -> str:
    """For showing an email to anyone but its recipient, as whom its links would act."""
    return _TOKEN.sub("hidden", text)


class SignedLinks:
    def __init__(self, public_url: str, tokens: Tokens) -> None:
        self._base = public_url
        self._tokens = tokens

    def preferences(self, handle: UUID) -> str:
        return self._link("settings/notifications", Purpose.PREFERENCES, handle)

    def unsubscribe_type(self, handle: UUID, type_key: str) -> str:
        return self._link("unsubscribe", Purpose.UNSUBSCRIBE, handle, OF_TYPE + type_key)

    def unsubscribe_digest(self, handle: UUID, mode: EmailMode) -> str:
        return self._link("unsubscribe", Purpose.UNSUBSCRIBE, handle, OF_MODE + mode)

    def confirm(self, handle: UUID, notification_id: UUID) -> str:
        return self._link("confirm", Purpose.CONFIRM, handle, notification_id.hex)

    def console(self, key_id: UUID) -> str:
        """Not for an email: it logs in as this API key, in development."""
        return self._link("console/login/link", Purpose.CONSOLE, key_id)

    def _link(self, path: str, purpose: Purpose, handle: UUID, subject: str = "") -> str:
        return f"{self._base}/{path}?token={self._tokens.make(purpose, handle, subject)}"
