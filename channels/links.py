"""The signed links that emails carry."""

import base64
import re
from collections.abc import Set
from hashlib import sha256
from uuid import UUID

from rules.modes import EmailMode
from rules.tokens import Handle, Purpose, Tokens
from rules.types import BuiltIn

# What an unsubscribe token's subject starts with: it names a type, several, or a digest's mode.
OF_TYPE = "t"
OF_TYPES = "s"
OF_MODE = "m"
# A confirm token's subject is an event's id, or this and an email's. An id has no such letter.
OF_EMAIL = "x"

# With these, a link fits the one line of 998 characters that its header may have.
MAX_NAMED_TYPES = 100
_MARK_LENGTH = 5

# By its shape, so that a link made under an earlier public URL is found too.
_TOKEN = re.compile(r"(?<=\?token=)t?[0-9a-f]{32}[\w.:-]+|(?<=/a\?)[0-9A-Za-z]{33}")


def without_tokens(text: str) -> str:
    """For showing an email to anyone but its recipient, as whom its links would act."""
    return _TOKEN.sub("hidden", text)


def types_named(subject: str, known: Set[str]) -> set[str]:
    """Those of the known types that an unsubscribe token's subject names."""
    if subject.startswith(OF_TYPES):
        marks = re.findall("." * _MARK_LENGTH, subject.removeprefix(OF_TYPES))
        return {key for key in known if _mark(key) in marks}
    return {key for key in known if subject == OF_TYPE + key}


def topic_named(subject: str) -> str:
    """The one that a mute token's subject names."""
    return base64.urlsafe_b64decode(subject + "==").decode()


def _mark(type_key: str) -> str:
    """Stands for a key, which may be 100 characters long, in 30 bits."""
    return base64.urlsafe_b64encode(sha256(type_key.encode()).digest()).decode()[:_MARK_LENGTH]


class SignedLinks:
    def __init__(self, public_url: str, tokens: Tokens) -> None:
        self._base = public_url
        self._tokens = tokens

    def preferences(self, handle: Handle) -> str:
        return self._link("settings/notifications", Purpose.PREFERENCES, handle)

    def unsubscribe_type(self, handle: Handle, type_key: str) -> str:
        return self._link("unsubscribe", Purpose.UNSUBSCRIBE, handle, OF_TYPE + type_key)

    def unsubscribe_digest(self, handle: Handle, mode: EmailMode, type_keys: Set[str]) -> str:
        """The link itself names the types, since it outlives the digest's rows."""
        named = OF_TYPES + "".join(sorted(map(_mark, type_keys)))
        subject = named if len(type_keys) <= MAX_NAMED_TYPES else OF_MODE + mode
        return self._link("unsubscribe", Purpose.UNSUBSCRIBE, handle, subject)

    def mute(self, handle: Handle, topic: str) -> str:
        subject = base64.urlsafe_b64encode(topic.encode()).decode().rstrip("=")
        return self._link("mute", Purpose.MUTE, handle, subject)

    def confirm(self, handle: Handle, notification_id: UUID, channel: str = BuiltIn.EMAIL) -> str:
        by = "" if channel == BuiltIn.EMAIL else f":{channel}"
        return self._link("confirm", Purpose.CONFIRM, handle, notification_id.hex + by)

    def answer(self, handle: Handle, delivery_id: UUID) -> str:
        """Leads to the same page as `confirm`, in 90 characters fewer."""
        return f"{self._base}/a?{self._tokens.make_short(delivery_id, handle)}"

    def more(self, handle: Handle, delivery_id: UUID, after: UUID | None = None) -> str:
        """To the events of an email, or to those that follow the event `after`."""
        link = self._link("more", Purpose.CONFIRM, handle, OF_EMAIL + delivery_id.hex)
        return f"{link}&after={after.hex}" if after else link

    def console(self, key_id: UUID) -> str:
        """Not for an email: it logs in as this API key, in development."""
        return self._link("console/login/link", Purpose.CONSOLE, key_id)

    def _link(self, path: str, purpose: Purpose, handle: Handle, subject: str = "") -> str:
        return f"{self._base}/{path}?token={self._tokens.make(purpose, handle, subject)}"
