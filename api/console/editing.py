"""A form remembers what it was opened with, so that an old tab erases nothing."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, NamedTuple, Self

from fastapi import Request, Response
from itsdangerous import BadData, URLSafeSerializer

from api.console.forms import Fields
from api.console.framing import PREVIEW_POLICY
from api.console.rendering import show
from api.console.session import settings_of
from rules.errors import Conflict

Document = dict[str, Any]

_ABSENT: Any = object()


class Change(NamedTuple):
    """What someone else has changed in one field."""

    path: str
    removed: list[str]
    added: list[str]
    # Whether the form has another change to it.
    clashes: bool


@dataclass
class Editing:
    fields: Fields
    # What was stored when the form was filled in, and what it was filled in with.
    stored: Document
    shown: Document
    changes: list[Change] = field(default_factory=list)

    @classmethod
    def begun(cls, stored: Document, values: dict[str, str] | None = None) -> Self:
        """With no `values`, it is a plain form: `stored` has the text of each field."""
        return cls(Fields(dict(stored) if values is None else values), stored, stored)

    @classmethod
    def posted(cls, request: Request, fields: Fields, stored: Document) -> Self:
        """`stored` serves for a request that does not say what it was opened with."""
        try:
            opened = _seal(request).loads(sealed) if (sealed := fields.get("opened")) else [stored]
        except BadData:
            raise Conflict("this form is too old: open its page again") from None
        return cls(fields, opened[0], opened[-1])

    def may_save(
        self, mine: Document, current: Document, values_of: Callable[[Document], dict[str, str]]
    ) -> bool:
        """If not, the form now has both sides' changes, and `changes` has the other side's."""
        if current in (self.stored, mine):
            return True
        self.changes = list(_changes(self.stored, mine, current, ()))
        self.stored, self.shown = current, _merged(self.stored, mine, current) if current else mine
        self.fields = Fields(values_of(self.shown))
        return False

    def edited(self, current: Document) -> set[str] | None:
        """The fields of a plain form that saving would change. None if it may not be saved."""
        typed = self.fields.values
        mine = {name: typed.get(name, was) for name, was in self.shown.items()}
        others = {name: text for name, text in typed.items() if name not in mine}
        if not self.may_save(mine, current, lambda merged: others | merged):
            return None
        return {name for name, text in mine.items() if text != current.get(name, "")}

    def page(self, request: Request, template: str, /, **values: Any) -> Response:
        return self._shown(request, template, bool(self.fields.errors), values)

    def page_with_preview(
        self, request: Request, template: str, *, refused: bool, **values: Any
    ) -> Response:
        """`refused` says that what it was posted for was not done. A preview has errors too."""
        return self._shown(request, template, refused, values | {"policy": PREVIEW_POLICY})

    def _shown(
        self, request: Request, template: str, refused: bool, values: dict[str, Any]
    ) -> Response:
        opened = [self.stored] if self.shown == self.stored else [self.stored, self.shown]
        return show(
            request,
            template,
            status=Conflict.status if self.changes else 422 if refused else 200,
            refused=refused,
            fields=self.fields,
            changes=self.changes,
            opened=_seal(request).dumps(opened),
            **values,
        )


def _seal(request: Request) -> URLSafeSerializer:
    # It compresses too, and keeps a browser from changing line breaks.
    return URLSafeSerializer(settings_of(request).secrets[::-1], "console form")


def _by_key(*sides: Any) -> Iterator[tuple[str, list[Any]]]:
    for key in dict.fromkeys(key for side in reversed(sides) for key in side):
        yield key, [side.get(key, _ABSENT) for side in sides]


def _merged(before: Any, mine: Any, theirs: Any) -> Any:
    """Where both have changed one value, mine stands. A list is one value."""
    if mine == before:
        return theirs
    if not all(isinstance(side, dict) for side in (before, mine, theirs)):
        return mine
    merged = ((key, _merged(*sides)) for key, sides in _by_key(before, mine, theirs))
    return {key: value for key, value in merged if value is not _ABSENT}


def _changes(before: Any, mine: Any, theirs: Any, path: tuple[str, ...]) -> Iterator[Change]:
    if theirs == before:
        return
    if all(isinstance(side, dict) for side in (before, mine, theirs)):
        for key, sides in _by_key(before, mine, theirs):
            yield from _changes(sides[0], sides[1], sides[2], (*path, key))
    else:
        removed, added = _differing(_lines(before), _lines(theirs))
        yield Change(".".join(path), removed, added, mine not in (before, theirs))


def _lines(value: Any) -> list[str]:
    if value is _ABSENT or value is None:
        return []
    if isinstance(value, str):
        return value.splitlines()
    items = value if isinstance(value, list) else [value]
    return [json.dumps(item, ensure_ascii=False) for item in items]


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    removed, added = list[str](), list[str]()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            removed += old[start:end]
            added += new[new_start:new_end]
    return removed, added
