"""Reads the webhooks in which Resend says what became of an email."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from pydantic import BaseModel, ValidationError
from standardwebhooks import Webhook, WebhookVerificationError

from rules.bounces import Finding, Report
from rules.errors import Invalid, Unauthorized
from rules.fields import Label

_FINDINGS = {
    "email.bounced": Finding.BOUNCE,
    "email.complained": Finding.COMPLAINT,
    "email.suppressed": Finding.PROVIDER_SUPPRESSION,
    "email.failed": Finding.FAILURE,
}


class _Envelope(BaseModel):
    type: str


class _Bounce(BaseModel):
    type: str = ""


class _Data(BaseModel):
    email_id: Label | None = None
    tags: Any = None
    bounce: _Bounce | None = None


class _EmailEvent(BaseModel):
    data: _Data


def verify(secret: str, headers: Mapping[str, str], body: bytes) -> None:
    # Svix signs as Standard Webhooks does, under other header names.
    signed = {
        f"webhook-{n}": headers.get(f"svix-{n}", "") for n in ("id", "timestamp", "signature")
    }
    try:
        Webhook(secret).verify(body, signed, json_parse=False)
    except (WebhookVerificationError, ValueError):
        raise Unauthorized(
            "the svix-signature header does not match TOCSIN_RESEND_WEBHOOK_SECRET,"
            " or svix-timestamp is more than five minutes off"
        ) from None


def read_report(body: bytes) -> Report | None:
    """None for an event that changes nothing here."""
    try:
        finding = _FINDINGS.get(_Envelope.model_validate_json(body).type)
        if finding is None:
            return None
        data = _EmailEvent.model_validate_json(body).data
    except ValidationError:
        raise Invalid("it is not one of Resend's events, with `type` and `data`", "body") from None
    if finding is Finding.BOUNCE and not (data.bounce and data.bounce.type == "Permanent"):
        finding = Finding.SOFT_BOUNCE
    return Report(finding, _tagged_delivery(data.tags), data.email_id)


def _tagged_delivery(tags: Any) -> UUID | None:
    # Another program on the account may use the same tag for something else.
    if isinstance(tags, dict):
        with suppress(ValueError):
            return UUID(str(tags.get("delivery")))
    return None
