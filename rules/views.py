"""What a toast shows. One page draws any view."""

import re
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, PrivateAttr, model_validator

from rules.errors import Invalid
from rules.fields import STORABLE, Body, Key, Label, WebUrl

MAX_ITEMS = 100
MAX_ACTIONS = 4

Text = Annotated[str, STORABLE]
# The item statuses that the page words in the reader's language. Any other is shown as it is.
PROGRESS = ("pending", "installing", "installed", "failed")

_BOLD = re.compile(r"\*\*([^*]+)\*\*")


def _is_unset(value: object) -> bool:
    return value is None


class Item(Body):
    name: Label = Field(min_length=1)
    icon_url: WebUrl | None = None
    status: Label | None = None
    detail: Text | None = Field(default=None, exclude_if=_is_unset)


class Action(Body):
    id: Key
    label: Label
    style: Literal["primary", "secondary"] = "primary"
    # Whether a press makes the toast `acted`. "Remind me later" does not.
    final: bool = Field(default=True, exclude=True)
    keeps_open: bool = Field(default=False, exclude=True)


class Drawn(NamedTuple):
    """A title or description as the page sets it. What is not known is None."""

    text: str
    direction: str | None = None
    language: str | None = None


class Link(NamedTuple):
    """A button that opens a page, and tells Tocsin nothing."""

    label: str
    url: str
    style: str


class View(Body):
    title: Text = Field(min_length=1)
    description: Text = ""
    logo_url: WebUrl | None = None
    items: list[Item] = Field(default=[], max_length=MAX_ITEMS)
    actions: list[Action] = Field(default=[], max_length=MAX_ACTIONS)
    url: WebUrl | None = Field(default=None, exclude_if=_is_unset)
    # Whether `**` in the title and description is only text.
    plain: bool = Field(default=False, exclude=True)
    # No part of the protocol. It goes by the text, since a kind may replace either field.
    _drawn: dict[str, Drawn] = PrivateAttr(default={})
    _links: list[Link] = PrivateAttr(default=[])

    @model_validator(mode="after")
    def _distinct_actions(self) -> Self:
        if len({action.id for action in self.actions}) < len(self.actions):
            raise Invalid("two actions have the same id")
        return self

    @property
    def links(self) -> list[Link]:
        """Only the page has them: every action of the protocol is a press."""
        return self._links

    def draw(self, text: str, drawn: Drawn) -> None:
        self._drawn[text] = drawn

    def drawn(self, text: str) -> Drawn:
        return self._drawn.get(text, Drawn(text))

    def spans(self, text: str) -> list[tuple[str, bool]]:
        """The parts of the title or description, each with whether it is bold."""
        parts = [text] if self.plain else _BOLD.split(text)
        return [(part, place % 2 == 1) for place, part in enumerate(parts)]
