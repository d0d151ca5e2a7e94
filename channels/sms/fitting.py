"""Fits words and links into so many segments."""

from bisect import bisect_left
from collections.abc import Sequence
from unicodedata import category

from channels.sms.segments import LONGEST_PART, segments
from channels.sms.spelling import LINK, plain

ELLIPSIS = "…"
# With fewer characters than this, nobody could tell what a link is about.
_FEWEST = 20
# To end with a whole word is worth this many characters.
_LONGEST_WORD = 15
_JOINER = "\u200d"
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def joined(*lines: str) -> str:
    return plain("\n".join(filter(None, lines)))


def fitted(words: str, links: Sequence[str], answer: str, most: int) -> str | None:
    """The words give way first, and then whole links, the last first. The answer's never does."""
    for kept in range(len(links), -1, -1):
        if text := _cut(words, [*links[:kept], answer], most):
            return text
    return None


def _cut(words: str, links: list[str], most: int) -> str | None:
    def ending_at(end: int) -> str:
        # After a space, or a phone would take the dots for a part of a link.
        return joined(f"{words[:end].rstrip()} {ELLIPSIS}".lstrip(), *links)

    if segments(whole := joined(words, *links)) <= most:
        return whole
    ends = range(min(len(words), most * LONGEST_PART + _FEWEST))
    end = bisect_left(ends, True, key=lambda end: segments(ending_at(end)) > most) - 1
    return ending_at(_break_before(words, end)) if end >= _FEWEST else None


def _break_before(words: str, end: int) -> int:
    """The nearest place that is within no link and no symbol, and if possible within no word."""
    for link in LINK.finditer(words):
        if link.start() < end < link.end():
            return link.start()
    for at in range(end, end - _LONGEST_WORD, -1):
        if words[at].isspace():
            return at
    while end > 0 and _belongs_to_the_last(words, end):
        end -= 1
    return end


def _belongs_to_the_last(words: str, at: int) -> bool:
    """An accent, a skin tone, a part of a joined emoji, or the second half of a flag."""
    letters_of_flags = at - len(words[:at].rstrip(_FLAG_LETTERS))
    is_mark = category(words[at]) in ("Mn", "Mc", "Me", "Sk")
    return is_mark or _JOINER in words[at - 1 : at + 1] or letters_of_flags % 2 == 1
