"""A form that is shown again with what was typed, and with each error beside its field."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import TypeAdapter, ValidationError

from api.console.words import sentence
from api.problems import field_errors
from rules.errors import Invalid

# Where an error goes that belongs to no one field.
WHOLE_FORM = "form"


@dataclass
class Fields:
    values: dict[str, str]
    errors: dict[str, str] = field(default_factory=dict)

    def get(self, name: str) -> str:
        return self.values.get(name, "")

    def refuse(self, name: str, cause: str) -> None:
        self.errors.setdefault(name, sentence(cause))

    @contextmanager
    def checking(self, places: Mapping[str, str] | None = None) -> Iterator[None]:
        """Notes a refusal instead of raising it. `places` maps a value's path to its field."""
        try:
            yield
        except ValidationError as error:
            for fault in field_errors(error.errors()):
                self._place(fault.field, fault.detail, places or {})
        except Invalid as error:
            self._place(error.field or "", error.detail, places or {})

    def _place(self, path: str, cause: str, places: Mapping[str, str]) -> None:
        inner = path
        while inner and inner not in places and inner not in self.values:
            inner = inner.rpartition(".")[0]
        if inner:
            self.refuse(places.get(inner, inner), cause)
        else:
            self.refuse(WHOLE_FORM, f"{path}: {cause}" if path else cause)

    def json_object(self, name: str) -> dict[str, Any]:
        try:
            value = json.loads(self.get(name).strip() or "{}")
        except (ValueError, RecursionError) as error:
            self.refuse(name, f"this is not JSON: {error}")
            return {}
        if isinstance(value, dict):
            return value
        self.refuse(name, 'it must be a JSON object, such as {"who": "Bo"}')
        return {}


def checked(name: str, kind: Any, value: Any) -> Any:
    """The value as one of `rules.fields`. A refusal names the field."""
    return TypeAdapter(dict[str, kind]).validate_python({name: value})[name]


async def _posted(request: Request) -> Fields:
    """Browsers send each line break as CRLF, whatever was typed."""
    form = await request.form()
    return Fields({name: str(value).replace("\r\n", "\n") for name, value in form.items()})


Posted = Annotated[Fields, Depends(_posted)]
