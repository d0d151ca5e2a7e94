"""Signed tokens. Each opens one thing for one user, and none holds a user's id or address.

A user's `handle` is random and dies with the user, so deleting a user revokes their tokens.
So does a tenant's.
"""

import base64
import hmac
import string
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from uuid import UUID

from itsdangerous import BadSignature, Signer

from rules.errors import Unauthorized


class Purpose(StrEnum):
    USER = "user"
    PREFERENCES = "preferences"
    UNSUBSCRIBE = "unsubscribe"
    MUTE = "mute"
    CONFIRM = "confirm"
    # Its handle is an API key's id. It logs in to the console, in development only.
    CONSOLE = "console"
    # Its handle is an execution's id. It opens that one toast, on a host of a Fleet server.
    TOAST = "toast"
    # Its subject is a message, and its handle is not in it: see `make_short`.
    ANSWER = "answer"


USER_TOKEN_PREFIX = "tu_"
# No handle starts with this letter.
_IN_TENANT = "t"

# Letters and digits alone, which no carrier changes and no phone takes for a link's end.
_DIGITS = string.digits + string.ascii_letters
# It can only be guessed at, one request at a time.
_TAG_BITS = 64
SHORT_LENGTH = 33


@dataclass(frozen=True, slots=True)
class InTenant:
    """A user within one tenant, by their two handles. It is written into a token as a UUID is."""

    user: UUID
    tenant: UUID

    @property
    def hex(self) -> str:
        return _IN_TENANT + self.user.hex + self.tenant.hex

    @property
    def bytes(self) -> bytes:
        return self.user.bytes + self.tenant.bytes


Handle = UUID | InTenant


def stored_digest(secret: str) -> bytes:
    """What is kept of a key or a cookie. Each is 256 random bits, so a fast hash is enough."""
    return sha256(secret.encode()).digest()


def derive_key(secret: str, purpose: str) -> bytes:
    return hmac.digest(secret.encode(), purpose.encode(), "sha256")


def derive_signing_secret(secret: str) -> str:
    """What applications verify our calls with. It does not give TOCSIN_SECRET away."""
    return "whsec_" + base64.b64encode(derive_key(secret, "signing")).decode()


def id_in_short(token: str) -> UUID:
    """Not yet verified."""
    number = 0
    for digit in token:
        number = number * len(_DIGITS) + _DIGITS.find(digit)
    return UUID(int=(number >> _TAG_BITS) % 2**128)


def _short(key: bytes, id_: UUID, handle: Handle) -> str:
    tag = hmac.digest(key, id_.bytes + handle.bytes, "sha256")[: _TAG_BITS // 8]
    number, base = int.from_bytes(id_.bytes + tag), len(_DIGITS)
    return "".join(_DIGITS[number // base**place % base] for place in range(SHORT_LENGTH)[::-1])


class Tokens:
    def __init__(self, secret: str, *old_secrets: str) -> None:
        # A signer signs with its last key, and accepts them all.
        self._signers = {
            purpose: Signer(
                [derive_key(each, purpose) for each in (*old_secrets, secret)],
                key_derivation="none",
                digest_method=sha256,
            )
            for purpose in Purpose
        }

    def make(self, purpose: Purpose, handle: Handle, subject: str = "") -> str:
        return self._signers[purpose].sign(handle.hex + subject).decode()

    def read(self, purpose: Purpose, token: str) -> tuple[UUID, str]:
        """The handle and the subject, for a purpose that knows no tenants."""
        handle, subject = self.read_any(purpose, token)
        if isinstance(handle, InTenant):
            raise Unauthorized("the token is not valid", "token")
        return handle, subject

    def read_any(self, purpose: Purpose, token: str) -> tuple[Handle, str]:
        """The handle and the subject that the token was made for."""
        try:
            payload = self._signers[purpose].unsign(token.encode(errors="replace")).decode()
        except BadSignature:
            raise Unauthorized("the token is not valid", "token") from None
        if payload.startswith(_IN_TENANT):
            return InTenant(UUID(payload[1:33]), UUID(payload[33:65])), payload[65:]
        return UUID(payload[:32]), payload[32:]

    def make_short(self, id_: UUID, handle: Handle) -> str:
        """It holds only a message's id, whose row leads to the user and so to their handle."""
        return _short(self._signers[Purpose.ANSWER].secret_key, id_, handle)

    def check_short(self, token: str, handle: Handle) -> None:
        id_, given = id_in_short(token), token.encode(errors="replace")
        made = (_short(key, id_, handle) for key in self._signers[Purpose.ANSWER].secret_keys)
        if not any(hmac.compare_digest(each.encode(), given) for each in made):
            raise Unauthorized("the token is not valid", "token")

    def make_user_token(self, handle: Handle, expires_at: datetime) -> str:
        return USER_TOKEN_PREFIX + self.make(Purpose.USER, handle, f"{expires_at.timestamp():.0f}")

    def read_user_token(self, token: str, now: datetime) -> tuple[Handle, datetime]:
        handle, expiry = self.read_any(Purpose.USER, token.removeprefix(USER_TOKEN_PREFIX))
        expires_at = datetime.fromtimestamp(int(expiry), now.tzinfo)
        if now >= expires_at:
            raise Unauthorized("the token has expired: ask for a new one", "token")
        return handle, expires_at
