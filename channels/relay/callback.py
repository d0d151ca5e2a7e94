"""Reads what the owner's service says of a message after it has accepted it."""

from typing import Literal, Self
from uuid import UUID

from pydantic import ValidationError, model_validator

from channels.callbacks import Callback, Press, Report
from channels.signed import is_signed
from rules.errors import Invalid, Unauthorized
from rules.faults import first_fault
from rules.fields import Body, Key, Label

# The same secret signs what Tocsin sends, but never under such an id. So none of that can be
# played back as a callback.
ID_PREFIX = "callback_"


class _Said(Body):
    type: Literal["answered", "seen", "bounced", "failed", "complained"]
    id: UUID | None = None
    provider_id: Label | int | None = None
    action: Key | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.id is None and self.provider_id is None:
            raise Invalid("name the message by `id` or by `provider_id`")
        if (self.type == "answered") != (self.action is not None):
            raise Invalid("`action` goes with the type `answered`, and with no other")
        return self


def read(request: Callback, secret: str) -> Report | Press:
    if not request.headers.get("webhook-id", "").startswith(ID_PREFIX):
        raise Unauthorized(f"the webhook-id header must start with {ID_PREFIX}")
    if not is_signed(secret, request.headers, request.body):
        raise Unauthorized(
            "the webhook-signature header does not match the signing secret,"
            " or webhook-timestamp is more than five minutes off"
        )
    try:
        said = _Said.model_validate_json(request.body)
    except ValidationError as error:
        fault = first_fault(error)
        raise Invalid(fault.cause, fault.field or "body") from None
    if said.action:
        return Press(said.action, delivery_id=said.id, provider_id=said.provider_id)
    return Report(said.type, delivery_id=said.id, provider_id=said.provider_id)
