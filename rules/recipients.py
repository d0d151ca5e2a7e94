"""An event's `to`: users by their ids, people with their profiles and data, and guests.

A guest is named by address alone. They get an id for this one event, and no user is made.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import ConfigDict, PlainValidator, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from rules.errors import Invalid
from rules.faults import first_fault
from rules.fields import Data, Label, Language, UserId, Zone
from rules.ids import new_id
from rules.people import Address
from rules.types import TypeSpec

PROFILE_FIELDS = ("email", "name", "language", "time_zone")
GUEST_PREFIX = "guest:"


@with_config(ConfigDict(extra="forbid"))
class InlineRecipient(TypedDict, total=False):
    """Profile fields are saved, as by PUT of the user. Only a transactional type needs no `id`."""

    id: UserId | None
    email: Address | None
    name: Label | None
    language: Language | None
    time_zone: Zone | None
    data: Data | None


_ID = TypeAdapter[str](UserId)
_INLINE = TypeAdapter(InlineRecipient)


def _id_or_object(item: Any) -> Any:
    """An object is left to `read_audience`: 100,000 take seconds, which need a thread."""
    return item if isinstance(item, dict) else _ID.validate_python(item)


Addressed = Annotated[
    Any, PlainValidator(_id_or_object, json_schema_input_type=UserId | InlineRecipient)
]


@dataclass
class Audience:
    ids: set[str] = field(default_factory=set)
    excluded: set[str] = field(default_factory=set)
    # The next three are by id. A profile has only the fields that were given.
    profiles: dict[str, dict[str, Any]] = field(default_factory=dict)
    guests: dict[str, dict[str, Any]] = field(default_factory=dict)
    # With their place in `to`, for an error to name.
    data: dict[str, tuple[int, dict[str, Any]]] = field(default_factory=dict)


def read_audience(to: Sequence[str | dict[str, Any]], spec: TypeSpec) -> Audience:
    audience = Audience()
    # Where each person was first described, by id, or by address with no id.
    first: dict[tuple[bool, str], int] = {}
    for place, item in enumerate(to):
        if isinstance(item, str):
            audience.ids.add(item)
            continue
        profile: dict[str, Any] = dict(_checked(item, place))
        user_id, data = profile.pop("id", None), profile.pop("data", None)
        who = (True, user_id) if user_id else (False, _guest_address(profile, spec, place))
        if (earlier := first.setdefault(who, place)) != place:
            if _checked(to[earlier], earlier) != _checked(item, place):
                raise Invalid(f"to.{earlier} is the same person, with other fields", f"to.{place}")
            continue
        if not user_id:
            user_id = GUEST_PREFIX + new_id().hex
            audience.guests[user_id] = profile
        elif profile:
            audience.profiles[user_id] = profile
        audience.ids.add(user_id)
        if data:
            # The one that was parsed, so that its checked copy can be freed.
            audience.data[user_id] = place, item["data"]
    return audience


def _checked(item: Any, place: int) -> InlineRecipient:
    try:
        return _INLINE.validate_python(item)
    except ValidationError as error:
        (name, *_), cause = first_fault(error)
        if name not in (known := InlineRecipient.__annotations__):
            cause = f"there is no such field: use {', '.join(known)}"
        raise Invalid(cause, f"to.{place}.{name}") from None


def _guest_address(profile: dict[str, Any], spec: TypeSpec, place: int) -> str:
    if not (spec.transactional and spec.email):
        cause = "it is needed, unless the type is transactional and sends email"
        raise Invalid(cause, f"to.{place}.id")
    if not profile.get("email"):
        raise Invalid("give an `id`, an `email` or both", f"to.{place}")
    return str(profile["email"]).lower()
