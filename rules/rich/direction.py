"""Which way text runs."""

import re

from rules.rich.values import MARK

_RIGHT_TO_LEFT = (
    "\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
)
_CONTROLS = "\u200e\u200f\u202a-\u202e\u2066-\u2069"
_RTL_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_TURNS_TEXT = re.compile(f"[{_RIGHT_TO_LEFT}{_CONTROLS}]")
_LETTER = re.compile(r"[^\W\d_]")
_PART = f"(?:{MARK.pattern}|[A-Za-z0-9])"
_ONE_WORD = re.compile(f"{_PART}(?:[/@=?&#.:-]*+{_PART})+")
_RIGHT_TO_LEFT_MARK = "\u200f"


def direction_of(text: str) -> str | None:
    """By its first letter, as a program that is not told would guess it."""
    first = _LETTER.search(text)
    return first and ("rtl" if _RTL_LETTER.match(first[0]) else "ltr")


def starts_right_to_left(text: str) -> bool:
    return not text.isascii() and direction_of(text) == "rtl"


def needs_isolating(value: str, rtl: bool) -> bool:
    """Whether it could reorder the words around it, or they its own."""
    return rtl or not (value.isascii() or _TURNS_TEXT.search(value) is None)


def joined_in(skeleton: str) -> set[int]:
    """The marks that are part of a longer word, such as `{{ owner }}/{{ repo }}` or an address.

    If their values are Latin and each stood apart, they would swap places.
    """
    return {int(n) for word in _ONE_WORD.finditer(skeleton) for n in MARK.findall(word[0])}


def kept_right_to_left(text: str) -> str:
    """Plain text has no `dir`, and a line that starts with a Latin name would be read as Latin.

    Only a line's start gets a mark, so that none is copied along with a code or an address.
    """
    return "\n".join(
        _RIGHT_TO_LEFT_MARK + line
        if _RTL_LETTER.search(line)
        and direction_of(line) == "ltr"
        and line[0] != _RIGHT_TO_LEFT_MARK
        else line
        for line in text.split("\n")
    )
