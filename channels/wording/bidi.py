"""Keeps plain text in order on a page where both directions meet.

The marks that this adds are for browsers only: some mail programs draw them as boxes.
"""

from unicodedata import bidirectional

from channels.wording import say, wording_language
from rules.languages import is_right_to_left
from rules.rich.direction import joined_in, needs_isolating, starts_right_to_left
from rules.rich.prose import Prose
from rules.rich.values import MARK, Address, Value, marked

_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"


def text_direction(text: str, language: str | None) -> str:
    """Of a name or label that no template gave, for a reader of this language.

    Their own script counts wherever it stands, since such a text may start with a Latin name.
    """
    is_theirs = is_right_to_left(language) and any(bidirectional(c) in ("R", "AL") for c in text)
    return "rtl" if is_theirs or starts_right_to_left(text) else "ltr"


def say_apart(language: str | None, key: str, /, **values: str) -> str:
    """As `say`, with each value in its own direction."""
    rtl = is_right_to_left(wording_language(language))
    return say(language, key, count=None, **{k: _apart(v, rtl) for k, v in values.items()})


def text_apart(prose: Prose) -> str:
    """Its plain text, with each value in its own direction."""
    skeleton, values = marked(prose.pieces)
    joined = joined_in(skeleton)

    def piece(number: int) -> Value:
        value = values[number]
        if number in joined and value.isascii():
            return value
        return (Address if isinstance(value, Address) else Value)(_apart(value, prose.rtl))

    parts = enumerate(MARK.split(skeleton))
    return Prose([piece(int(p)) if place % 2 else p for place, p in parts], prose.syntax).text


def _apart(value: str, rtl: bool) -> str:
    if not needs_isolating(value, rtl):
        return value
    # An isolate ends with its line.
    return "\n".join(line and f"{_ISOLATE}{line}{_END_ISOLATE}" for line in value.split("\n"))
