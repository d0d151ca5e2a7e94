"""What is in effect for a user, for each type."""

from pydantic import BaseModel, ConfigDict, Field

from activities.services import Services
from api.actions import channels
from models.db import Db
from models.people import preferences
from models.tables.people import User
from rules.modes import EmailMode
from rules.types import BUILT_IN, BuiltIn


class Preference(BaseModel):
    """What is in effect: the user's choice where it counts, else the default.

    Every other channel that is set up has a boolean by its name, as `toast` has.
    """

    model_config = ConfigDict(extra="allow")

    type: str
    name: str
    email_mode: EmailMode
    inbox: bool
    toast: bool
    channels: list[str] = Field(description="Those that the type can use at all.")
    locked: bool = Field(description="Choices are kept, but do not count.")

    def is_on(self, channel: str) -> bool:
        """Of any but email."""
        return bool(dict(self)[channel])


async def preferences_of(
    app: Services, db: Db, user: User, *, only: str | None = None
) -> list[Preference]:
    """A transactional type leaves nothing to choose, and is listed only if it is asked for."""
    others, default = channels.others(app), app.settings.default_language
    switches = (BuiltIn.INBOX.value, BuiltIn.TOAST.value, *others)
    return [
        Preference(
            type=rules.key,
            name=rules.spec.name_in(user.language, default, rules.key),
            email_mode=rules.choice(BuiltIn.EMAIL, chosen).mode,
            channels=[name for name in rules.open_channels if name in BUILT_IN or name in others],
            locked=rules.imposed is not None,
            **{name: rules.choice(name, chosen).on for name in switches},
        )
        for rules, chosen in await preferences.of_user(db, user.id)
        if (rules.key == only if only else not rules.spec.transactional)
    ]


async def preference_of(app: Services, db: Db, user: User, type_key: str) -> Preference:
    return (await preferences_of(app, db, user, only=type_key))[0]
