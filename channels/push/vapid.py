"""The installation's key: it signs for each push service (RFC 8292), beside the encryption."""

from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec

from channels.push.encoding import encoded
from config.settings import Settings
from rules.loopback import is_loopback

# A service takes a token for a day at most, and Apple wants no more than one new one an hour.
_HOUR = 3600
VALID_SECONDS = 12 * _HOUR
RENEW_SECONDS = 6 * _HOUR
_MOST_TOKENS = 1000


def new_key() -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    return key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()).decode()


def contact_of(settings: Settings) -> str:
    """Whom a push service can turn to. Apple refuses one on localhost."""
    url, sender = urlsplit(settings.public_url), parseaddr(settings.email_from or "")[1]
    is_public = url.scheme == "https" and not is_loopback(url.hostname or "")
    if not is_public and "." in sender.partition("@")[2]:
        return f"mailto:{sender}"
    return f"https://{url.hostname}"


class _SignsNothing:
    def get_authorization_header(self, **_: object) -> str:
        return ""


class Vapid:
    def __init__(self, private_pem: str, contact: str) -> None:
        key = pem.load_pem_private_key(private_pem.encode(), None)
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        self._key, self._contact = key, contact
        point = key.public_key().public_bytes(pem.Encoding.X962, pem.PublicFormat.UncompressedPoint)
        self.public_key = encoded(point)
        self._tokens: dict[str, tuple[float, str]] = {}
        self._library: Any = None

    def authorization(self, origin: str, now: float) -> str:
        made_at, token = self._tokens.get(origin, (0, ""))
        if not 0 <= now - made_at < RENEW_SECONDS:
            import jwt

            claims = {"aud": origin, "exp": int(now) + VALID_SECONDS, "sub": self._contact}
            token = jwt.encode(claims, self._key, "ES256")
            if len(self._tokens) >= _MOST_TOKENS:
                del self._tokens[next(iter(self._tokens))]
            self._tokens[origin] = now, token
        return f"vapid t={token}, k={self.public_key}"

    def encrypt(self, plaintext: bytes, subscription: dict[str, Any]) -> bytes:
        from webpush import WebPush, WebPushSubscription

        if self._library is None:
            public = self._key.public_key().public_bytes(
                pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo
            )
            self._library = WebPush(b"", public, subscriber=self._contact)
            # Its own headers drop a port from `aud`, keep the last TTL and are signed at each call.
            self._library.vapid = _SignsNothing()
        return bytes(self._library.get(plaintext, WebPushSubscription(**subscription)).encrypted)
