"""Where in a request that saves several things a refusal belongs."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.errors import Refusal


@contextmanager
def within(place: str) -> Iterator[None]:
    """A refusal of `layout` becomes one of `PLACE.layout`."""
    try:
        yield
    except Refusal as error:
        error.field = f"{place}.{error.field}" if error.field else place
        raise
