"""Checks that an access check or a webhook came from Tocsin, as Standard Webhooks prescribes."""

import base64
import hmac
import json
import re
import time
from collections.abc import Mapping
from typing import Any

from tocsin_client.errors import BadSignature, Misuse

_HEADERS = ("webhook-id", "webhook-timestamp", "webhook-signature")


def verify(
    secret: str, headers: Mapping[str, str], body: bytes, *, tolerance: float = 300
) -> dict[str, Any]:
    """The request's JSON, or `BadSignature`. `body` must be the bytes as they arrived.

    `tolerance` is how many seconds its timestamp may be from this machine's clock.
    """
    key = _key_of(secret)
    found = {name.lower(): value for name, value in headers.items()}
    if missing := [name for name in _HEADERS if not found.get(name)]:
        raise BadSignature(f"the request has no {missing[0]} header")
    message_id, timestamp, signatures = (found[name].encode(errors="replace") for name in _HEADERS)
    digest = hmac.digest(key, b".".join([message_id, timestamp, body]), "sha256")
    expected = b"v1," + base64.b64encode(digest)
    if not any(hmac.compare_digest(expected, given) for given in signatures.split()):
        raise BadSignature("the signature does not match this secret and body")
    if not re.fullmatch(rb"\d{1,12}", timestamp) or abs(time.time() - int(timestamp)) > tolerance:
        raise BadSignature(f"its timestamp is more than {tolerance:g} s from this machine's clock")
    message: dict[str, Any] = json.loads(body)
    return message


def _key_of(secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    # Anyone could sign with an empty key, which is what an unset variable would give.
    if not key:
        raise Misuse("the secret must be whsec_ and then base64, as Tocsin gave it")
    return key
