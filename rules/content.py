"""What an event says to one person."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Protocol, Self

from rules.errors import Invalid
from rules.events import Event
from rules.languages import best_language, is_right_to_left, match_language
from rules.rich.direction import starts_right_to_left
from rules.rich.links import destination, web_url
from rules.rich.prose import Prose, Syntax
from rules.rich.values import Value
from rules.sandbox.budget import Exhausted
from rules.sandbox.formats import Conventions
from rules.sandbox.optional import Absent, optional
from rules.templates import MissingVariable, render, skeleton_of, variables_of
from rules.topics import BY_NAME
from rules.types import BuiltIn, Variant
from rules.zones import zone_of


class Reader(Protocol):
    @property
    def user_id(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def email(self) -> str | None: ...
    @property
    def language(self) -> str | None: ...
    @property
    def time_zone(self) -> str | None: ...
    @property
    def data(self) -> dict[str, Any] | None: ...


class Defaults(Protocol):
    """The settings that stand in for a reader's language and zone."""

    @property
    def default_language(self) -> str: ...
    @property
    def language_zones(self) -> Mapping[str, str]: ...


@dataclass(frozen=True, slots=True)
class SampleReader:
    """Stands in for the recipients when a template is tried out."""

    language: str | None
    user_id: str = "42"
    name: str = "Sample User"
    email: str = "user@example.org"
    time_zone: str = "UTC"
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Group:
    """The events that fold into one message, and how many other people caused them."""

    count: int = 1
    others: int = 0


ALONE = Group()
_SAME = Variant()
_NO_TENANT = Absent(name="tenant")


@dataclass(frozen=True, slots=True)
class Words:
    heading: Prose
    prose: Prose
    # Of the template, which need not be the reader's. None for words that no template gave.
    language: str | None = None
    # Folded events that the template says nothing of, which Tocsin then mentions itself.
    unmentioned: int = 0
    # Where each button that is a link leads, by its action's id.
    links: Mapping[str, str] = field(default_factory=dict)
    # The last three are for email alone, and are empty where the template has none.
    subject: str = ""
    button: str = ""
    html: Prose | None = None

    @classmethod
    def plain(cls, title: str, body: str = "") -> Self:
        rtl = starts_right_to_left(title)
        return cls(Prose([Value(title)], rtl=rtl), Prose([Value(body)], rtl=rtl))

    @property
    def title(self) -> str:
        return self.heading.text

    @property
    def body(self) -> str:
        return self.prose.text

    @property
    def direction(self) -> str:
        return "rtl" if self.heading.rtl else "ltr"


def words_for(
    event: Event, reader: Reader, defaults: Defaults, channel: str, group: Group = ALONE
) -> Words:
    spec, default = event.spec, defaults.default_language
    language = best_language(reader.language, spec.templates, default)
    template = spec.templates[language]
    variant = (template.channels or {}).get(channel, _SAME)
    title = variant.title or template.title
    body = template.body if variant.body is None else variant.body
    if event.hidden:
        if not _reads_no_content(title):
            return Words.plain(spec.name_in(reader.language, default, event.type))
        body = variant.body if variant.body and _reads_no_content(variant.body) else ""
    filler = Filler(event, reader, defaults, language, group)
    fill, links = filler.fill, {} if event.hidden else filler.links()
    rtl = _runs_right_to_left(language, title, body)
    heading = Prose(fill(title), rtl=rtl)
    prose = Prose(fill(body), Syntax(spec.format), rtl=rtl)
    is_told = group.count == 1 or ("group" in variables_of(title) and "group" not in event.data)
    unmentioned = 0 if is_told else group.count - 1
    if channel != BuiltIn.EMAIL or event.hidden:
        return Words(heading, prose, language, unmentioned, links)
    subject, button = variant.subject or template.subject, variant.button or template.button
    return Words(
        *(heading, prose, language, unmentioned, links),
        subject="".join(fill(subject)).strip() if subject else "",
        button="".join(fill(button)).strip() if button else "",
        html=Prose(fill(variant.html), Syntax.HTML, rtl=rtl) if variant.html else None,
    )


def _reads_no_content(source: str) -> bool:
    return variables_of(source) <= {"user", "tenant"}


@lru_cache(maxsize=1024)
def _runs_right_to_left(language: str, title: str, body: str) -> bool:
    """A type with one template often files it under `en`, whatever it is written in."""
    return is_right_to_left(language) or starts_right_to_left(
        skeleton_of(title) + skeleton_of(body)
    )


class _User(dict[str, Any]):
    """A template's `user`, which notes whether its `data` was read."""

    data_was_read = False

    def __getitem__(self, key: str) -> Any:
        self.data_was_read |= key == "data"
        return super().__getitem__(key)


class Filler:
    """Fills in the texts of one language's template, for one event and reader."""

    def __init__(
        self, event: Event, reader: Reader, defaults: Defaults, language: str, group: Group = ALONE
    ) -> None:
        self._is_sample = isinstance(reader, SampleReader)
        self._links = event.spec.links
        self._user = _User(
            id=reader.user_id,
            name=reader.name,
            email=reader.email,
            language=reader.language,
            time_zone=reader.time_zone,
            data=optional(reader.data or {}),
        )
        tenant = {"id": event.tenant, "name": event.tenant_name}
        self._variables: dict[str, Any] = {
            "data": event.data,
            "actor": event.actor,
            "url": event.url,
            "via": event.via or BY_NAME,
            # Not None, which is defined: a template may ask whether its data has this name.
            "tenant": tenant if event.tenant else _NO_TENANT,
            "group": {"count": group.count, "others": group.others},
            **event.data,
            "user": self._user,
        }
        default = defaults.default_language
        speaks = reader.language or (default if match_language(default, (language,)) else language)
        zone = zone_of(reader.time_zone, reader.language, defaults.language_zones)
        self._conventions = Conventions(speaks, zone, language)

    def links(self) -> dict[str, str]:
        """An event's sender is told of one that leads nowhere. A reader only goes without it."""
        links = {}
        for id_, source in self._links.items():
            pieces = self.fill(source)
            if url := web_url(destination(pieces)):
                links[id_] = url
            elif "".join(pieces).strip() and self._is_sample and not self._user.data_was_read:
                raise Invalid(f"the `url` of the action {id_} gives no http or https address")
        return links

    def fill(self, source: str) -> list[str]:
        self._user.data_was_read = False
        try:
            return render(source, self._variables, self._conventions)
        except (MissingVariable, Exhausted):
            raise
        except Invalid:
            # It may work for everyone who has the fields that a stand-in lacks.
            if self._user.data_was_read and self._is_sample:
                return [Value(source)]
            raise
