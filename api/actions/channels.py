"""The registry's channels, as the API and the pages offer them."""

from pydantic import BaseModel, Field

from activities.services import Services
from channels.base import Channel
from models.db import Db
from models.people import addresses, channel_subscriptions
from models.tables.people import User
from rules.errors import Invalid
from rules.languages import best_language
from rules.types import BUILT_IN, BuiltIn


class ChannelOut(BaseModel):
    name: str = Field(description="As routes, preferences and records name it.", examples=["email"])
    label: str = Field(description="What people see it called.", examples=["Email"])


def others(app: Services) -> dict[str, Channel]:
    """Those that are set up, but for email, which has its own field wherever they are listed."""
    return {name: channel for name, channel in app.channels.set_up.items() if name not in BUILT_IN}


def addressed(app: Services) -> dict[str, Channel]:
    """The installed channels on which a user can be given an address, but for email."""
    return {
        name: channel
        for name, channel in app.channels.items()
        if name != BuiltIn.EMAIL and not channel.does("clean_subscription")
    }


def in_use(app: Services) -> list[str]:
    """The `others` that an operator or a reader should meet, as of the last `notice_use`."""
    return [name for name in others(app) if name not in app.channels.idle]


async def reaching(app: Services, db: Db, user: User) -> list[str]:
    """The channels that are set up, and on which this user has an address or may be found."""
    known = {*await addresses.of_user(db, user.id)}
    known.update((await channel_subscriptions.of_users(db, [user.id]))[user.id])
    return [
        name
        for name, channel in app.channels.set_up.items()
        if name in known
        or not channel.needs_address
        or (user.email and (name == BuiltIn.EMAIL or channel.does("find_address")))
    ]


def installed(app: Services, name: str) -> Channel:
    if name not in app.channels:
        known = ", ".join(app.channels)
        raise Invalid(f"no channel with this name has deliveries: use {known}", "channel")
    return app.channels[name]


def label_of(app: Services, name: str, language: str | None = "en") -> str:
    """Of any name that a row may hold, such as that of a plugin which has been removed."""
    label = app.channels[name].label if name in app.channels else ""
    if label and not isinstance(label, str):
        return label[best_language(language, label, app.settings.default_language)]
    return str(label or name.replace("_", " ").capitalize())


def labels(app: Services, language: str | None = "en") -> dict[str, str]:
    """Of the `others`, by name."""
    return {name: label_of(app, name, language) for name in others(app)}


def list_set_up(app: Services) -> list[ChannelOut]:
    return [ChannelOut(name=name, label=label_of(app, name)) for name in app.channels.set_up]
