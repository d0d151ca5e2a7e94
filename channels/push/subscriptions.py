"""Checks what a browser's `PushSubscription.toJSON()` gave."""

from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec

from channels.base import Subscription
from channels.push.encoding import decoded, encoded
from channels.push.hosts import Hosts
from rules.errors import Invalid
from rules.text import encodable

MAX_LABEL = 60
_FIELDS = ("endpoint", "keys", "expirationTime", "label")
SAMPLE = {
    "endpoint": "https://updates.push.services.mozilla.com/wpush/v2/sample",
    "keys": {
        "p256dh": "BKIStuyvqdeEZBNPfPHApSy9chLeSYwx9Fc22dCVWxqk"
        "uLzWqMmbxWGCOVX0ZU4BhVKveb3TkKyx3oC3KVblPcQ",
        "auth": "2nN_glRBbumuLKveLf22nw",
    },
}


def cleaned(given: dict[str, Any], hosts: Hosts) -> Subscription:
    if unknown := [name for name in given if name not in _FIELDS]:
        field = encodable(unknown[0][:40])
        raise Invalid(f"a subscription has no fields but {', '.join(_FIELDS)}", field)
    endpoint, keys, label = given.get("endpoint"), given.get("keys"), given.get("label")
    if not (isinstance(endpoint, str) and isinstance(keys, dict)):
        raise Invalid("it needs `endpoint` and `keys`, as the browser's `toJSON()` gives them")
    service = hosts.service_of(endpoint)
    point, auth = _key(keys, "p256dh", 65), _key(keys, "auth", 16)
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise Invalid("`keys.p256dh` is no point on the curve P-256") from None
    label = service.browser if label is None else label
    if not (isinstance(label, str) and 0 < len(label.strip()) <= MAX_LABEL and label.isprintable()):
        raise Invalid(f"`label` must be one line of 1 to {MAX_LABEL} characters")
    details = {"endpoint": endpoint, "keys": {"p256dh": encoded(point), "auth": encoded(auth)}}
    # Only its browser knows `auth`. So to know an endpoint is not enough to take it over or end it.
    return Subscription(f"{endpoint} {encoded(auth)}", label.strip(), details)


def _key(keys: dict[str, Any], name: str, length: int) -> bytes:
    try:
        if isinstance(text := keys.get(name), str) and len(key := decoded(text)) == length:
            return key
    except ValueError:
        pass
    raise Invalid(f"`keys.{name}` must be {length} bytes in base64url")
