"""Whose messages they are: the brand, and the layouts that its emails are set in."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Protocol, Self
from uuid import UUID

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, model_validator

from rules.errors import Invalid
from rules.fields import ONE_LINE, STORABLE, Body, Language, WebUrl
from rules.languages import best_language
from rules.mail import Mailbox
from rules.templates import check_template

DEFAULT_COLOR = "#2459d6"
# It serves every type that names no other, and the digest.
DEFAULT_LAYOUT = "default"
MAX_LAYOUT = 100_000


def _color(text: str) -> str:
    digits = text.strip().lower().removeprefix("#")
    if not re.fullmatch(r"([0-9a-f]{3}){1,2}", digits):
        raise Invalid("it must be a colour such as #2459d6")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


Footer = Annotated[str, StringConstraints(max_length=1000), STORABLE]


class BrandFields(Body):
    """A field that is left out keeps its value, and null returns it to its default."""

    model_config = ConfigDict(
        serialize_by_alias=True,
        json_schema_extra={"examples": [{"name": "Example Forum", "color": "#0b7a5c"}]},
    )

    name: (
        Annotated[str, StringConstraints(min_length=1, max_length=100), ONE_LINE, STORABLE] | None
    ) = Field(None, description="By default, `TOCSIN_BRAND`.")
    logo_url: WebUrl | None = Field(None, description="A PNG or JPEG, shown 32 pixels high.")
    color: Annotated[str, AfterValidator(_color)] | None = Field(
        None, description="Of buttons and links.", examples=["#0b7a5c"]
    )
    footer: Footer | Annotated[dict[Language, Footer], Field(max_length=200)] | None = Field(
        None, description="Plain text under every email, or such texts by language."
    )
    sender: Mailbox | None = Field(
        None, alias="from", description="By default, `TOCSIN_EMAIL_FROM`."
    )
    reply_to: Mailbox | None = None


class BrandDefaults(Protocol):
    @property
    def brand(self) -> str: ...
    @property
    def email_from(self) -> str | None: ...
    @property
    def default_language(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Brand:
    """As it is in effect."""

    name: str
    logo_url: str | None = None
    color: str = DEFAULT_COLOR
    # By language. The first serves where none suits.
    footers: tuple[tuple[str, str], ...] = ()
    sender: str = ""
    reply_to: str | None = None

    @classmethod
    def of(cls, given: BrandFields, defaults: BrandDefaults) -> Self:
        default, footer = defaults.default_language, given.footer or {}
        footers = {default: footer} if isinstance(footer, str) else footer
        first = footers and best_language(default, footers, default)
        return cls(
            given.name or defaults.brand,
            given.logo_url,
            given.color or DEFAULT_COLOR,
            tuple(sorted(footers.items(), key=lambda pair: pair[0] != first)),
            given.sender or defaults.email_from or "",
            given.reply_to,
        )

    def footer_in(self, language: str | None) -> str:
        footers = dict(self.footers)
        return footers[best_language(language, footers, self.footers[0][0])] if footers else ""


def _layout_source(source: str) -> str:
    check_template(source, MAX_LAYOUT)
    return source


def _not_mjml(source: str) -> str:
    """Mail programs know none of its tags, and would show it with no design at all."""
    if re.search(r"(?i)<(mjml[\s>]|mj-)", re.sub(r"(?s)<!--.*?(-->|$)", "", source)):
        raise Invalid(
            "this is MJML, not HTML: choose MJML under “Written in”, or give it as `mjml`"
        )
    return source


LayoutSource = Annotated[str, StringConstraints(min_length=1), AfterValidator(_layout_source)]


class LayoutFields(Body):
    """One of the two. It must show `{{ content }}` and `{{ footer }}`."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"html": "<h2>{{ brand.name }}</h2>{{ content }}<p>{{ footer }}</p>"}]
        }
    )

    html: Annotated[LayoutSource, AfterValidator(_not_mjml)] | None = None
    mjml: LayoutSource | None = None

    @model_validator(mode="after")
    def _is_one_of_them(self) -> Self:
        if (self.html is None) == (self.mjml is None):
            raise Invalid("give either `html` or `mjml`")
        return self


@dataclass(frozen=True, slots=True)
class Layout:
    """One version, which is never changed."""

    id: UUID
    source: str = field(compare=False)
    is_mjml: bool = field(compare=False)
