"""A form that is shown again with what was typed, and with each error beside its field."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import TypeAdapter, ValidationError

from api.console.words import sentence
from api.problems import field_errors
from rules.errors import Conflict, Invalid

# Where an error goes that belongs to no one field.
WHOLE_FORM = "form"

# It opens as an object does, and not as a template or as "{Name} Ltd".
_MEANT_AS_JSON = re.compile(r"""\{(?![{%#])[^}]*[:"“”]""")

Json = TypeVar("Json", dict[str, Any], list[Any])


@dataclass
class Fields:
    values: dict[str, str]
    errors: dict[str, str] = field(default_factory=dict)

    def get(self, name: str) -> str:
        return self.values.get(name, "")

    def among(self, name: str, options: Sequence[str]) -> str:
        """What was chosen, or else the first option."""
        return self.get(name) if self.get(name) in options else next(iter(options), "")

    def has_any(self, *starts: str) -> bool:
        """Whether a field whose name starts so has a value or an error, and so must be in view."""
        marked = (name for found in (self.values, self.errors) for name in found if found[name])
        return any(name.startswith(starts) for name in marked)

    def refuse(self, name: str, cause: str) -> None:
        self.errors.setdefault(name, sentence(cause))

    def stop_if_refused(self) -> None:
        """Leaves the block of `checking`."""
        for name, cause in self.errors.items():
            raise Invalid(cause, name)

    @contextmanager
    def checking(
        self, places: Mapping[str, str] | None = None, otherwise: str = WHOLE_FORM
    ) -> Iterator[None]:
        """Notes a refusal instead of raising it. `places` maps a value's path to its field."""
        try:
            yield
        except ValidationError as error:
            for fault in field_errors(error.errors()):
                self._place(fault.field, fault.detail, places or {}, otherwise)
        except (Invalid, Conflict) as error:
            self._place(error.field or "", error.detail, places or {}, otherwise)

    def _place(self, path: str, cause: str, places: Mapping[str, str], otherwise: str) -> None:
        inner = path
        while inner and inner not in places and inner not in self.values:
            inner = inner.rpartition(".")[0]
        if inner:
            self.refuse(places.get(inner, inner), cause)
        else:
            self.refuse(otherwise, f"{path}: {cause}" if path else cause)

    def json_value(self, name: str, like: Json) -> Json:
        """An object or a list, as `like` is. It is empty if the field is, or is refused."""
        kind = type(like)
        try:
            value = json.loads(text) if (text := self.get(name).strip()) else kind()
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, character {error.colno}"
            self.refuse(name, f"this is not JSON: check the quotes, commas and brackets at {where}")
        except (ValueError, RecursionError):
            self.refuse(name, "it is nested too deep, or has too long a number")
        else:
            if isinstance(value, kind):
                return value
            what = "list" if kind is list else "object"
            self.refuse(name, f"it must be a JSON {what}, such as {json.dumps(like)[:200]}")
        return kind()

    def json_object(self, name: str) -> dict[str, Any]:
        return self.json_value(name, {"who": "Bo"})

    def text_or_languages(self, name: str) -> str | dict[str, Any]:
        """A name, a label or a footer is plain text, or JSON with one for each language."""
        text = self.get(name).strip()
        return self.json_object(name) if _MEANT_AS_JSON.match(text) else text


def as_text(value: Any) -> str:
    return (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict | int | float)
        else value or ""
    )


def texts_of(document: Mapping[str, Any]) -> dict[str, str]:
    return {name: as_text(value) for name, value in document.items()}


def checked(name: str, kind: Any, value: Any) -> Any:
    """The value as one of `rules.fields`. A refusal names the field."""
    return TypeAdapter(dict[str, kind]).validate_python({name: value})[name]


async def _posted(request: Request) -> Fields:
    """Browsers send each line break as CRLF, whatever was typed."""
    form = await request.form()
    return Fields({name: str(value).replace("\r\n", "\n") for name, value in form.items()})


Posted = Annotated[Fields, Depends(_posted)]
