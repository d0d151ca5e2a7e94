"""What is in effect for a user, for each type."""

from pydantic import BaseModel, ConfigDict, Field

from activities.services import Services
from api.actions import channels
from models.db import Db
from models.people import preferences
from models.tables.people import User
from rules.errors import NotFound
from rules.modes import EmailMode
from rules.preferences import NO_OPTIONAL_EMAIL, Chosen, TypeRules
from rules.types import BUILT_IN, BuiltIn, text_in


class Preference(BaseModel):
    """What is in effect: the user's choice where it counts, else the default.

    Every other channel that the type uses has a boolean by its name. `toast` is always there.
    """

    model_config = ConfigDict(extra="allow")

    type: str
    name: str
    category: str | None
    description: str | None
    listed: bool
    email_mode: EmailMode
    paused_email_mode: EmailMode | None = Field(
        description="While all optional email is off: the mode that turning it on brings back."
    )
    inbox: bool
    toast: bool
    channels: list[str] = Field(description="Those that the type can use at all.")
    locked: bool = Field(description="Choices are kept, but do not count.")

    @property
    def own_email_mode(self) -> EmailMode:
        """What a form offers to change, whatever the switch for all email says."""
        return self.paused_email_mode or self.email_mode

    def is_on(self, channel: str) -> bool:
        """Of any but email."""
        return bool(dict(self)[channel])


async def preferences_of(
    app: Services, db: Db, user: User, tenant: str | None, *, unlisted: bool = False
) -> list[Preference]:
    """A transactional type leaves nothing to choose, so it is never among them."""
    return [
        _preference(app, user, rules, chosen)
        for rules, chosen in await preferences.of_user(db, user.id, tenant)
        if (rules.spec.listed or unlisted) and not rules.spec.transactional
    ]


async def preference_of(
    app: Services, db: Db, user: User, type_key: str, tenant: str | None
) -> Preference:
    for rules, chosen in await preferences.of_user(db, user.id, tenant):
        if rules.key == type_key:
            return _preference(app, user, rules, chosen)
    raise NotFound(f"there is no type {type_key!r}", "type")


def _preference(app: Services, user: User, rules: TypeRules, chosen: Chosen | None) -> Preference:
    spec, reader = rules.spec, (user.language, app.settings.default_language)
    others = [name for name in channels.others(app) if spec.routes_to(name)]
    switches = (BuiltIn.INBOX.value, BuiltIn.TOAST.value, *others)
    email = rules.choice(BuiltIn.EMAIL, chosen)
    unpaused = rules.choice(BuiltIn.EMAIL, {**(chosen or {}), NO_OPTIONAL_EMAIL: False})
    return Preference(
        type=rules.key,
        name=spec.name_in(*reader, rules.key),
        category=text_in(spec.category, *reader) or None,
        description=text_in(spec.description, *reader) or None,
        listed=spec.listed and not spec.transactional,
        email_mode=email.mode,
        paused_email_mode=None if email == unpaused else unpaused.mode,
        channels=[name for name in rules.open_channels if name in BUILT_IN or name in others],
        locked=rules.imposed is not None,
        **{name: rules.choice(name, chosen).on for name in switches},
    )
