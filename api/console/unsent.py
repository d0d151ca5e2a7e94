"""A form that was sent after its session had ended. It is kept through the login."""

from contextlib import suppress
from typing import Self

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError

from api.console.rendering import own_page, place_of, show


class Unsent(BaseModel):
    place: str
    fields: list[tuple[str, str]]

    @classmethod
    def of(cls, request: Request) -> Self | None:
        """A page cannot hold a file, so a form that has one is not kept."""
        form = getattr(request.state, "unsent", None)
        given = [pair for pair in form.multi_items() if pair[0] != "csrf"] if form else []
        if form is None or not all(isinstance(value, str) for _, value in given):
            return None
        return cls(place=place_of(request), fields=given)

    @classmethod
    def read(cls, text: str) -> Self | None:
        with suppress(ValidationError):
            return cls.model_validate_json(text)
        return None

    def offer(self, request: Request, status: int = 200) -> Response:
        """It takes a click: whoever logged in need not be the one who filled it in."""
        place = own_page(self.place)
        return show(request, "unsent", status=status, place=place, kept=self.fields)
