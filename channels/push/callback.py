"""Reads what the service worker says. It has no user token, since no page need be open."""

import hmac
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, TypeAdapter, ValidationError

from channels.base import Subscription
from channels.callbacks import Callback, News, Press, Report, Resubscribed, Unsubscribed
from channels.push.encoding import encoded
from rules.errors import Invalid, Unauthorized
from rules.faults import first_fault
from rules.fields import Body, Key, Label
from rules.tokens import derive_key


class _OfMessage(Body):
    id: UUID
    proof: Label


class _Reported(_OfMessage):
    type: Literal["seen", "read"]


class _Pressed(_OfMessage):
    type: Literal["answered"]
    action: Key


class _Ended(Body):
    """The subscription is its own credential, as it holds the browser's secret."""

    type: Literal["ended"]
    subscription: dict[str, Any]
    successor: dict[str, Any] | None = None


_SAID: TypeAdapter[_Reported | _Pressed | _Ended] = TypeAdapter(
    Annotated[_Reported | _Pressed | _Ended, Field(discriminator="type")]
)


def proof_of(secret: str, delivery_id: UUID) -> str:
    """Opens this one message to whoever could decrypt it."""
    return encoded(derive_key(secret, f"push message {delivery_id.hex}"))


def read(
    request: Callback, secrets: Sequence[str], clean: Callable[[dict[str, Any]], Subscription]
) -> News:
    try:
        said = _SAID.validate_json(request.body)
    except ValidationError as error:
        raise Invalid(first_fault(error).cause, "body") from None
    if isinstance(said, _Ended):
        identity = clean(said.subscription).identity
        if said.successor is None:
            return Unsubscribed(identity)
        successor = clean(said.successor)
        return Resubscribed(identity, successor.identity, successor.details)
    proofs = (proof_of(secret, said.id).encode() for secret in secrets)
    if not any(hmac.compare_digest(proof, said.proof.encode()) for proof in proofs):
        raise Unauthorized("`proof` is not this message's")
    if isinstance(said, _Pressed):
        return Press(said.action, delivery_id=said.id)
    return Report(said.type, delivery_id=said.id)
