"""A notification type, as its owner defines it, and the installation's policy for it."""

import re
from collections import Counter
from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, field_validator, model_validator

from rules.errors import Invalid
from rules.fields import (
    KEEPS_THE_REST,
    STORABLE,
    Body,
    Data,
    Key,
    Label,
    Language,
    Name,
    Wait,
    WebUrl,
)
from rules.languages import best_language, clean_language
from rules.modes import EmailMode
from rules.rich.values import mark
from rules.templates import check_template, skeleton_of
from rules.views import MAX_ACTIONS

MAX_LANGUAGES = 200
MAX_ROUTE_STEPS = 10
MAX_REMINDERS = 100
MAX_SNOOZES = 100
MAX_PUBLIC_KEYS = 100
# The answer that a type asks for when it names none of its own.
ACKNOWLEDGE = "acknowledge"


class BuiltIn(StrEnum):
    INBOX = "inbox"
    EMAIL = "email"
    TOAST = "toast"


# These need no registry: the first and the last have no provider, and email is always there.
BUILT_IN = tuple(map(str, BuiltIn))
CHANNEL_NAME = r"[a-z][a-z0-9_]{1,31}"


class Unless(StrEnum):
    SEEN = "seen"
    ACTED = "acted"


def text_in(given: str | dict[str, str] | None, language: str | None, default: str) -> str:
    """Of a field that takes one text, or one for each language."""
    if isinstance(given, dict):
        return given[best_language(language, given, default)]
    return given or ""


def _checked(source: str) -> str:
    check_template(source)
    return source


Source = Annotated[str, STORABLE, AfterValidator(_checked)]


def _unless_given() -> Any:
    """Most templates have none of these, and read better without them."""
    return Field(None, exclude_if=lambda value: value is None)


class Variant(Body):
    """What differs on one channel. Only email takes the last three."""

    title: Source | None = _unless_given()
    body: Source | None = _unless_given()
    subject: Source | None = _unless_given()
    button: Source | None = _unless_given()
    html: Source | None = _unless_given()


class Template(Body):
    title: Source = Field(min_length=1)
    body: Source = ""
    subject: Source | None = _unless_given()
    button: Source | None = _unless_given()
    channels: dict[Key, Variant] | None = _unless_given()

    @field_validator("channels")
    @classmethod
    def _each_takes_its_fields(cls, channels: dict[str, Variant] | None) -> Any:
        for name, variant in (channels or {}).items():
            if name != BuiltIn.EMAIL and (variant.subject or variant.button or variant.html):
                raise Invalid(f"{name} takes only `title` and `body`")
        return channels

    @property
    def sources(self) -> list[str]:
        """Every text of it, on any channel."""
        others = (text for variant in (self.channels or {}).values() for _, text in variant)
        return list(filter(None, [self.title, self.body, self.subject, self.button, *others]))


class RouteStep(Body):
    channel: str = Field(examples=["email"], description="inbox, toast, or a channel's name.")
    after: Wait = timedelta(0)
    unless: Unless | None = None

    @field_validator("channel")
    @classmethod
    def _is_a_name(cls, channel: str) -> str:
        """Whether there is such a channel is for the registry to say."""
        if not re.fullmatch(CHANNEL_NAME, channel):
            raise Invalid(f"unknown channel {channel[:40]!r}: use {', '.join(BUILT_IN)} or another")
        return channel


class TypeAction(Body):
    id: Key
    label: Label | dict[Language, Label] = Field(min_length=1)
    style: Literal["primary", "secondary"] = "primary"
    snooze: Wait | None = Field(
        None,
        gt=timedelta(0),
        exclude_if=lambda value: value is None,
        description="Makes it no answer: the person is asked again after this long.",
    )
    url: Source | None = Field(
        None,
        exclude_if=lambda value: value is None,
        description="Makes it a link, and no answer. A template: if it gives nothing, the button"
        " is left out.",
        examples=["https://example.org/pulls/{{ number }}/files"],
    )

    @field_validator("url")
    @classmethod
    def _leads_to_the_web(cls, url: str | None) -> str | None:
        starts = ("https://", "http://", mark(0))
        if url is not None and not skeleton_of(url).lstrip().lower().startswith(starts):
            raise Invalid("it must start with https://, http:// or a value such as {{ url }}")
        return url

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if self.snooze and self.url:
            raise Invalid("an action takes a `snooze` or a `url`, not both")
        return self

    @property
    def is_answer(self) -> bool:
        return not (self.snooze or self.url)

    @model_validator(mode="before")
    @classmethod
    def _a_snooze_stands_back(cls, given: Any) -> Any:
        is_snooze = isinstance(given, dict) and given.get("snooze")
        return {"style": "secondary"} | given if is_snooze else given

    def label_in(self, language: str | None, default: str) -> str:
        return text_in(self.label, language, default)


class Acknowledge(Body):
    within: Wait | None = Field(
        None, gt=timedelta(0), description="The deadline, for an event that gives none."
    )
    remind_every: Wait | None = Field(None, gt=timedelta(0))

    @model_validator(mode="after")
    def _few_enough(self) -> Self:
        if self.within and self.remind_every and self.within / self.remind_every > MAX_REMINDERS:
            raise Invalid(f"`within` and `remind_every` make over {MAX_REMINDERS} reminders")
        return self


