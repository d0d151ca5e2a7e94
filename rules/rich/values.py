"""What a template prints, as opposed to its own text, and the marks that stand in for it."""

import re
from collections.abc import Iterable, Sequence
from typing import Self

# Unicode keeps these two for a program's own use.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
MARK = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f]")


class Value(str):
    __slots__ = ()

    def __str__(self) -> str:
        """Jinja passes all that it prints through `str`."""
        return self


class Address(Value):
    """Printed from a name such as `build_url`, so it is a link if it is a web address."""

    __slots__ = ()


class Rich(Value):
    """Plain text that has safe HTML too. Any filter that changes it leaves only the text."""

    html: str

    def __new__(cls, text: str, html: str) -> Self:
        rich = super().__new__(cls, text)
        rich.html = html
        return rich


def mark(number: int) -> str:
    return f"{_OPEN}{number}{_CLOSE}"


def has_marks(text: str) -> bool:
    return _OPEN in text


def marked(pieces: Iterable[str]) -> tuple[str, list[Value]]:
    """The template's own text with a mark for each value, and the values by their numbers."""
    skeleton, values = [], list[Value]()
    addresses: dict[str, int] = {}
    for piece in pieces:
        if not isinstance(piece, Value):
            skeleton.append(piece.replace(_OPEN, ""))
            continue
        # One mark for one address, so that a link that is its own label is seen to be.
        number = addresses.setdefault(piece, len(values)) if type(piece) is Address else len(values)
        skeleton.append(mark(number))
        values.append(piece)
    return "".join(skeleton), values


def filled(text: str, values: Sequence[Value]) -> list[str]:
    """The pieces that a text with marks stands for."""
    return [values[int(part)] if at % 2 else part for at, part in enumerate(MARK.split(text))]


def tidy(text: str) -> str:
    """With one kind of line break, and no other control characters."""
    if text.replace("\n", "").isprintable():
        return text
    return "\n".join((_CONTROLS.sub("", text) + ".").splitlines())[:-1]
