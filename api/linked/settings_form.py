"""The settings form: its fields' values, and what a person changed in them.

The form carries the values that it was drawn with. Only a field that differs from those is saved,
so an untouched type keeps following its default, and an old tab undoes nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from api.actions.preferences import Preference
from channels.wording import say
from channels.wording.bidi import say_apart
from models.tables.people import User
from rules.errors import Invalid
from rules.people import Choice, Profile
from rules.types import BuiltIn

Values = Mapping[str, str]

TICKED = "on"
OPTIONAL_EMAIL = "optional_email"
_QUOTED_LENGTH = 64


@dataclass
class Changes:
    profile: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)
    optional_email: bool | None = None
    # What is wrong, in the person's language, by the field's name.
    faults: dict[str, str] = field(default_factory=dict)


def values_of(
    user: User | None, preferences: list[Preference], *, optional_email: bool
) -> dict[str, str]:
    """A type's fields are named `channel:type`. A fixed type has none.

    A tenant's page gives no user, since their profile bears on every other tenant too.
    """
    values = {OPTIONAL_EMAIL: TICKED if optional_email else ""}
    if user:
        values |= {
            "language": user.language or "",
            "time_zone": user.time_zone or "",
            "quiet_start": f"{user.quiet_start:%H:%M}" if user.quiet_start else "",
            "quiet_end": f"{user.quiet_end:%H:%M}" if user.quiet_end else "",
        }
    for preference in preferences:
        for channel in () if preference.locked else preference.channels:
            if channel == BuiltIn.EMAIL:
                value = preference.own_email_mode.value
            else:
                value = TICKED if preference.is_on(channel) else ""
            values[f"{channel}:{preference.type}"] = value
    return values


def _is_box(name: str) -> bool:
    channel, _, type_key = name.partition(":")
    return name == OPTIONAL_EMAIL or (bool(type_key) and channel != BuiltIn.EMAIL)


def edits_in(posted: Values, shown: Values) -> dict[str, str]:
    """The fields that differ. A browser leaves out a box that is not ticked."""
    entered = {name: posted.get(name, "" if _is_box(name) else was) for name, was in shown.items()}
    return {name: value for name, value in entered.items() if value != shown[name]}


def changes_from(
    edits: Values, shown: Values, current: Values, type_names: Values, language: str
) -> Changes:
    changes = Changes()
    for name, value in edits.items():
        kind, _, type_key = name.partition(":")
        if name not in current:
            label = type_names.get(type_key, name[:_QUOTED_LENGTH])
            changes.faults[name] = say_apart(language, "settings.now_fixed", field=label)
        elif name == OPTIONAL_EMAIL:
            changes.optional_email = bool(value)
        elif kind in ("quiet_start", "quiet_end"):
            _change_quiet_hours(changes, {**shown, **edits}, language)
        elif not _change(changes, kind, type_key, value):
            label = type_names[type_key] if type_key else say(language, f"settings.{kind}")
            quoted = value[:_QUOTED_LENGTH]
            changes.faults[name] = say_apart(
                language, "settings.bad_value", field=label, value=quoted
            )
    return changes


def _change(changes: Changes, kind: str, type_key: str, value: str) -> bool:
    """False if the value is not one that the field can take."""
    try:
        if type_key:
            given = {"email_mode": value} if kind == BuiltIn.EMAIL else {kind: value or False}
            choice = Choice.model_validate(given).checked([kind])
            changes.choices.setdefault(type_key, {}).update(choice.model_dump(exclude_unset=True))
        else:
            Profile.model_validate({kind: value or None})
            changes.profile[kind] = value or None
    except (ValidationError, Invalid):
        return False
    return True


def _change_quiet_hours(changes: Changes, entered: Values, language: str) -> None:
    start, end = entered.get("quiet_start"), entered.get("quiet_end")
    given = {"quiet_hours": {"start": start, "end": end} if start or end else None}
    try:
        Profile.model_validate(given)
    except ValidationError:
        changes.faults["quiet_start"] = say(language, "settings.bad_quiet_hours")
    else:
        changes.profile |= given