class TypeSpec(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "templates": {"en": {"title": "{{ who }} replied", "body": "{{ text }}"}},
                    "email": True,
                }
            ]
        }
    )

    name: Label | dict[Language, Label] | None = Field(
        None, min_length=1, description="What the preferences page calls it."
    )
    category: Label | dict[Language, Label] | None = Field(None, min_length=1)
    description: Label | dict[Language, Label] | None = Field(None, min_length=1)
    listed: bool = True
    offer_mute: bool = False
    templates: dict[Language, Template] = Field(min_length=1, max_length=MAX_LANGUAGES)
    format: Literal["text", "markdown"] = Field("text", description="Of each body's own text.")
    layout: Key | None = Field(None, description="For its emails, in place of `default`.")
    transactional: bool = Field(
        False,
        description="Always sent, at once and first. Its content is never shown, and is wiped once"
        " sent. `email` is then on, and `inbox` off, unless they are given.",
    )
    email: bool = False
    inbox: bool = True
    default_mode: EmailMode = EmailMode.IMMEDIATE
    mandatory: bool = False
    urgent: bool = Field(False, description="Goes out during quiet hours too.")
    access_url: WebUrl | None = None
    route: list[RouteStep] | None = Field(None, min_length=1, max_length=MAX_ROUTE_STEPS)
    actions: list[TypeAction] = Field([], max_length=MAX_ACTIONS)
    max_snoozes: int | None = Field(
        None, ge=0, le=MAX_SNOOZES, description="For each person and event. By default, no limit."
    )
    acknowledge: Acknowledge | None = None
    group_window: Wait | None = None
    channels: dict[Key, dict[Key, bool | int | Label]] = Field(
        {},
        exclude_if=lambda value: not value,
        description="Each channel's own options for this type, such as `max_segments` for SMS.",
    )
    public_data: list[Name] = Field([], max_length=MAX_PUBLIC_KEYS)
    sample: Data | None = Field(
        None, description="Made-up data for previews and tests. No event is given it."
    )

    @model_validator(mode="before")
    @classmethod
    def _transactional_defaults(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("transactional") is True:
            return {"email": True, "inbox": False} | given
        return given

    @field_validator("templates", mode="before")
    @classmethod
    def _one_for_each_language(cls, templates: Any) -> Any:
        if isinstance(templates, dict) and len(templates) <= MAX_LANGUAGES:
            for language, count in Counter(map(clean_language, templates)).items():
                if count > 1:
                    raise Invalid(f"{language} is given twice, in different spellings")
        return templates

    @field_validator("acknowledge", mode="before", json_schema_input_type=Acknowledge | bool | None)
    @classmethod
    def _from_switch(cls, value: Any) -> Any:
        return ({} if value else None) if isinstance(value, bool) else value

    @field_validator("route")
    @classmethod
    def _in_order(cls, route: list[RouteStep] | None) -> list[RouteStep] | None:
        waits = [step.after for step in route or []]
        if waits != sorted(waits):
            raise Invalid("`after` counts from the event, so no step may be earlier than the last")
        return route

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for channel, is_open in ((BuiltIn.EMAIL, self.email), (BuiltIn.INBOX, self.inbox)):
            if not is_open and self.routes_to(channel):
                raise Invalid(f"the route has an {channel} step, which needs `{channel}: true`")
        sends = any(s.channel != BuiltIn.INBOX for s in self.route) if self.route else self.email
        reminds = self.acknowledge and self.acknowledge.remind_every
        if reminds and not sends:
            raise Invalid(
                "reminders go by email or toast, or by another channel of the route,"
                " and this type sends neither"
            )
        self._check_actions()
        if self.transactional:
            self._check_transactional()
        return self

    def _check_actions(self) -> None:
        buttons = [*self.answers, *(action.id for action in self.actions if not action.is_answer)]
        if len(set(buttons)) < len(buttons):
            raise Invalid("two actions have the same id")
        if self.snoozes and (not self.answers or len(buttons) > MAX_ACTIONS):
            raise Invalid("a snooze is no answer, so at least one action must have no `snooze`")
        if len(buttons) > MAX_ACTIONS:
            raise Invalid(f"`acknowledge` adds a button, which makes more than {MAX_ACTIONS}")
        if self.max_snoozes is not None and not self.snoozes:
            raise Invalid("`max_snoozes` needs an action with a `snooze`")

    def _check_transactional(self) -> None:
        goes_at_once, is_wiped = "it goes at once", "its content is wiped once it is sent"
        for what, given, why in (
            ("`default_mode`", self.default_mode is not EmailMode.IMMEDIATE, goes_at_once),
            ("`group_window`", self.group_window, goes_at_once),
            ("`actions` or `acknowledge`", self.answers, is_wiped),
            ("`public_data`", self.public_data, "its content is never shown"),
            ("toast step", self.routes_to(BuiltIn.TOAST), is_wiped),
        ):
            if given:
                raise Invalid(f"a transactional type takes no {what}, since {why}")

    @property
    def goes_first(self) -> bool:
        """Also during quiet hours."""
        return self.urgent or self.transactional

    def routes_to(self, channel: str) -> bool:
        return any(step.channel == channel for step in self.route or [])

    @property
    def answers(self) -> list[str]:
        """The ids of the actions with which a recipient may answer."""
        own = [action.id for action in self.actions if action.is_answer]
        return own or ([ACKNOWLEDGE] if self.acknowledge else [])

    @property
    def snoozes(self) -> dict[str, timedelta]:
        """For how long each of the other actions puts the question off, by its id."""
        return {action.id: action.snooze for action in self.actions if action.snooze}

    @property
    def links(self) -> dict[str, str]:
        """The template for each link's address, by its action's id."""
        return {action.id: action.url for action in self.actions if action.url}

    def name_in(self, language: str | None, default: str, key: str) -> str:
        return text_in(self.name, language, default) or key


class Policy(Body):
    model_config = KEEPS_THE_REST

    enabled: bool = True
    email_enabled: bool = True
    default_mode: EmailMode | None = None
    locked: bool = False
