"""Encrypts the credentials that Tocsin must use again, so that a database dump holds none."""

import hmac
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from rules.tokens import derive_key

UNREADABLE = (
    "its URL, secret or headers are encrypted under a secret that this server lacks:"
    " add the earlier TOCSIN_SECRET to TOCSIN_OLD_SECRETS, or set them anew"
)

_MARK = "sealed:"


class Unreadable(str):
    """A stored value that no configured secret opens. Saving it again leaves it as it was."""


class Vault:
    def __init__(self, secret: str, *old_secrets: str) -> None:
        keys = (derive_key(each, "vault") for each in (secret, *old_secrets))
        self._cipher = MultiFernet([Fernet(urlsafe_b64encode(key)) for key in keys])
        self._digest_keys = [derive_key(each, "digest") for each in (secret, *old_secrets)]
        # It names the secret, so that a query can find what is not yet under this one.
        self.prefix = f"{_MARK}{derive_key(secret, 'vault name').hex()[:8]}:"

    def seal(self, value: str) -> str:
        if isinstance(value, Unreadable):
            return str(value)
        return self.prefix + self._cipher.encrypt(value.encode()).decode()

    def open(self, stored: str) -> str:
        """A value that is still in clear is returned as it is."""
        if not stored.startswith(_MARK):
            return stored
        try:
            return self._cipher.decrypt(stored.rpartition(":")[2].encode()).decode()
        except InvalidToken:
            return Unreadable(stored)

    def digests(self, data: bytes) -> list[bytes]:
        """Under each secret, today's first. Without one, nobody can try guesses against them."""
        return [hmac.digest(key, data, "sha256") for key in self._digest_keys]

    def reseal(self, stored: str) -> str:
        return self.seal(self.open(stored))


def all_readable(*values: str | None) -> bool:
    return not any(isinstance(value, Unreadable) for value in values)
